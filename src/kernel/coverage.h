/* Which samples a triangle covers, and at what depth. Every operation here rounds correctly, so the
 * answers are the same to the bit on every instruction set. */
#ifndef PHONG_KERNEL_COVERAGE_H
#define PHONG_KERNEL_COVERAGE_H

#include "kernel/constants.h"
#include "kernel/maths.h"

KERNEL vfloat apply_row(const float row[4], vvec3 p) {
    return (row[0] * p.x + row[1] * p.y) + (row[2] * p.z + row[3]);
}

/* w shares its sum with z. The product with -1 or 0 is exact, so it may be fused. */
KERNEL vvec4 to_clip_space(const instance_constants *placed, vvec3 p) {
    const float(*rows)[4] = placed->to_clip;
    const vfloat along = rows[2][0] * p.x + rows[2][1] * p.y + rows[2][2] * p.z;
    return (vvec4){apply_row(rows[0], p), apply_row(rows[1], p), along + rows[2][3],
                   mad(along, splat(placed->w_per_z), splat(rows[3][3]))};
}

/* Behind the near plane and inside the guard band, where snapping cannot overflow. */
KERNEL vmask is_in_bounds(const view_constants *view, vvec4 p) {
    return less(absolute(p.x), view->guard_x * p.w) & less(absolute(p.y), view->guard_y * p.w) &
           less(p.z, view->near_key * p.w);
}

/* Snapped to whole numbers of subpixels, with each corner's depth key. */
typedef struct screen_triangle {
    vfloat x[3], y[3], key[3];
} screen_triangle;

/* centre_x and centre_y give the picture's centre, in the coordinates that are wanted. */
KERNEL screen_triangle snap(const vvec4 corners[3], float centre_x, float centre_y) {
    screen_triangle snapped;
    UNROLLED
    for (int k = 0; k < 3; k++) {
        const vfloat inverse_w = 1.0F / corners[k].w;
        snapped.x[k] = round_to_whole(corners[k].x * inverse_w) + centre_x;
        snapped.y[k] = round_to_whole(corners[k].y * inverse_w) + centre_y;
        snapped.key[k] = corners[k].z * inverse_w;
    }
    return snapped;
}

KERNEL vfloat least_of(const vfloat at[3]) { return minimum(minimum(at[0], at[1]), at[2]); }
KERNEL vfloat most_of(const vfloat at[3]) { return maximum(maximum(at[0], at[1]), at[2]); }

/* Along one axis. It is empty if last is less than first. */
typedef struct pixel_range {
    vfloat first, last; /* last is not yet rounded down */
    vfloat span;        /* of the triangle, in subpixels */
} pixel_range;

/* The pixels from low to high in which three coordinates span some place that is from near to far
 * subpixels past the pixel's edge. */
KERNEL pixel_range pixels_spanned(const vfloat at[3], int32_t near, int32_t far, int32_t low,
                                  int32_t high) {
    const vfloat least = least_of(at), most = most_of(at), to_pixels = splat(1.0F / SUBPIXELS);
    return (pixel_range){
        maximum(round_up(mad(least, to_pixels, splat((float)-far / SUBPIXELS))), splat((float)low)),
        minimum(mad(most, to_pixels, splat((float)-near / SUBPIXELS)), splat((float)high)),
        most - least};
}

KERNEL vint last_pixel(pixel_range range) { return round_to_int(round_down(range.last)); }

/* While a triangle spans fewer pixels each way, floats hold its area and its edges' sums exactly.
 */
enum { SMALL_PIXELS = 8 };

/* Twice the area: positive for a front face. */
KERNEL vfloat small_area(const screen_triangle *t) {
    return (t->x[2] - t->x[0]) * (t->y[1] - t->y[0]) - (t->x[1] - t->x[0]) * (t->y[2] - t->y[0]);
}

KERNEL vuint whole_step(const vfloat at[3], int k) { return (vuint)round_to_int(at[k] - at[0]); }

/* The same for any triangle, with an exact sign. Integers that wrap round are exact for a small
 * area, and floats will do for a large one. */
KERNEL vfloat signed_area(const screen_triangle *t) {
    const vint wrapped = (vint)(whole_step(t->x, 2) * whole_step(t->y, 1) -
                                whole_step(t->x, 1) * whole_step(t->y, 2));
    const vfloat rounded = small_area(t);
    return choose(less(absolute(rounded), splat(0x1p30F)), to_float(wrapped), rounded);
}

/* A sample (X, Y) is inside an edge if a (X - x) + b (Y - y) + bias >= 0. */
typedef struct edge {
    vfloat a, b, x, y, bias;
} edge;

/* Edge k leaves corner k. The bias gives a sample on it to a top or left edge. */
KERNEL edge edge_of(const screen_triangle *t, int k, vfloat area) {
    const int next = k == 2 ? 0 : k + 1;
    const vfloat a = with_sign_of(t->y[next] - t->y[k], area),
                 b = with_sign_of(t->x[k] - t->x[next], area);
    const vfloat a_or_else_b = mad(a, splat(0x1p25F), b);
    return (edge){a, b, t->x[k], t->y[k], keep(less(a_or_else_b, splat(0)), splat(-1))};
}

typedef struct whole_edge {
    vint a, b, x, y, bias;
} whole_edge;

KERNEL whole_edge in_integers(edge e) {
    return (whole_edge){round_to_int(e.a), round_to_int(e.b), round_to_int(e.x), round_to_int(e.y),
                        bits_of(e.bias) >> 31};
}

/* The sum in whole pixels' worth, which keeps its sign. The next pixel adds a or b. It is right
 * while the triangle and the sample lie within 128 pixels. */
KERNEL vint edge_at(const whole_edge *e, int32_t x, int32_t y) {
    return (vint)((vuint)e->a * (vuint)(x - e->x) + (vuint)e->b * (vuint)(y - e->y) +
                  (vuint)e->bias) >>
           SUBPIXEL_BITS;
}

/* The same for one edge of any length. This far off, it has one sign for 64 pixels around. */
KERNEL int32_t long_edge_at(int32_t a, int32_t b, int32_t bias, int32_t from_x, int32_t from_y) {
    const int64_t far = (int64_t)1 << 30;
    const int64_t sum = ((int64_t)a * from_x + (int64_t)b * from_y + bias) >> SUBPIXEL_BITS;
    if (sum < -far)
        return (int32_t)-far;
    return (int32_t)(sum < far ? sum : far);
}

/* The depth key at corner 0, and its change for each subpixel. */
typedef struct depth_plane {
    vfloat key, dx, dy;
} depth_plane;

/* A back face is moved away a little, so that a twin that faces the camera always wins. Snapping
 * moves each of the two by up to half a subpixel, which matters if they are cut into different
 * triangles. */
KERNEL depth_plane depth_plane_of(const screen_triangle *t, vfloat area) {
    const vfloat x1 = t->x[1] - t->x[0], y1 = t->y[1] - t->y[0];
    const vfloat x2 = t->x[2] - t->x[0], y2 = t->y[2] - t->y[0];
    const vfloat z1 = t->key[1] - t->key[0], z2 = t->key[2] - t->key[0], inverse = 1.0F / area;
    const vfloat dx = (z2 * y1 - z1 * y2) * inverse, dy = (z1 * x2 - z2 * x1) * inverse;
    const vfloat bias =
        (absolute(dx) + absolute(dy)) * 1.05F + absolute(most_of(t->key)) * 0x1p-20F;
    return (depth_plane){t->key[0] - keep(less(area, splat(0)), bias), dx, dy};
}

/* The change of the key over some subpixels. */
KERNEL vfloat depth_change(const depth_plane *plane, vfloat x, vfloat y) {
    return plane->dx * x + plane->dy * y;
}

/* A sample's key is this, plus the change from corner 0 to the corner of the sample's pixel. */
KERNEL vfloat depth_of_sample(const depth_plane *plane, int32_t sample_x, int32_t sample_y) {
    return plane->key + depth_change(plane, splat((float)sample_x), splat((float)sample_y));
}

/* Negative where a hit loses. The nearest face wins, and then the earlier in the file. The bits of
 * keys that are not negative are in their order, so the ids can lend to their difference. */
KERNEL vint margin_of_win(vfloat key, vint id, vfloat held_key, vint held_id) {
    const vint lent = keep_int(less_int(held_id, (vint)((vuint)id + 1)), splat_int(-1));
    return (vint)((vuint)bits_of(key) - (vuint)bits_of(held_key) + (vuint)lent) | bits_of(key);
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
