/* Which samples a triangle covers, and at what depth. Every operation here rounds correctly, so the
 * answers are the same to the bit on every instruction set. */
#ifndef PHONG_KERNEL_COVERAGE_H
#define PHONG_KERNEL_COVERAGE_H

#include "kernel/constants.h"
#include "kernel/maths.h"

KERNEL vfloat apply_row(const float row[4], vvec3 p) {
    return (row[0] * p.x + row[1] * p.y) + (row[2] * p.z + row[3]);
}

KERNEL vvec4 to_clip_space(const instance_constants *placed, vvec3 p) {
    return (vvec4){apply_row(placed->to_clip[0], p), apply_row(placed->to_clip[1], p),
                   apply_row(placed->to_clip[2], p), apply_row(placed->to_clip[3], p)};
}

/* Behind the near plane and inside the guard band, where snapping cannot overflow. */
KERNEL vmask is_in_bounds(const view_constants *view, vvec4 p) {
    return less(absolute(p.x), view->guard_x * p.w) & less(absolute(p.y), view->guard_y * p.w) &
           less(p.z, view->near_key * p.w);
}

/* Snapped to subpixels, with each corner's depth key. */
typedef struct screen_triangle {
    vint x[3], y[3];
    vfloat key[3];
} screen_triangle;

/* centre_x and centre_y give the picture's centre, in the coordinates that are wanted. */
KERNEL screen_triangle snap(const vvec4 corners[3], int32_t centre_x, int32_t centre_y) {
    screen_triangle snapped;
    UNROLLED
    for (int k = 0; k < 3; k++) {
        const vfloat inverse_w = 1.0F / corners[k].w;
        snapped.x[k] = round_to_int(corners[k].x * inverse_w) + centre_x;
        snapped.y[k] = round_to_int(corners[k].y * inverse_w) + centre_y;
        snapped.key[k] = corners[k].z * inverse_w;
    }
    return snapped;
}

KERNEL vint least_of(const vint at[3]) { return minimum_int(minimum_int(at[0], at[1]), at[2]); }
KERNEL vint most_of(const vint at[3]) { return maximum_int(maximum_int(at[0], at[1]), at[2]); }

/* Twice the area, with an exact sign: positive for a front face. */
KERNEL vfloat signed_area(const screen_triangle *t) {
    const vint x1 = t->x[1] - t->x[0], y1 = t->y[1] - t->y[0];
    const vint x2 = t->x[2] - t->x[0], y2 = t->y[2] - t->y[0];
    /* Integers that wrap round are exact for a small area, and floats will do for a large one. */
    const vint wrapped = (vint)((vuint)x2 * (vuint)y1 - (vuint)x1 * (vuint)y2);
    const vfloat rounded = to_float(x2) * to_float(y1) - to_float(x1) * to_float(y2);
    return choose(less(absolute(rounded), splat(0x1p30F)), to_float(wrapped), rounded);
}

/* Edge k leaves corner k. A sample (X, Y) is inside it if a (X - x[k]) + b (Y - y[k]) + bias >= 0.
 */
typedef struct edge {
    vint a, b, bias;
} edge;

KERNEL edge edge_of(const screen_triangle *t, int k, vfloat area) {
    const int next = k == 2 ? 0 : k + 1;
    const vint dx = t->x[next] - t->x[k], dy = t->y[next] - t->y[k], zero = splat_int(0);
    const vmask back = less(area, splat(0));
    const vint a = choose_int(back, -dy, dy), b = choose_int(back, dx, -dx);
    const vmask top_or_left = less_int(zero, a) | (equal_int(a, zero) & less_int(zero, b));
    return (edge){a, b, choose_int(top_or_left, zero, splat_int(-1))};
}

/* That sum at a sample, in whole pixels' worth, which keeps its sign. The next pixel adds a or b.
 * It is right while the triangle and the sample lie within 128 pixels. */
KERNEL vint edge_at(const screen_triangle *t, int k, const edge *e, vint x, vint y) {
    return (vint)((vuint)e->a * (vuint)(x - t->x[k]) + (vuint)e->b * (vuint)(y - t->y[k]) +
                  (vuint)e->bias) >>
           SUBPIXEL_BITS;
}

/* The depth key at corner 0, and its change for each subpixel. */
typedef struct depth_plane {
    vfloat key, dx, dy;
} depth_plane;

/* A back face is moved away a little, so that a twin that faces the camera always wins. Snapping
 * moves each of the two by up to half a subpixel, which matters if they are cut into different
 * triangles. */
KERNEL depth_plane depth_plane_of(const screen_triangle *t, vfloat area) {
    const vfloat x1 = to_float(t->x[1] - t->x[0]), y1 = to_float(t->y[1] - t->y[0]);
    const vfloat x2 = to_float(t->x[2] - t->x[0]), y2 = to_float(t->y[2] - t->y[0]);
    const vfloat z1 = t->key[1] - t->key[0], z2 = t->key[2] - t->key[0], inverse = 1.0F / area;
    const vfloat dx = (z2 * y1 - z1 * y2) * inverse, dy = (z1 * x2 - z2 * x1) * inverse;
    const vfloat nearest = maximum(maximum(t->key[0], t->key[1]), t->key[2]);
    const vfloat bias = (absolute(dx) + absolute(dy)) * 1.05F + absolute(nearest) * 0x1p-20F;
    return (depth_plane){t->key[0] - keep(less(area, splat(0)), bias), dx, dy};
}

/* x and y are subpixels from corner 0. */
KERNEL vfloat depth_at(const depth_plane *plane, vfloat x, vfloat y) {
    return plane->key + (plane->dx * x + plane->dy * y);
}

/* The nearest face wins, and then the earlier in the file. */
KERNEL vmask wins(vfloat key, vint id, vfloat held_key, vint held_id) {
    return less(held_key, key) | (equal(held_key, key) & less_int(id, held_id));
}

/* Points and lines are drawn as quads on the screen: corners 0, 1, 2, 3 make a front face. */
KERNEL vvec4 shifted(vvec4 p, vfloat dx, vfloat dy) {
    return (vvec4){p.x + dx * p.w, p.y + dy * p.w, p.z, p.w};
}

KERNEL void point_quad(const view_constants *view, const instance_constants *placed, vvec4 p,
                       vvec4 quad[4]) {
    const vfloat r = minimum(maximum(placed->point_radius / p.w, splat(view->min_point_radius)),
                             splat(view->max_point_radius));
    quad[0] = shifted(p, -r, -r);
    quad[1] = shifted(p, -r, r);
    quad[2] = shifted(p, r, r);
    quad[3] = shifted(p, r, -r);
}

/* Lines come this much nearer in depth key, to show on a surface that they lie in. */
#define LINE_LIFT 1.0005F

KERNEL void line_quad(const view_constants *view, vvec4 a, vvec4 b, vvec4 quad[4]) {
    const vfloat dx = b.x * a.w - a.x * b.w, dy = b.y * a.w - a.y * b.w;
    const vfloat r = view->line_radius / square_root(dx * dx + dy * dy + TINY);
    a.z *= LINE_LIFT;
    b.z *= LINE_LIFT;
    quad[0] = shifted(a, dy * r, -dx * r);
    quad[1] = shifted(a, -dy * r, dx * r);
    quad[2] = shifted(b, -dy * r, dx * r);
    quad[3] = shifted(b, dy * r, -dx * r);
}

#endif
