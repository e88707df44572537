/* Which clusters are out of view or face away, and where the rest lie in the picture. */
#ifndef PHONG_KERNEL_CULL_H
#define PHONG_KERNEL_CULL_H

#include "kernel/cluster.h"
#include "kernel/coverage.h"

typedef struct interval {
    vfloat low, high;
} interval;

/* Of one clip coordinate over a box, with room for the rounding of its vertices. */
KERNEL interval box_interval(const float row[4], vvec3 centre, vvec3 half) {
    const float sizes[4] = {fabsf(row[0]), fabsf(row[1]), fabsf(row[2]), 0};
    const float rounding = 1e-6F * (6 * (sizes[0] + sizes[1] + sizes[2]) + fabsf(row[3]));
    const vfloat middle = apply_row(row, centre), reach = apply_row(sizes, half) + rounding;
    return (interval){middle - reach, middle + reach};
}

/* Where w is positive. It is unbounded on a side where the box reaches the plane of the eye. */
KERNEL interval divided(interval value, interval w) {
    const vfloat near = 1.0F / maximum(w.low, splat(1e-20F)), far = 1.0F / w.high;
    return (interval){minimum(value.low * near, value.low * far),
                      maximum(value.high * near, value.high * far)};
}

/* The pixels that subpixels from the picture's centre may touch, clamped to one past either end. */
KERNEL void to_pixels(interval subpixels, vfloat margin, int size, vint *first, vint *last) {
    const float centre = 0.5F * (float)size - 0.5F;
    const vfloat low = (subpixels.low - margin) * (1.0F / SUBPIXELS) + centre;
    const vfloat high = (subpixels.high + margin) * (1.0F / SUBPIXELS) + centre;
    *first = round_to_int(minimum(maximum(low, splat(0)), splat((float)size)));
    *last = round_to_int(maximum(minimum(high, splat((float)size - 1)), splat(-1)));
}

/* Whether every face turns its back on the eye, with a little to spare for snapping. */
KERNEL vmask all_face_away(const float eye[4], vvec4 sphere, vvec3 axis, vfloat spread) {
    const vvec3 away = sub(scale(xyz(sphere), splat(eye[3])), splat3(eye));
    const vfloat along = away.x * axis.x + away.y * axis.y + away.z * axis.z;
    const vfloat length = square_root(away.x * away.x + away.y * away.y + away.z * away.z);
    return less((spread + 0.02F) * length + sphere.w * eye[3], along);
}

typedef struct lane_results {
    int32_t bounds[4][LANES];
    float nearest_keys[LANES];
    uint32_t in_view, needs_clipping, faces_away; /* a bit for each lane */
} lane_results;

/* Subpixels by which a mesh's points, lines and edges, and snapping, may reach past its boxes. */
KERNEL float cull_margin(const view_constants *view, bool has_points, bool has_lines) {
    return fmaxf(has_points ? view->max_point_radius : 0, has_lines ? view->line_radius : 0) +
           view->edges.reach * SUBPIXELS + 2;
}

KERNEL void test_clusters(const view_constants *view, const instance_constants *placed,
                          float margin, const cluster *clusters, size_t count,
                          lane_results *results) {
    const float *spheres[LANES], *halves[LANES], *axes[LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
        const float *record = (const float *)&clusters[lane < count ? lane : count - 1];
        spheres[lane] = record + offsetof(cluster, centre) / sizeof(float);
        halves[lane] = record + offsetof(cluster, half) / sizeof(float);
        axes[lane] = record + offsetof(cluster, axis) / sizeof(float);
    }
    const vvec4 sphere = load_records(spheres), half = load_records(halves);
    const interval w = box_interval(placed->to_clip[3], xyz(sphere), xyz(half));
    const interval x = divided(box_interval(placed->to_clip[0], xyz(sphere), xyz(half)), w);
    const interval y = divided(box_interval(placed->to_clip[1], xyz(sphere), xyz(half)), w);
    const interval key = divided(box_interval(placed->to_clip[2], xyz(sphere), xyz(half)), w);

    vint bounds[4];
    to_pixels(x, splat(margin), view->width, &bounds[0], &bounds[2]);
    to_pixels(y, splat(margin), view->height, &bounds[1], &bounds[3]);
    for (int i = 0; i < 4; i++)
        store_int(results->bounds[i], bounds[i]);
    const vfloat nearest_key = key.high * LINE_LIFT;
    store(results->nearest_keys, nearest_key);

    const vmask off_picture = less_int(bounds[2], bounds[0]) | less_int(bounds[3], bounds[1]);
    results->in_view =
        mask_bits(first_lanes((int32_t)count) & negate(off_picture) & less(splat(0), w.high) &
                  less(splat(0), key.high) & less(key.low, splat(view->near_key)));
    const vmask inside = less(splat(0), w.low) & less(nearest_key, splat(view->near_key)) &
                         less(maximum(-x.low, x.high) + margin, splat(view->guard_x)) &
                         less(maximum(-y.low, y.high) + margin, splat(view->guard_y));
    results->needs_clipping = mask_bits(negate(inside));
    results->faces_away =
        mask_bits(all_face_away(placed->eye, sphere, xyz(load_records(axes)), half.w));
}

#endif
