#include "peer/meshes.h"

#include "base/error.h"
#include "base/memory.h"

#include <string.h>

/* A closed surface. u is an angle round it, and v runs along it from 0 to 1. */
typedef struct part {
    dvec3 (*point)(double u, double v);
    bool ring;        /* v = 1 meets v = 0; otherwise both are poles */
    double share;     /* of the mesh's triangles */
    double slender;   /* steps along for each step round */
    double irregular; /* how far vertices stray from the grid, in steps */
} part;

/* Smooth bumps from -1 to 1, about two units across, in no obvious pattern. */
static double bumps(dvec3 p, double scale) {
    p = dscale(p, scale);
    return sin(1.7 * p.x + 1.3 * sin(p.y + 1)) * sin(1.5 * p.y + 1.1 * sin(p.z + 2)) *
           cos(1.3 * p.z + sin(p.x));
}

/* A point round a curve whose tangent is never along Z. */
static dvec3 tube(dvec3 (*curve)(double), double u, double v, double radius) {
    const dvec3 tangent = dnormalize(dsub(curve(v + 1e-4), curve(v - 1e-4)));
    const dvec3 side = dnormalize(dcross(tangent, (dvec3){0, 0, 1}));
    return dstep(dstep(curve(v), side, radius * cos(u)), dcross(tangent, side), radius * sin(u));
}

static dvec3 globe(double u, double v) {
    return (dvec3){sin(M_PI * v) * sin(u), -cos(M_PI * v), sin(M_PI * v) * cos(u)};
}

static dvec3 pot_body(double u, double v) {
    const dvec3 p = globe(u, v);
    const double girth = 0.72 + 0.025 * cos(8 * u) * sin(M_PI * v) - 0.08 * p.y;
    const double knob = 0.16 * exp(-150 * (1 - v) * (1 - v));
    return (dvec3){girth * p.x, 0.55 * p.y + knob, girth * p.z};
}

static dvec3 spout_curve(double v) { return (dvec3){0.45 + 0.7 * v, 0.65 * v * v - 0.2, 0}; }
static dvec3 pot_spout(double u, double v) {
    return tube(spout_curve, u, v, (0.2 - 0.13 * v) * pow(fabs(sin(M_PI * v)), 0.25));
}

static dvec3 handle_curve(double v) {
    return (dvec3){0.3 * cos(2 * M_PI * v) - 0.76, 0.28 * sin(2 * M_PI * v) + 0.05, 0};
}
static dvec3 pot_handle(double u, double v) { return tube(handle_curve, u, v, 0.06); }

static dvec3 coral(double u, double v) {
    const dvec3 p = globe(u, v);
    return dscale(p, 0.85 + 0.38 * bumps(p, 2.4) + 0.05 * bumps(p, 7) + 0.008 * bumps(p, 21));
}

static dvec3 trefoil(double v) {
    const double t = 2 * M_PI * v;
    return dscale((dvec3){sin(t) + 2 * sin(2 * t), cos(t) - 2 * cos(2 * t), -1.3 * sin(3 * t)},
                  0.3);
}
static dvec3 knot(double u, double v) {
    const dvec3 p = tube(trefoil, u, v, 0.2);
    return tube(trefoil, u, v, 0.2 + 0.04 * bumps(p, 5) + 0.006 * bumps(p, 25));
}

enum { MAX_PARTS = 3 };
static const part shapes[][MAX_PARTS] = {
    [MESH_POT] = {{pot_body, false, 0.7, 0.6},
                  {pot_spout, false, 0.15, 1.5},
                  {pot_handle, true, 0.15, 3}},
    [MESH_CORAL] = {{coral, false, 1, 0.6, 0.2}},
    [MESH_KNOT] = {{knot, true, 1, 7, 0.2}},
};

/* The vertices of a part: rows of columns, and then the two poles if it has them. */
typedef struct grid {
    long columns, rows;
    bool ring;
    size_t first;
} grid;

/* Rows -1 and cells->rows are the poles, or wrap round a ring. */
static uint32_t vertex_at(const grid *cells, long column, long row) {
    if (cells->ring)
        row %= cells->rows;
    const bool pole = row < 0 || row == cells->rows;
    const long index = pole ? cells->rows * cells->columns + (row > 0)
                            : row * cells->columns + column % cells->columns;
    return (uint32_t)(cells->first + (size_t)index);
}

/* Repeatable noise from -1 to 1. */
static double scatter(long column, long row, double phase) {
    return fmod(43758.5453 * sin(12.9898 * (double)column + 78.233 * (double)row + phase), 1);
}

static bool make_room(triangle_mesh *mesh, size_t vertices, size_t triangles) {
    return RESIZE(mesh->positions, 3 * vertices) && RESIZE(mesh->uvs, 2 * vertices) &&
           RESIZE(mesh->indices, 3 * triangles);
}

static void add_vertex(triangle_mesh *mesh, dvec3 point, double u, double v) {
    mesh->uvs[2 * mesh->vertex_count] = (float)u;
    mesh->uvs[2 * mesh->vertex_count + 1] = (float)v;
    dvec3_store(point, mesh->positions + 3 * mesh->vertex_count++);
}

/* A texture coordinate that passes both edges of the texture, and is back where it began after a
 * whole turn, so that it needs no seam. */
static double there_and_back(double turns) { return 2.5 * fabs(turns - 0.5) - 0.125; }

static void add_surface_point(triangle_mesh *mesh, const part *surface, double u, double v) {
    add_vertex(mesh, surface->point(u, v), there_and_back(u / (2 * M_PI)),
               there_and_back(surface->ring ? v : v / 2));
}

static void add_vertices(triangle_mesh *mesh, const part *surface, const grid *cells) {
    const double u_step = 2 * M_PI / (double)cells->columns;
    const double v_step = 1 / (double)(cells->rows + !cells->ring);
    for (long row = 0; row < cells->rows; row++)
        for (long column = 0; column < cells->columns; column++) {
            const double u = (double)column + surface->irregular * scatter(column, row, 0);
            const double v = (double)row + 1 + surface->irregular * scatter(column, row, 1);
            add_surface_point(mesh, surface, u * u_step, v * v_step);
        }
    if (!cells->ring) {
        add_surface_point(mesh, surface, M_PI / 2, 0);
        add_surface_point(mesh, surface, M_PI / 2, 1);
    }
}

/* At a pole, half of each cell has no area and is left out. */
static void add_triangle(triangle_mesh *mesh, uint32_t a, uint32_t b, uint32_t c) {
    if (a == b || b == c)
        return;
    uint32_t *corners = mesh->indices + 3 * mesh->triangle_count++;
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
}

static void add_triangles(triangle_mesh *mesh, const grid *cells) {
    for (long row = cells->ring ? 0 : -1; row < cells->rows; row++)
        for (long column = 0; column < cells->columns; column++) {
            const uint32_t start = vertex_at(cells, column, row);
            const uint32_t across = vertex_at(cells, column + 1, row + 1);
            add_triangle(mesh, start, vertex_at(cells, column + 1, row), across);
            add_triangle(mesh, start, across, vertex_at(cells, column, row + 1));
        }
}

static bool add_part(triangle_mesh *mesh, const part *surface, size_t triangles) {
    const double columns = sqrt(surface->share * (double)triangles / (2 * surface->slender));
    const grid cells = {MAX(3, lround(columns)), MAX(3, lround(columns * surface->slender)),
                        surface->ring, mesh->vertex_count};
    const size_t count = (size_t)(cells.columns * cells.rows);
    if (!make_room(mesh, mesh->vertex_count + count + 2, mesh->triangle_count + 2 * count))
        return false;
    add_vertices(mesh, surface, &cells);
    add_triangles(mesh, &cells);
    return true;
}

/* Weighs the triangles round a vertex by area. */
static void compute_normals(triangle_mesh *mesh) {
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = mesh->indices + 3 * i;
        dvec3 p[3];
        for (int k = 0; k < 3; k++)
            p[k] = dvec3_from(mesh->positions + 3 * (size_t)corners[k]);
        const dvec3 area = dcross(dsub(p[1], p[0]), dsub(p[2], p[0]));
        for (int k = 0; k < 3; k++) {
            float *sum = mesh->normals + 3 * (size_t)corners[k];
            dvec3_store(dadd(dvec3_from(sum), area), sum);
        }
    }
    for (size_t i = 0; i < mesh->vertex_count; i++)
        dvec3_store(dnormalize(dvec3_from(mesh->normals + 3 * i)), mesh->normals + 3 * i);
}

phong_status mesh_generate(mesh_shape shape, size_t triangles, triangle_mesh *mesh,
                           phong_error *error) {
    *mesh = (triangle_mesh){0};
    for (int i = 0; i < MAX_PARTS && shapes[shape][i].point; i++)
        if (!add_part(mesh, &shapes[shape][i], triangles))
            return FAIL_MEMORY(error);
    mesh->normals = ph_alloc_zeroed(3 * mesh->vertex_count, sizeof(float));
    if (!mesh->normals)
        return FAIL_MEMORY(error);
    compute_normals(mesh);
    return PHONG_OK;
}

void mesh_free(triangle_mesh *mesh) {
    free(mesh->positions);
    free(mesh->normals);
    free(mesh->uvs);
    free(mesh->colors);
    free(mesh->indices);
    *mesh = (triangle_mesh){0};
}

bool mesh_append(triangle_mesh *mesh, const triangle_mesh *more, double scale, dvec3 offset) {
    const size_t first = mesh->vertex_count, vertices = first + more->vertex_count;
    if (!make_room(mesh, vertices, mesh->triangle_count + more->triangle_count) ||
        !RESIZE(mesh->normals, 3 * vertices))
        return false;
    memcpy(mesh->normals + 3 * first, more->normals, 3 * more->vertex_count * sizeof(float));
    for (size_t i = 0; i < more->vertex_count; i++)
        add_vertex(mesh, dstep(offset, dvec3_from(more->positions + 3 * i), scale),
                   more->uvs[2 * i], more->uvs[2 * i + 1]);
    for (size_t i = 0; i < 3 * more->triangle_count; i++)
        mesh->indices[3 * mesh->triangle_count + i] = (uint32_t)first + more->indices[i];
    mesh->triangle_count += more->triangle_count;
    return true;
}

dbox mesh_bounds(const triangle_mesh *mesh) {
    dbox bounds = dbox_empty();
    for (size_t i = 0; i < mesh->vertex_count; i++)
        bounds = dbox_with(bounds, dvec3_from(mesh->positions + 3 * i));
    return bounds;
}
