/* Finds the point of a primitive that a place in the picture shows, and reads its attributes. */
#ifndef PHONG_KERNEL_FACE_H
#define PHONG_KERNEL_FACE_H

#include "kernel/color.h"
#include "kernel/constants.h"
#include "kernel/weights.h"

typedef struct face_point {
    const uint32_t *primitives; /* for each lane */
    uint32_t partners[LANES];   /* which hold the fourth corners */
    int corner_count;           /* 4 if any lane is on a bilinear quad, or else 3 */
    vvec3 corners[4], P;        /* in view space */
    vfloat weights[4];
    /* For maps: the weights of the triangle's second and third corners, and their change for each
     * pixel. */
    vvec2 on_triangle, per_x, per_y;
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

KERNEL vvec4 face_value(const draw *what, const face_point *at, attribute_name name) {
    uint32_t faces[LANES];
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        faces[lane] = what->geometry->faces[at->primitives[lane]];
    return gather_records(what->geometry->face_values[name], attribute_floats(name), faces);
}

KERNEL vvec4 mad4(vvec4 a, vfloat b, vvec4 c) {
    return with_w(mad3(xyz(a), grey(b), xyz(c)), mad(a.w, b, c.w));
}

/* Over the corners of the file's polygon. */
KERNEL vvec4 face_mean(const draw *what, const face_point *at, attribute_name name) {
    if (what->geometry->faces)
        return face_value(what, at, name);
    vvec4 sum = with_w(grey(splat(0)), splat(0));
    for (int k = 0; k < 3; k++)
        sum = mad4(corner_value(what, at, name, k), splat(1.0F / 3), sum);
    return sum;
}

KERNEL vvec3 face_normal(const draw *what, const face_point *at) {
    if (what->geometry->faces)
        return xyz(face_value(what, at, NORMALS));
    const vvec3 first = xyz(corner_value(what, at, POSITIONS, 0));
    return normalize(cross(sub(xyz(corner_value(what, at, POSITIONS, 1)), first),
                           sub(xyz(corner_value(what, at, POSITIONS, 2)), first)));
}

KERNEL vvec4 as_linear(const draw *what, vvec4 vertex_color) {
    const bool as_stored = what->view->gamma == PHONG_GAMMA_SRGB || !what->geometry->colors_encoded;
    return as_stored ? vertex_color
                     : with_w(decode_again(xyz(vertex_color), what->view->gamma), vertex_color.w);
}

KERNEL vvec4 corner_color(const draw *what, const face_point *at, int corner) {
    return as_linear(what, corner_value(what, at, COLORS, corner));
}

KERNEL vvec4 interpolate_color(const draw *what, const face_point *at) {
    vvec4 sum = with_w(grey(splat(0)), splat(0));
    UNROLLED
    for (int k = 0; k < 4; k++)
        if (k < at->corner_count)
            sum = mad4(corner_color(what, at, k), at->weights[k], sum);
    return sum;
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

/* How the second and third weights change as the ray moves along one axis. across holds the other
 * coordinate of each corner as seen, and step how far each moves. */
KERNEL vvec2 weights_change(const face_point *at, const vfloat across[3], const vfloat steps[3],
                            vfloat inverse_area) {
    vfloat changes[3];
    UNROLLED
    for (int k = 0; k < 3; k++)
        changes[k] =
            steps[(k + 1) % 3] * across[(k + 2) % 3] - steps[(k + 2) % 3] * across[(k + 1) % 3];
    const vfloat total = changes[0] + changes[1] + changes[2];
    return (vvec2){(changes[1] - at->weights[1] * total) * inverse_area,
                   (changes[2] - at->weights[2] * total) * inverse_area};
}

KERNEL void measure_for_maps(const draw *what, const vvec2 seen[3], const vfloat minus_w[3],
                             face_point *at) {
    const vfloat scaled =
        what->view->pixel_size / cross2(sub2(seen[1], seen[0]), sub2(seen[2], seen[0]));
    at->on_triangle = (vvec2){at->weights[1], at->weights[2]};
    at->per_x = at->per_y = (vvec2){splat(0), splat(0)};
    if (what->kind != TRIANGLES)
        return;
    at->per_x = weights_change(at, (vfloat[]){seen[0].y, seen[1].y, seen[2].y}, minus_w, scaled);
    at->per_y = weights_change(at, (vfloat[]){seen[0].x, seen[1].x, seen[2].x}, minus_w, scaled);
}

/* x and y are pixels from the picture's centre, with y down. */
KERNEL void locate(const draw *what, const uint32_t primitives[LANES], vfloat x, vfloat y,
                   bool for_maps, face_point *at) {
    const view_constants *view = what->view;
    const vvec2 ray = {x * view->pixel_size, y * -view->pixel_size};
    at->primitives = primitives;
    at->corner_count = 3;
    store_int(at->partners, splat_int(0));
    at->corners[3] = grey(splat(0));
    at->weights[3] = splat(0);
    vvec2 seen[3];
    vfloat minus_w[3];
    UNROLLED
    for (int k = 0; k < 3; k++) {
        const vvec3 p = at->corners[k] =
            point_to_view(what, xyz(corner_value(what, at, POSITIONS, k)));
        minus_w[k] = view->lighting.ortho ? splat(-1) : p.z;
        seen[k] = (vvec2){mad(ray.x, minus_w[k], p.x), mad(ray.y, minus_w[k], p.y)};
    }
    if (what->kind == TRIANGLES)
        locate_on_triangle(what, seen, at);
    else
        locate_on_line(seen, at);
    if (for_maps)
        measure_for_maps(what, seen, minus_w, at);
    at->P = mad3(at->corners[0], grey(at->weights[0]),
                 mad3(at->corners[1], grey(at->weights[1]), scale(at->corners[2], at->weights[2])));
    if (what->geometry->partners && view->quads == PHONG_QUADS_BILINEAR &&
        view->shading != PHONG_FLAT)
        weigh_quads(what, at);
}

#endif
