/* The built-in models. Y is up, and the closed ones are wound outward and share their vertices. */
#include "base/memory.h"
#include "scene/builder.h"

#include <string.h>

enum { SHARP_CREASE = 40, SMOOTH_CREASE = 180, KNOT_LENGTH = 10 /* in girths, about */ };

/* Empty arrays for so many vertices, and so many faces of up to four corners. */
static bool allocate(mesh_source *mesh, size_t vertices, size_t faces, bool with_normals) {
    mesh->position_count = vertices;
    mesh->normal_count = with_normals ? vertices : 0;
    mesh->float_positions = ph_alloc(vertices, sizeof(float[3]));
    mesh->normals = with_normals ? ph_alloc(vertices, sizeof(float[3])) : NULL;
    mesh->corners = ph_alloc(faces, sizeof(uint32_t[4]));
    mesh->face_starts = ph_alloc_zeroed(faces + 1, sizeof(uint32_t));
    return mesh->float_positions && (mesh->normals || !with_normals) && mesh->corners &&
           mesh->face_starts;
}

static void set_vertex(mesh_source *mesh, size_t index, dvec3 position, dvec3 normal) {
    dvec3_store(position, mesh->float_positions + 3 * index);
    if (mesh->normals)
        dvec3_store(normal, mesh->normals + 3 * index);
}

/* With a repeated corner, as at a pole, it becomes a triangle. */
static void add_quad(mesh_source *mesh, const uint32_t corners[4]) {
    uint32_t end = mesh->face_starts[mesh->face_count];
    for (int i = 0; i < 4; i++)
        if (corners[i] != corners[(i + 1) % 4])
            mesh->corners[end++] = corners[i];
    mesh->face_starts[++mesh->face_count] = end;
}

static double angle_of(uint32_t step, uint32_t steps) { return 2 * M_PI * step / steps; }

/* The north pole, then each circle of latitude, then the south pole. */
static uint32_t sphere_vertex(uint32_t n, uint32_t rings, uint32_t ring, uint32_t step) {
    return ring == 0 ? 0 : 1 + (ring - 1) * n + (ring < rings ? step % n : 0);
}

static bool make_sphere(mesh_source *mesh, uint32_t n, bool with_normals) {
    const uint32_t rings = MAX(n / 2, 2);
    if (!allocate(mesh, (size_t)(rings - 1) * n + 2, (size_t)rings * n, with_normals))
        return false;
    for (uint32_t ring = 0; ring <= rings; ring++) {
        const double polar = angle_of(ring, 2 * rings), radius = ring < rings ? sin(polar) : 0;
        for (uint32_t step = 0; step < n; step++) {
            const double azimuth = angle_of(step, n);
            const dvec3 at = {radius * sin(azimuth), cos(polar), radius * cos(azimuth)};
            set_vertex(mesh, sphere_vertex(n, rings, ring, step), at, at);
            if (ring < rings)
                add_quad(mesh, (uint32_t[]){sphere_vertex(n, rings, ring, step),
                                            sphere_vertex(n, rings, ring + 1, step),
                                            sphere_vertex(n, rings, ring + 1, step + 1),
                                            sphere_vertex(n, rings, ring, step + 1)});
        }
    }
    return true;
}

/* A point of a closed curve, the way onward, and a unit vector at right angles to that. */
typedef struct curve_point {
    dvec3 at, tangent, outward;
} curve_point;

typedef struct tube {
    curve_point (*curve)(double angle);
    double radius;
    uint32_t along, around;
} tube;

static bool make_tube(mesh_source *mesh, tube t, bool with_normals) {
    const size_t count = (size_t)t.along * t.around;
    if (!allocate(mesh, count, count, with_normals))
        return false;
    for (uint32_t i = 0; i < t.along; i++) {
        const curve_point p = t.curve(angle_of(i, t.along));
        const dvec3 sideways = dcross(dnormalize(p.tangent), p.outward);
        const uint32_t ring = i * t.around, next_ring = (i + 1) % t.along * t.around;
        for (uint32_t j = 0; j < t.around; j++) {
            const double angle = angle_of(j, t.around);
            const dvec3 normal = dstep(dscale(p.outward, cos(angle)), sideways, sin(angle));
            const uint32_t k = (j + 1) % t.around;
            set_vertex(mesh, ring + j, dstep(p.at, normal, t.radius), normal);
            add_quad(mesh, (uint32_t[]){ring + j, ring + k, next_ring + k, next_ring + j});
        }
    }
    return true;
}

static curve_point circle(double angle) {
    const dvec3 outward = {sin(angle), 0, cos(angle)};
    return (curve_point){dscale(outward, 0.7), {outward.z, 0, -outward.x}, outward};
}

/* It faces +Z, with a lobe at the top, and never runs along Z. */
static curve_point trefoil(double t) {
    const dvec3 at = {2 * sin(2 * t) - sin(t), 2 * cos(2 * t) + cos(t), sin(3 * t)};
    const dvec3 tangent = {4 * cos(2 * t) - cos(t), -4 * sin(2 * t) - sin(t), 3 * cos(3 * t)};
    return (curve_point){dscale(at, 0.285), tangent, dnormalize((dvec3){-tangent.y, tangent.x, 0})};
}

static bool make_torus(mesh_source *mesh, uint32_t n, bool with_normals) {
    return make_tube(mesh, (tube){circle, 0.3, n, MAX(n / 2, 3)}, with_normals);
}

static bool make_knot(mesh_source *mesh, uint32_t n, bool with_normals) {
    return make_tube(mesh, (tube){trefoil, 0.145, KNOT_LENGTH * n, n}, with_normals);
}

/* Numbers the lattice points on a cube's surface: the bottom, the top, then the rings between. */
static uint32_t cube_vertex(uint32_t n, uint32_t x, uint32_t y, uint32_t z) {
    const uint32_t layer = (n + 1) * (n + 1);
    if (y == 0 || y == n)
        return y / n * layer + z * (n + 1) + x;
    const uint32_t round = z == 0 || x == n ? x + z : 4 * n - x - z;
    return 2 * layer + (y - 1) * 4 * n + round;
}

/* The n by n quads at one end of an axis, facing along it or against it. */
static void add_side(mesh_source *mesh, uint32_t n, uint32_t axis, uint32_t level, bool along) {
    const uint32_t u = (axis + (along ? 1 : 2)) % 3, v = 3 - axis - u;
    for (uint32_t cell = 0; cell < n * n; cell++) {
        uint32_t corners[4], at[3];
        for (uint32_t i = 0; i < 4; i++) {
            at[axis] = level;
            at[u] = cell % n + (i + 1) / 2 % 2;
            at[v] = cell / n + i / 2;
            corners[i] = cube_vertex(n, at[0], at[1], at[2]);
            for (size_t k = 0; k < 3; k++)
                mesh->float_positions[3 * (size_t)corners[i] + k] = (float)(2.0 * at[k] / n - 1);
        }
        add_quad(mesh, corners);
    }
}

static bool make_cube(mesh_source *mesh, uint32_t n, __attribute__((unused)) bool with_normals) {
    const size_t faces = 6 * (size_t)n * n;
    if (!allocate(mesh, faces + 2, faces, false))
        return false;
    for (uint32_t axis = 0; axis < 3; axis++) {
        add_side(mesh, n, axis, 0, false);
        add_side(mesh, n, axis, n, true);
    }
    return true;
}

/* A cube's bottom, turned over and raised to the origin. */
static bool make_plane(mesh_source *mesh, uint32_t n, __attribute__((unused)) bool with_normals) {
    if (!allocate(mesh, (size_t)(n + 1) * (n + 1), (size_t)n * n, false))
        return false;
    add_side(mesh, n, 1, 0, true);
    for (size_t i = 0; i < mesh->position_count; i++)
        mesh->float_positions[3 * i + 1] = 0;
    return true;
}

typedef struct shape_kind {
    const char *name;
    bool (*make)(mesh_source *mesh, uint32_t segments, bool with_normals);
    uint32_t fewest, usual, most; /* segments; the most make some tens of millions of faces */
    double crease;
} shape_kind;

static const shape_kind shapes[] = {
    {"sphere", make_sphere, 3, 192, 8192, SMOOTH_CREASE},
    {"torus", make_torus, 3, 192, 8192, SMOOTH_CREASE},
    {"cube", make_cube, 1, 1, 2048, SHARP_CREASE},
    {"knot", make_knot, 3, 64, 2048, SMOOTH_CREASE},
    {"plane", make_plane, 1, 1, 4096, SHARP_CREASE},
};

static const shape_kind *find_shape(const char *name, size_t length) {
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        if (strlen(shapes[i].name) == length && memcmp(shapes[i].name, name, length) == 0)
            return &shapes[i];
    return NULL;
}

static phong_status parse_segments(const shape_kind *kind, const char *text, uint32_t *segments,
                                   phong_error *error) {
    const bool is_number = text[strspn(text, "0123456789")] == '\0';
    const unsigned long number = is_number ? strtoul(text, NULL, 10) : 0;
    if (number < kind->fewest || number > kind->most)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "a %s has from %u to %u segments, not \"%s\"",
                    kind->name, kind->fewest, kind->most, text);
    *segments = (uint32_t)number;
    return PHONG_OK;
}

phong_status phong_scene_add_shape(phong_scene *scene, const char *shape,
                                   const phong_smoothing *smoothing, phong_error *error) {
    if (!scene || !shape)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "a shape needs a scene and a name");
    const size_t length = strcspn(shape, ":");
    const shape_kind *kind = find_shape(shape, length);
    if (!kind)
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "unknown shape \"%s\"; the shapes are sphere, torus, cube, knot and plane",
                    shape);
    uint32_t segments = kind->usual;
    if (shape[length] == ':')
        TRY(parse_segments(kind, shape + length + 1, &segments, error));

    mesh_source mesh = {.join_by_index = true};
    if (smoothing)
        mesh.smoothing = *smoothing;
    const bool with_normals = !mesh.smoothing.has_crease;
    if (!mesh.smoothing.has_crease)
        mesh.smoothing = (phong_smoothing){mesh.smoothing.normals, kind->crease, true};
    if (!kind->make(&mesh, segments, with_normals)) {
        ph_source_free(&mesh);
        return FAIL_MEMORY(error);
    }
    const scene_mark mark = ph_scene_mark(scene);
    return ph_scene_conclude(scene, mark, ph_scene_add_source(scene, &mesh, shape, NULL, error),
                             error);
}
