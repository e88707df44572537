/* How much of a light reaches a point, by percentage-closer filtering of its shadow map: Reeves,
 * Salesin and Cook, "Rendering antialiased shadows with depth maps", 1987. */
#ifndef PHONG_KERNEL_SHADOWS_H
#define PHONG_KERNEL_SHADOWS_H

#include "kernel/depth_map.h"

/* What keeps a surface from shadowing itself: the point rises this many texels along its normal,
 * and a texel must lie above a cone round it, which is this much steeper than its plane. */
#define SHADOW_LIFT 0.6F
#define SHADOW_CONE 0.2F

/* What a soft filter's radius gains, for each texel from the point to what shadows it. */
#define SHADOW_SPREAD 0.1F

/* A column or a row of the filter. */
typedef struct filter_line {
    vfloat weight, allowance;
} filter_line;

KERNEL filter_line filter_line_at(vfloat offset, vfloat slope, vfloat inverse_radius) {
    const vfloat share = offset * inverse_radius,
                 bell = maximum(mad(share, -share, splat(1)), splat(0));
    return (filter_line){bell * bell * bell,
                         mad(absolute(offset),
                             mad(absolute(slope), splat(SHADOW_CONE), splat(SHADOW_CONE)),
                             slope * offset)};
}

typedef struct blockers {
    vfloat share;  /* of the filter's weight */
    vfloat height; /* their mean, above the point */
} blockers;

/* The radius is at most half the side. */
KERNEL blockers find_blockers(const depth_map *map, const map_point *point, int side,
                              vfloat radius) {
    const vfloat inverse_radius = 1.0F / radius;
    texel_square square;
    find_texels(point->at, point->top_row, side, map->width, map->height, &square);
    filter_line columns[SOFT_FILTER];
    vfloat across = splat(0), down = splat(0);
    for (int x = 0; x < side; x++) {
        columns[x] = filter_line_at(square.offset.x + (float)x, point->slope.x, inverse_radius);
        columns[x].allowance += point->depth;
        across += columns[x].weight;
    }
    blockers sum = {splat(0), splat(0)};
    for (int y = 0; y < side; y++) {
        const filter_line row =
            filter_line_at(square.offset.y + (float)y, point->slope.y, inverse_radius);
        blockers in_row = {splat(0), splat(0)};
        for (int first = 0; first < side; first += FILTER_BLOCK) {
            vfloat keys[FILTER_BLOCK];
            read_texels(map->keys, &square, y * map->width + first, keys);
            UNROLLED
            for (int x = 0; x < FILTER_BLOCK; x++) {
                const filter_line *column = &columns[first + x];
                const vfloat above = maximum(
                    mad(keys[x], point->per_key, -(column->allowance + row.allowance)), splat(0));
                in_row.share = mad(minimum(above, splat(1)), column->weight, in_row.share);
                in_row.height = mad(above, column->weight, in_row.height);
            }
        }
        sum.share = mad(in_row.share, row.weight, sum.share);
        sum.height = mad(in_row.height, row.weight, sum.height);
        down += row.weight;
    }
    /* The margin over 1 makes a full shadow exactly that, however the sums round. */
    return (blockers){saturate(1.0001F * sum.share / (across * down)),
                      sum.height / (sum.share + 1e-9F)};
}

/* Where two surfaces meet, half the filter lies past their corner. Steepening its response there
 * keeps light from leaking under a wall, and the lit side of the wall clean. */
KERNEL vfloat shadow_of(blockers found) {
    const vfloat nearness = saturate(mad(found.height, splat(-0.2F), splat(1.8F)));
    return mad(saturate(mad(found.share, splat(3.5F), splat(-0.7F))) - found.share, nearness,
               found.share);
}

/* A shadow that is sharp where it touches its caster: Fernando, "Percentage-closer soft shadows",
 * 2005. */
KERNEL vfloat soft_shadow(const depth_map *map, const map_point *point) {
    const vfloat widest = splat(0.5F * SOFT_FILTER);
    const blockers wide = find_blockers(map, point, SOFT_FILTER, widest);
    const vfloat radius = mad(wide.height, splat(SHADOW_SPREAD), splat(0.5F * FILTER_BLOCK));
    const vmask narrows =
        less(radius, widest) & less(splat(0), wide.share) & less(wide.share, splat(1));
    return any(narrows) ? choose(narrows, shadow_of(find_blockers(map, point, SOFT_FILTER, radius)),
                                 wide.share)
                        : wide.share;
}

/* From 0 to 1. */
KERNEL_CALL vfloat light_reaching(const shadow_constants *shadow, const receiver *at) {
    if (shadow->kind == SHADOW_OF_OCCLUSION)
        return at->openness;
    const depth_map *map = &shadow->map;
    const vvec3 p = point_to_map(map, at->P), plane = rotate_to_map(map, at->plane);
    const vfloat inverse_distance = inverse_sqrt(length_squared(p));
    const vfloat texel = map->ortho ? splat(map->texel) : map->texel / inverse_distance;
    const vfloat facing = map->ortho ? plane.z : -dot(plane, p) * inverse_distance;
    /* A coarse mesh's faces turn from the light before its normals do, and would show as steps:
     * Hanika, "Hacking the shadow terminator", 2021. */
    const vfloat lift =
        mad(at->bulge, saturate(mad(facing, splat(-4), splat(1.25F))), texel * SHADOW_LIFT);
    const map_point point = find_in_map(map, mad3(rotate_to_map(map, at->N), grey(lift), p), plane);
    return 1.0F -
           (shadow->kind == SHADOW_SOFT
                ? soft_shadow(map, &point)
                : shadow_of(find_blockers(map, &point, FILTER_BLOCK, splat(0.5F * FILTER_BLOCK))));
}

#endif
