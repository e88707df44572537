/* Ambient occlusion, from the horizons of each texel in a depth map from the camera: Jimenez, Wu,
 * Pesce and Jarabo, "Practical realtime strategies for accurate indirect occlusion", 2016.
 *
 * The texels of a row search the same way, so a vector of them reads whole vectors of keys, and
 * nothing is random. */
#ifndef PHONG_KERNEL_OCCLUSION_H
#define PHONG_KERNEL_OCCLUSION_H

#include "kernel/depth_map.h"

/* Where a face is too narrow to show its slope, what lies up to this much steeper is no horizon. */
#define MAX_DOUBT 8.0F

enum { OCCLUSION_LEVELS = 255 }; /* also the mask of the bits that hold them */

/* Of the depths, on whichever side they run straighter. doubt is how far they bend even there. */
KERNEL vfloat depth_slope(const float *keys, ptrdiff_t stride, vfloat per_key, vfloat *doubt) {
    const vfloat own = load(keys), before = load(keys - stride), after = load(keys + stride);
    const vfloat to_here = own - before, from_here = after - own;
    const vfloat bend_before = absolute(before - load(keys - 2 * stride) - to_here),
                 bend_after = absolute(load(keys + 2 * stride) - after - from_here);
    *doubt = minimum(minimum(bend_before, bend_after) * per_key, splat(MAX_DOUBT));
    return choose(less(bend_before, bend_after), to_here, from_here) * per_key;
}

/* The cosine-weighted sky from the eye's direction down to a horizon, whose angle from it has that
 * cosine. The normal is (outward, 1), toward the horizon and the eye. */
KERNEL vfloat sky_above(vfloat cosine, vfloat outward) {
    static const float arc_over_root[] = {-0.0187293F, 0.074261F, -0.2121144F, 1.5707288F};
    const vfloat size = minimum(absolute(cosine), splat(1)), root = square_root(1.0F - size);
    const vfloat acute =
        polynomial(size, arc_over_root, 4) * root; /* Abramowitz and Stegun 4.4.45 */
    const vfloat angle = choose(less(cosine, splat(0)), 3.14159265F - acute, acute);
    const vfloat sine = root * square_root(1.0F + size);
    return mad(outward, mad(-sine, cosine, angle), sine * sine);
}

/* A vector of texels whose horizons are sought. Lengths are in texels. */
typedef struct horizon_origin {
    const float *keys;
    vfloat key, per_key, fade; /* the last is -1 / radius^2 */
    vvec2 slope;
} horizon_origin;

/* The cosine of its angle from the eye's direction. level is that of the surface's own plane. */
KERNEL vfloat find_horizon(const horizon_origin *from, const horizon_ray *ray, vfloat level) {
    vfloat highest = splat(0);
    UNROLLED
    for (int i = 0; i < HORIZON_STEPS; i++) {
        const horizon_step *step = &ray->steps[i];
        const vfloat rise =
            mad(load(from->keys + step->offset) - from->key, from->per_key,
                -dot2(from->slope, (vvec2){splat(step->aside[0]), splat(step->aside[1])}));
        const vfloat squared = mad(rise, rise, splat(step->distance * step->distance));
        /* What is far in front counts for nothing, which leaves no halo round it. */
        const vfloat weight = maximum(mad(squared, from->fade, splat(1)), splat(0));
        highest = maximum(mad(rise, inverse_sqrt(squared), -level) * weight, highest);
    }
    return level + highest;
}

/* x and y leave out the margin. */
KERNEL const float *keys_at(const horizon_search *search, int x, int y) {
    return search->map.keys + (ptrdiff_t)(y + search->margin) * search->map.width + x +
           search->margin;
}

/* The occlusion of LANES texels from (x, y) on, by their row's pattern. */
KERNEL vfloat search_horizons(const horizon_search *search, int x, int y) {
    const depth_map *map = &search->map;
    horizon_origin from;
    from.keys = keys_at(search, x, y);
    from.key = load(from.keys);
    const vmask covered = less(splat(0), from.key);
    if (!any(covered))
        return splat(0);
    from.per_key = keys_to_depths(map, from.key);
    vvec2 doubt;
    from.slope.x = depth_slope(from.keys, 1, from.per_key, &doubt.x);
    from.slope.y = depth_slope(from.keys, map->width, from.per_key, &doubt.y);
    const vfloat inverse_w = map->ortho ? splat(1) : (from.key + 1.0F) * (1 / map->far);
    const vfloat radius = minimum(inverse_w * (search->radius / map->texel), splat(search->reach));
    from.fade = -1.0F / (radius * radius);

    vfloat whole = splat(0), open = splat(0);
    for (int i = 0; i < HORIZON_DIRECTIONS; i++) {
        const horizon_ray *ray = &search->rays[y % HORIZON_PATTERNS][i];
        const vvec2 way = {splat(ray->direction[0]), splat(ray->direction[1])};
        const vfloat slope = dot2(from.slope, way),
                     at_most = slope + dot2(doubt, (vvec2){absolute(way.x), absolute(way.y)});
        const vfloat level = at_most * inverse_sqrt(mad(at_most, at_most, splat(1)));
        whole += sky_above(level, -slope);
        open += sky_above(find_horizon(&from, ray, level), -slope);
    }
    return keep(covered, saturate(1.0F - open / whole));
}

/* How far the texels some rows down lie from where a slope leads. */
KERNEL vfloat off_line(const float *keys, ptrdiff_t stride, int rows, vfloat per_key,
                       vfloat slope) {
    return absolute(mad(load(keys + rows * stride) - load(keys), per_key, slope * (float)-rows));
}

/* The keys of the same texels, with their occlusion in their low bytes. That is the mean of what
 * was found above and below on the same surface, under a tent that weighs all patterns alike. */
KERNEL vfloat smooth_occlusion(const horizon_search *search, const float *found, int x, int y) {
    const depth_map *map = &search->map;
    const int width = map->width - 2 * search->margin, height = map->height - 2 * search->margin;
    const float *keys = keys_at(search, x, y);
    const vfloat key = load(keys), per_key = keys_to_depths(map, key);
    if (!any(less(splat(0), key)))
        return splat(0);
    vfloat doubt, sum = splat(0), total = splat(0);
    const vfloat slope = depth_slope(keys, map->width, per_key, &doubt);
    for (int dy = 1 - HORIZON_PATTERNS; dy < HORIZON_PATTERNS; dy++) {
        if (y + dy < 0 || y + dy >= height)
            continue;
        /* The first texel past an edge is still near the plane, but the one after it is not. */
        const int next = dy + (dy > 0) - (dy < 0);
        const vfloat off = maximum(off_line(keys, map->width, dy, per_key, slope),
                                   off_line(keys, map->width, next, per_key, slope));
        const float rows = fabsf((float)dy), tolerance = 0.5F + 0.3F * rows;
        const vfloat weight = maximum(mad(off, splat(-1 / tolerance), splat(1)), splat(0)) *
                              (HORIZON_PATTERNS - rows);
        sum = mad(load(found + (ptrdiff_t)(y + dy) * width + x), weight, sum);
        total += weight;
    }
    const vint occlusion = round_to_int(saturate(sum / total) * (float)OCCLUSION_LEVELS);
    return keep(less(splat(0), key), from_bits((bits_of(key) & ~OCCLUSION_LEVELS) | occlusion));
}

KERNEL vfloat occlusion_weight(vfloat offset) { return 2.0F - absolute(offset); }

/* The mean of the texels that lie on the point's own surface. With none of them, it is 0. */
KERNEL_CALL vfloat look_up_occlusion(const depth_map *map, const receiver *at) {
    const map_point point =
        find_in_map(map, point_to_map(map, at->P), rotate_to_map(map, at->plane));
    texel_square square;
    find_texels(point.at, point.top_row, FILTER_BLOCK, map->width, map->height, &square);
    const vfloat strictness = 25.0F / (1.0F + dot2(point.slope, point.slope));
    vfloat sum = splat(0), total = splat(0.002F);
    UNROLLED
    for (int y = 0; y < FILTER_BLOCK; y++) {
        const vfloat down = square.offset.y + (float)y;
        const vfloat row_depth = mad(down, point.slope.y, point.depth);
        vfloat keys[FILTER_BLOCK];
        read_texels(map->keys, &square, y * map->width, keys);
        UNROLLED
        for (int x = 0; x < FILTER_BLOCK; x++) {
            const vfloat across = square.offset.x + (float)x;
            const vfloat off_plane =
                mad(keys[x], point.per_key, -mad(across, point.slope.x, row_depth));
            const vfloat apart = off_plane * off_plane * strictness;
            const vfloat weight = maximum(mad(apart, splat(-1.0F / 400), splat(1)), splat(0)) *
                                  (occlusion_weight(across) * occlusion_weight(down)) /
                                  (1.0F + apart);
            sum = mad(to_float(bits_of(keys[x]) & OCCLUSION_LEVELS), weight, sum);
            total += weight;
        }
    }
    return sum / (total * (float)OCCLUSION_LEVELS);
}

/* The ground hides half the sky from a wall that stands on it, and all from what faces it. */
KERNEL vfloat occlusion_by_ground(const ground_constants *ground, const receiver *at) {
    const vvec3 up = splat3(ground->up);
    const vfloat nearness = saturate(1.0F - ground->plane[3] - dot(splat3(ground->plane), at->P));
    return 0.5F * (dot(up, up) - dot(up, at->N)) * nearness * nearness;
}

/* The share of the ambient light that reaches a point. Its openness is squared, which stands in for
 * the walls that the camera cannot see. */
KERNEL vfloat ambient_reaching(const ground_constants *ground, const receiver *at) {
    return at->openness * at->openness * saturate(1.0F - occlusion_by_ground(ground, at));
}

#endif
