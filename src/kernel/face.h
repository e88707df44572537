/* Finds the point of a primitive that a place in the picture shows, and reads its attributes. */
#ifndef PHONG_KERNEL_FACE_H
#define PHONG_KERNEL_FACE_H

#include "kernel/color.h"
#include "kernel/constants.h"
#include "kernel/weights.h"

/* What all the lanes of a vector have in common. */
typedef struct draw {
    const view_constants *view;
    const instance_constants *instance;
    const material_constants *material;
    const geometry *geometry;
    primitive_kind kind;
} draw;

typedef struct face_point {
    const uint32_t *primitives; /* for each lane */
    uint32_t partners[LANES];   /* which hold the fourth corners */
    int corner_count;           /* 4 if any lane is on a bilinear quad, or else 3 */
    vvec3 corners[4], P;        /* in view space */
    vfloat weights[4];
    vfloat side;        /* -1 on a back face, and 1 on a front face */
    vmask side_unknown; /* a point, a line, or a triangle with next to no area */
} face_point;

KERNEL bool has(const draw *what, attribute_name name) {
    return what->geometry->attributes[name].values != NULL;
}

KERNEL vvec4 corner_value(const draw *what, const face_point *at, attribute_name name, int corner) {
    const attribute *from = &what->geometry->attributes[name];
    const uint32_t *primitives = corner < 3 ? at->primitives : at->partners;
    const uint32_t *column = from->indices + (corner < 3 ? corner : 1);
    uint32_t indices[LANES];
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        indices[lane] = column[3 * (size_t)primitives[lane]];
    return gather_records(from->values, attribute_floats(name), indices);
}

KERNEL vvec3 face_value(const draw *what, const face_point *at, attribute_name name) {
    uint32_t faces[LANES];
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        faces[lane] = what->geometry->faces[at->primitives[lane]];
    return xyz(gather_records(what->geometry->face_values[name], attribute_floats(name), faces));
}

KERNEL vvec3 as_linear(const draw *what, vvec3 vertex_color) {
    const bool as_stored = what->view->gamma == PHONG_GAMMA_SRGB || !what->geometry->colors_encoded;
    return as_stored ? vertex_color : decode_again(vertex_color, what->view->gamma);
}

KERNEL vvec3 corner_color(const draw *what, const face_point *at, int corner) {
    return as_linear(what, xyz(corner_value(what, at, COLORS, corner)));
}

KERNEL vvec3 corner_normal(const draw *what, const face_point *at, int corner) {
    return has(what, NORMALS) ? xyz(corner_value(what, at, NORMALS, corner)) : grey(splat(0));
}

KERNEL vfloat row_times(const float row[4], vvec3 v) {
    return mad(splat(row[0]), v.x, mad(splat(row[1]), v.y, mad(splat(row[2]), v.z, splat(row[3]))));
}

KERNEL vvec3 transform(const float rows[3][4], vvec3 v) {
    return (vvec3){row_times(rows[0], v), row_times(rows[1], v), row_times(rows[2], v)};
}

KERNEL vvec3 point_to_view(const draw *what, vvec3 p) {
    return transform(what->instance->to_view, p);
}
KERNEL vvec3 normal_to_view(const draw *what, vvec3 n) {
    return transform(what->instance->normals_to_view, n);
}

/* In view space, and not of unit length. */
KERNEL vvec3 interpolate_normal(const draw *what, const face_point *at) {
    vvec3 sum = grey(splat(0));
    UNROLLED
    for (int k = 0; k < 4; k++) {
        if (k == at->corner_count)
            break;
        const vvec3 normal = corner_normal(what, at, k);
        vfloat weight = at->weights[k];
        if (what->instance->distorted)
            weight *= inverse_sqrt(length_squared(normal_to_view(what, normal)));
        sum = mad3(normal, grey(weight), sum);
    }
    return normal_to_view(what, sum);
}

/* seen holds the corners as they lie across the ray. */
KERNEL void locate_on_triangle(const draw *what, const vvec2 seen[3], face_point *at) {
    const vfloat area = barycentric(seen, at->weights);
    const vmask outside = is_outside(at->weights);
    at->side = what->material->culled
                   ? splat(1)
                   : with_sign_of(splat(what->instance->mirrored ? -1 : 1), area);
    at->side_unknown = mask_if(false);
    if (any(outside)) {
        clamp_to_face(seen, outside, at->weights);
        const vvec2 ab = sub2(seen[1], seen[0]), ac = sub2(seen[2], seen[0]);
        at->side_unknown = outside & less(absolute(area), 1e-5F * (dot2(ab, ab) + dot2(ac, ac)));
    }
}

KERNEL void locate_on_line(const vvec2 seen[3], face_point *at) {
    at->weights[1] = nearest_on_edge(seen[0], seen[1]);
    at->weights[0] = 1.0F - at->weights[1];
    at->weights[2] = splat(0);
    at->side = splat(1);
    at->side_unknown = mask_if(true);
}

/* Spreads the weights over all four corners, in the lanes that are on a convex quad. */
KERNEL void weigh_quads(const draw *what, face_point *at) {
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        at->partners[lane] = what->geometry->partners[at->primitives[lane]];
    const vmask on_quad = negate(equal_int(load_int(at->partners), load_int(at->primitives)));
    if (!any(on_quad))
        return;
    at->corner_count = 4;
    at->corners[3] = point_to_view(what, xyz(corner_value(what, at, POSITIONS, 3)));
    vfloat bilinear[4];
    bilinear_weights(invert_bilinear(at->corners, at->P), bilinear);
    UNROLLED
    for (int k = 0; k < 4; k++)
        at->weights[k] = choose(on_quad, bilinear[k], at->weights[k]);
}

/* x and y are pixels from the picture's centre, with y down. */
KERNEL void locate(const draw *what, const uint32_t primitives[LANES], vfloat x, vfloat y,
                   face_point *at) {
    const view_constants *view = what->view;
    const vvec2 ray = {x * view->pixel_size, y * -view->pixel_size};
    at->primitives = primitives;
    at->corner_count = 3;
    at->corners[3] = grey(splat(0));
    at->weights[3] = splat(0);
    vvec2 seen[3];
    UNROLLED
    for (int k = 0; k < 3; k++) {
        const vvec3 p = at->corners[k] =
            point_to_view(what, xyz(corner_value(what, at, POSITIONS, k)));
        const vfloat minus_w = view->lighting.ortho ? splat(-1) : p.z;
        seen[k] = (vvec2){mad(ray.x, minus_w, p.x), mad(ray.y, minus_w, p.y)};
    }
    if (what->kind == TRIANGLES)
        locate_on_triangle(what, seen, at);
    else
        locate_on_line(seen, at);
    at->P = mad3(at->corners[0], grey(at->weights[0]),
                 mad3(at->corners[1], grey(at->weights[1]), scale(at->corners[2], at->weights[2])));
    if (what->geometry->partners && view->quads == PHONG_QUADS_BILINEAR &&
        view->shading != PHONG_FLAT)
        weigh_quads(what, at);
}

#endif
