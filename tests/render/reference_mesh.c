/* From a mesh's arrays to polygons in the world, with their normals and triangles. */
#include "render/reference.h"
#include "support/check.h"

#include <string.h>

enum { MAX_FAN = 64 };

/* A corner of a face. */
typedef struct wedge {
    uint32_t previous, vertex, next;
    vec normal;
    double weight;
    const struct wedge *next_in_fan; /* at the same vertex, or NULL */
} wedge;

/* Newell's normal, as long as the polygon is large. */
static vec area_vector(const polygon *p) {
    vec sum = {0};
    for (uint32_t i = 0; i < p->count; i++)
        sum = plus(sum,
                   cross(minus(p->corners[i].position, p->corners[0].position),
                         minus(p->corners[(i + 1) % p->count].position, p->corners[0].position)));
    return times(0.5, sum);
}

/* Positive where the way from a through b to c turns as the polygon is wound. */
static double turn(const polygon *p, uint32_t a, uint32_t b, uint32_t c) {
    const vec from = p->corners[a].position;
    return dot(cross(minus(p->corners[b].position, from), minus(p->corners[c].position, from)),
               area_vector(p));
}

static double corner_weight(const polygon *p, uint32_t i, phong_normals weighting) {
    const uint32_t before = (i + p->count - 1) % p->count, after = (i + 1) % p->count;
    const vec a = minus(p->corners[before].position, p->corners[i].position);
    const vec b = minus(p->corners[after].position, p->corners[i].position);
    const double between = atan2(length(cross(a, b)), dot(a, b)), area = length(area_vector(p));
    const double angle = turn(p, before, i, after) >= 0 ? between : 2 * M_PI - between;
    const double weights[] = {[PHONG_NORMALS_AUTO] = angle * area,
                              [PHONG_NORMALS_UNIFORM] = 1,
                              [PHONG_NORMALS_ANGLE] = angle,
                              [PHONG_NORMALS_AREA] = area};
    return weights[weighting];
}

static wedge *list_wedges(const phong_mesh *mesh, size_t *count) {
    wedge *wedges = test_malloc(mesh->face_count * REFERENCE_MAX_CORNERS * sizeof *wedges);
    *count = 0;
    for (size_t face = 0; face < mesh->face_count; face++) {
        const uint32_t *indices = mesh->indices + *count, n = mesh->face_sizes[face];
        polygon p = {.count = n};
        for (uint32_t i = 0; i < n; i++)
            p.corners[i].position = position_at(mesh, indices[i]);
        for (uint32_t i = 0; i < n; i++)
            wedges[(*count)++] =
                (wedge){indices[(i + n - 1) % n], indices[i], indices[(i + 1) % n],
                        unit(area_vector(&p)), corner_weight(&p, i, mesh->smoothing.normals)};
    }
    return wedges;
}

/* Faces that are wound alike run along their shared edge in opposite directions. Sets the sign of
 * each wedge that shared edges link to the first: -1 if it is wound the other way. */
static void compare_windings(const wedge *const *fan, size_t count, double *signs) {
    size_t reached[MAX_FAN] = {0};
    signs[0] = 1;
    for (size_t done = 0, found = 1; done < found; done++) {
        const wedge *known = fan[reached[done]];
        for (size_t i = 0; i < count; i++) {
            const bool alike = fan[i]->next == known->previous || fan[i]->previous == known->next;
            const bool unlike = fan[i]->next == known->next || fan[i]->previous == known->previous;
            if (signs[i] == 0 && (alike || unlike)) {
                signs[i] = alike ? signs[reached[done]] : -signs[reached[done]];
                reached[found++] = i;
            }
        }
    }
}

/* first is the first wedge at the same vertex. */
static vec smooth_normal(const wedge *own, const wedge *first, double crease) {
    const wedge *fan[MAX_FAN] = {own};
    size_t fan_count = 1;
    for (const wedge *other = first; other && fan_count < MAX_FAN; other = other->next_in_fan)
        if (other != own)
            fan[fan_count++] = other;
    double signs[MAX_FAN] = {0}, total = 0;
    compare_windings(fan, fan_count, signs);
    vec sum = {0};
    for (size_t i = 0; i < fan_count; i++) {
        const vec normal = times(signs[i] < 0 ? -1 : 1, fan[i]->normal);
        if (dot(normal, own->normal) >= cos(crease * DEGREE) - 1e-12)
            sum = plus(sum, times(fan[i]->weight, normal));
        total += fan[i]->weight;
    }
    return length(sum) > 1e-9 * total ? unit(sum) : own->normal;
}

/* The mesh's own normals replace computed ones where they are usable. */
static void take_given_normals(const float *given, const wedge *face, uint32_t count,
                               vec *normals) {
    double sign = -1;
    for (uint32_t i = 0; i < count; i++)
        if (!(dot(vec_at(given, face[i].vertex), face[i].normal) < 0))
            sign = 1;
    for (uint32_t i = 0; i < count; i++) {
        const vec normal = vec_at(given, face[i].vertex);
        if (isfinite(length(normal)) && length(normal) > 0)
            normals[i] = times(sign, unit(normal));
    }
}

vec *reference_normals(const phong_mesh *mesh) {
    size_t count;
    wedge *wedges = list_wedges(mesh, &count);
    vec *normals = test_malloc(count * sizeof *normals);
    const double crease = mesh->smoothing.has_crease ? mesh->smoothing.crease : 180;
    const wedge **fans = test_calloc(mesh->vertex_count, sizeof(const wedge *));
    for (size_t i = count; i-- > 0;) {
        wedges[i].next_in_fan = fans[wedges[i].vertex];
        fans[wedges[i].vertex] = &wedges[i];
    }
    for (size_t i = 0; i < count; i++)
        normals[i] = smooth_normal(&wedges[i], fans[wedges[i].vertex], crease);
    test_free(fans);
    if (mesh->normals && mesh->smoothing.normals == PHONG_NORMALS_AUTO)
        for (size_t face = 0, i = 0; face < mesh->face_count; i += mesh->face_sizes[face++])
            take_given_normals(mesh->normals, wedges + i, mesh->face_sizes[face], normals + i);
    test_free(wedges);
    return normals;
}

/* Moves a polygon by a 4x4 matrix, and its normals by the inverse transpose. */
static void place(polygon *p, const double m[16]) {
    const vec x = {m[0], m[4], m[8]}, y = {m[1], m[5], m[9]}, z = {m[2], m[6], m[10]};
    const double determinant = dot(x, cross(y, z));
    for (uint32_t i = 0; i < p->count; i++) {
        vertex *v = &p->corners[i];
        v->position = plus(combine(v->position, x, y, z), (vec){m[3], m[7], m[11]});
        v->normal =
            unit(times(1 / determinant, combine(v->normal, cross(y, z), cross(z, x), cross(x, y))));
    }
    p->mirrored = determinant < 0;
}

static void summarise(polygon *p) {
    p->mean = (vertex){.normal = times(p->mirrored ? -1 : 1, unit(area_vector(p)))};
    p->convex = true;
    for (uint32_t i = 0; i < p->count; i++) {
        p->mean.position = plus(p->mean.position, times(1.0 / p->count, p->corners[i].position));
        p->mean.color = plus(p->mean.color, times(1.0 / p->count, p->corners[i].color));
        p->convex &= turn(p, i, (i + 1) % p->count, (i + 2) % p->count) > 0;
    }
}

static bool is_ear(const polygon *p, uint32_t a, uint32_t b, uint32_t c) {
    for (uint32_t i = 0; i < p->count; i++)
        if (turn(p, a, b, i) > 0 && turn(p, b, c, i) > 0 && turn(p, c, a, i) > 0)
            return false;
    return turn(p, a, b, c) > 0;
}

/* Cuts off the first ear after corner 0 until none is left, which makes a convex polygon a fan. */
static void add_triangles(reference *r, const polygon *p) {
    uint32_t ring[REFERENCE_MAX_CORNERS];
    for (uint32_t i = 0; i < REFERENCE_MAX_CORNERS; i++)
        ring[i] = i;
    for (uint32_t left = p->count; left >= 3; left--) {
        uint32_t tip = 1;
        while (tip < left - 1 && !is_ear(p, ring[tip - 1], ring[tip], ring[tip + 1]))
            tip++;
        r->triangles[r->triangle_count++] =
            (triangle){p, {ring[tip - 1], ring[tip], ring[(tip + 1) % left]}};
        memmove(ring + tip, ring + tip + 1, (left - tip - 1) * sizeof *ring);
    }
}

static vec uv_at(const float *uvs, size_t i) {
    return uvs ? (vec){uvs[2 * i], uvs[2 * i + 1], 0} : (vec){0};
}

static void add_instance(reference *r, const phong_mesh *mesh, const pyramid *maps,
                         const vec *normals, const double *transform) {
    for (size_t face = 0, corner = 0; face < mesh->face_count; face++) {
        polygon *p = &r->polygons[r->polygon_count++];
        *p = (polygon){.material = mesh->material,
                       .maps = maps,
                       .count = mesh->face_sizes[face],
                       .has_uvs = {mesh->uvs[0] != NULL, mesh->uvs[1] != NULL}};
        for (uint32_t i = 0; i < p->count; i++, corner++) {
            const uint32_t index = mesh->indices[corner];
            p->corners[i] = (vertex){position_at(mesh, index),
                                     normals[corner],
                                     mesh->colors ? vec_at(mesh->colors, index) : (vec){1, 1, 1},
                                     {uv_at(mesh->uvs[0], index), uv_at(mesh->uvs[1], index)}};
        }
        if (transform)
            place(p, transform);
        summarise(p);
        add_triangles(r, p);
    }
}

void reference_add_mesh(reference *r, const phong_mesh *mesh, const pyramid *maps) {
    vec *normals = reference_normals(mesh);
    if (mesh->instance_count == 0)
        add_instance(r, mesh, maps, normals, NULL);
    for (size_t i = 0; i < mesh->instance_count; i++)
        add_instance(r, mesh, maps, normals, mesh->transforms + 16 * i);
    test_free(normals);
}
