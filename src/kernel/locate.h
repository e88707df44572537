/* Finds the point of a face that a place in the picture shows. */
#ifndef PHONG_KERNEL_LOCATE_H
#define PHONG_KERNEL_LOCATE_H

#include "kernel/face.h"

typedef struct face_point {
    const face *faces;
    vint slots; /* for each lane, the lane of faces that it lies on */
    vvec3 P;
    vvec2
        sight; /* the ray that it is seen along; on a triangle, that of the place in the picture */
    vfloat weights[4];
    /* For maps: the weights of the triangle's second and third corners, and their change for each
     * pixel. */
    vvec2 on_triangle, per_x, per_y;
} face_point;

/* Each lane's own value of a field of the faces. */
KERNEL vfloat pick(const face_point *at, vfloat field) { return permute(field, at->slots); }
KERNEL vvec2 pick2(const face_point *at, vvec2 field) {
    return (vvec2){pick(at, field.x), pick(at, field.y)};
}
KERNEL vvec3 pick3(const face_point *at, vvec3 field) {
    return (vvec3){pick(at, field.x), pick(at, field.y), pick(at, field.z)};
}
KERNEL vvec4 pick4(const face_point *at, vvec4 field) {
    return with_w(pick3(at, xyz(field)), pick(at, field.w));
}

KERNEL vvec3 corner_of(const face_point *at, int k) { return pick3(at, at->faces->corners[k]); }

/* In view space, and not of unit length. */
KERNEL vvec3 interpolate_normal(shading_needs needs, const face_point *at) {
    vvec3 sum = scale(pick3(at, at->faces->normals[0]), at->weights[0]);
    FOR_EACH_CORNER (corner_count(needs))
        if (k > 0)
            sum = mad3(pick3(at, at->faces->normals[k]), grey(at->weights[k]), sum);
    return sum;
}

KERNEL vvec4 interpolate_color(shading_needs needs, const face_point *at) {
    if (needs.mode == PHONG_FLAT)
        return pick4(at, at->faces->colors[0]);
    vvec4 sum = {0};
    FOR_EACH_CORNER (corner_count(needs))
        sum = mad4(pick4(at, at->faces->colors[k]), at->weights[k], sum);
    return sum;
}

KERNEL vfloat weighed(const vfloat weights[3], vfloat a, vfloat b, vfloat c) {
    return mad(weights[0], a, mad(weights[1], b, weights[2] * c));
}

/* seen holds the corners as they lie across the ray. Gives where the weighed point lies. */
KERNEL vvec2 weigh_corners(primitive_kind kind, const vvec2 seen[3], vfloat weights[4]) {
    weights[2] = weights[3] = splat(0);
    if (kind == TRIANGLES) {
        barycentric(seen, weights);
        const vmask outside = is_outside(weights);
        if (!any(outside))
            return (vvec2){splat(0), splat(0)};
        clamp_to_face(seen, outside, weights);
        return (vvec2){keep(outside, weighed(weights, seen[0].x, seen[1].x, seen[2].x)),
                       keep(outside, weighed(weights, seen[0].y, seen[1].y, seen[2].y))};
    }
    weights[1] = nearest_on_edge(seen[0], seen[1]);
    weights[0] = 1.0F - weights[1];
    return (vvec2){weighed(weights, seen[0].x, seen[1].x, seen[2].x),
                   weighed(weights, seen[0].y, seen[1].y, seen[2].y)};
}

/* Spreads the weights over all four corners, in the lanes that are on a convex quad. */
KERNEL void weigh_quads(face_point *at) {
    const vmask on_quad = less_int(splat_int(0), bits_of(pick(at, from_bits(at->faces->is_quad))));
    if (!any(on_quad))
        return;
    const quad_basis *all = &at->faces->quad;
    const quad_basis basis = {pick3(at, all->along_p), pick3(at, all->along_q), pick2(at, all->e)};
    vfloat bilinear[4];
    bilinear_weights(invert_bilinear(basis, sub(at->P, corner_of(at, 0))), bilinear);
    UNROLLED
    for (int k = 0; k < 4; k++)
        at->weights[k] = choose(on_quad, bilinear[k], at->weights[k]);
}

/* How the second and third weights change as the ray moves along one axis. across holds the other
 * coordinate of each corner as seen, and steps how far each moves. */
KERNEL vvec2 weights_change(const face_point *at, const vfloat across[3], const vfloat steps[3],
                            vfloat inverse_area) {
    vfloat changes[3];
    UNROLLED
    for (int k = 0; k < 3; k++)
        changes[k] = cross2((vvec2){steps[(k + 1) % 3], across[(k + 1) % 3]},
                            (vvec2){steps[(k + 2) % 3], across[(k + 2) % 3]});
    const vfloat total = changes[0] + changes[1] + changes[2];
    return (vvec2){mad(at->weights[1], -total, changes[1]) * inverse_area,
                   mad(at->weights[2], -total, changes[2]) * inverse_area};
}

KERNEL void measure_for_maps(const draw *what, const vvec2 seen[3], const vfloat minus_w[3],
                             face_point *at) {
    const vfloat inverse_area = 1.0F / cross2(sub2(seen[1], seen[0]), sub2(seen[2], seen[0]));
    at->per_x = weights_change(at, (vfloat[]){seen[0].y, seen[1].y, seen[2].y}, minus_w,
                               inverse_area * what->view->pixel_size[0]);
    at->per_y = weights_change(at, (vfloat[]){seen[0].x, seen[1].x, seen[2].x}, minus_w,
                               inverse_area * -what->view->pixel_size[1]);
}

/* A ray's x and y in view space, where w is 1. place is in pixels from the picture's centre, with y
 * down. */
KERNEL vvec2 ray_through(const view_constants *view, vvec2 place) {
    return (vvec2){mad(place.x, splat(view->pixel_size[0]), splat(view->ray_centre[0])),
                   mad(place.y, splat(view->pixel_size[1]), splat(view->ray_centre[1]))};
}

KERNEL void locate(const draw *what, shading_needs needs, const face *faces, vint slots, vvec2 ray,
                   face_point *at) {
    const view_constants *view = what->view;
    at->faces = faces;
    at->slots = slots;
    vvec2 seen[3];
    vfloat z[3], minus_w[3];
    UNROLLED
    for (int k = 0; k < 3; k++) {
        const vvec3 p = corner_of(at, k);
        z[k] = p.z;
        minus_w[k] = view->lighting.ortho ? splat(-1) : p.z;
        seen[k] = (vvec2){mad(ray.x, minus_w[k], p.x), mad(ray.y, minus_w[k], p.y)};
    }
    const vvec2 off_ray = weigh_corners(what->kind, seen, at->weights);
    at->on_triangle = (vvec2){at->weights[1], at->weights[2]};
    at->per_x = at->per_y = (vvec2){splat(0), splat(0)};
    if (needs.maps && what->kind == TRIANGLES)
        measure_for_maps(what, seen, minus_w, at);
    const vfloat depth = weighed(at->weights, z[0], z[1], z[2]),
                 w = view->lighting.ortho ? splat(1) : -depth;
    at->P = (vvec3){mad(ray.x, w, off_ray.x), mad(ray.y, w, off_ray.y), depth};
    at->sight = what->kind == TRIANGLES ? ray : (vvec2){at->P.x / w, at->P.y / w};
    if (needs.quads)
        weigh_quads(at);
}

#endif
