/* How much each corner of a primitive counts at a point. */
#ifndef PHONG_KERNEL_WEIGHTS_H
#define PHONG_KERNEL_WEIGHTS_H

#include "kernel/maths.h"

/* From 0 at a to 1 at b: the point between them that is nearest to the origin. */
KERNEL vfloat nearest_on_edge(vvec2 a, vvec2 b) {
    const vvec2 ab = sub2(b, a);
    return saturate(-dot2(a, ab) / dot2(ab, ab));
}

/* The weights at the origin. When the corners are seen along a ray that
 * passes through the origin, these are the perspective-correct weights where it meets them. */
KERNEL void barycentric(const vvec2 corners[3], vfloat weights[3]) {
    const vvec2 a = corners[0], ab = sub2(corners[1], a), ac = sub2(corners[2], a);
    const vfloat inverse = 1.0F / cross2(ab, ac);
    weights[1] = cross2(ac, a) * inverse;
    weights[2] = cross2(a, ab) * inverse;
    weights[0] = 1.0F - weights[1] - weights[2];
}

/* Also where the weights are NaN. */
KERNEL vmask is_outside(const vfloat weights[3]) {
    return negate(less(splat(-1e-6F), minimum(minimum(weights[1], weights[2]), weights[0])));
}

/* Moves a point that is outside to the nearest point of an edge. Clamping each weight instead would
 * send it far along a sliver. */
KERNEL void clamp_to_face(const vvec2 corners[3], vmask outside, vfloat weights[3]) {
    const vmask past_bc = less(weights[0], minimum(weights[1], weights[2]));
    const vmask past_ca = negate(past_bc) & less(weights[1], weights[2]);
    const vvec2 from = choose2(past_bc, corners[1], choose2(past_ca, corners[2], corners[0]));
    const vvec2 to = choose2(past_bc, corners[2], choose2(past_ca, corners[0], corners[1]));
    const vfloat t = nearest_on_edge(from, to), s = 1.0F - t, zero = splat(0);
    weights[0] = choose(outside, choose(past_bc, zero, choose(past_ca, t, s)), weights[0]);
    weights[1] = choose(outside, choose(past_bc, s, choose(past_ca, zero, t)), weights[1]);
    weights[2] = choose(outside, choose(past_bc, t, choose(past_ca, s, zero)), weights[2]);
}

/* Coordinates on a convex quad's Newell plane, along its diagonals. In them the corners are (0, 0),
 * e, (1, 0) and e + (0, 1). */
typedef struct quad_basis {
    vvec3 along_p, along_q;
    vvec2 e;
} quad_basis;

KERNEL quad_basis basis_of_quad(const vvec3 corners[4]) {
    const vvec3 p = sub(corners[2], corners[0]), q = sub(corners[3], corners[1]);
    const vvec3 newell = cross(p, q), dual = scale(newell, 1.0F / length_squared(newell));
    const vvec3 along_p = cross(q, dual), along_q = cross(dual, p);
    const vvec3 to_second = sub(corners[1], corners[0]);
    return (quad_basis){along_p, along_q, {dot(to_second, along_p), dot(to_second, along_q)}};
}

/* The (u, v) that the quad's bilinear map takes to a point, which is given from its first corner.
 * Outside the quad, one of them is outside 0..1, or NaN. */
KERNEL vvec2 invert_bilinear(quad_basis basis, vvec3 to_point) {
    const vvec2 e = basis.e, h = {dot(to_point, basis.along_p), dot(to_point, basis.along_q)};
    const vvec2 f = {e.x, e.y + 1.0F}, g = {1.0F - e.x - f.x, -e.y - f.y};

    /* h = e u + f v + g u v, which makes a v^2 + b v + c = 0. */
    const vfloat a = cross2(g, f), b = cross2(e, f) + cross2(h, g), c = cross2(h, e);
    const vfloat v = -2.0F * c / (b + square_root(b * b - 4.0F * a * c));
    const vvec2 across = {mad(g.x, v, e.x), mad(g.y, v, e.y)};
    return (vvec2){dot2(sub2(h, (vvec2){f.x * v, f.y * v}), across) / dot2(across, across), v};
}

KERNEL void bilinear_weights(vvec2 uv, vfloat weights[4]) {
    const vfloat u = saturate(uv.x), v = saturate(uv.y);
    weights[0] = (1.0F - u) * (1.0F - v);
    weights[1] = u * (1.0F - v);
    weights[2] = u * v;
    weights[3] = (1.0F - u) * v;
}

#endif
