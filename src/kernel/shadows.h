/* How much of a light reaches a point, by percentage-closer filtering of its shadow map: Reeves,
 * Salesin and Cook, "Rendering antialiased shadows with depth maps", 1987. */
#ifndef PHONG_KERNEL_SHADOWS_H
#define PHONG_KERNEL_SHADOWS_H

#include "kernel/depth_map.h"

/* What keeps a surface from shadowing itself, in texels: the point rises along its normal, by this
 * much for each block of the filter, and a texel must lie above a cone round it. */
#define SHADOW_LIFT 0.9F
#define SHADOW_CONE 0.6F

/* A column or a row of the filter. */
typedef struct filter_line {
    vfloat weight, allowance;
} filter_line;

KERNEL filter_line filter_line_at(vfloat offset, vfloat slope, float inverse_radius) {
    const vfloat share = offset * inverse_radius, bell = mad(share, -share, splat(1));
    return (filter_line){bell * bell * bell, mad(absolute(offset), splat(SHADOW_CONE),
                                                 maximum(slope * offset, splat(0)))};
}

KERNEL vfloat filter_shadow(const depth_map *map, const map_point *point, int blocks) {
    const int side = blocks * FILTER_BLOCK;
    const float inverse_radius = 2 / (float)side;
    texel_square square;
    find_texels(point->at, point->top_row, side, map->width, map->height, &square);
    filter_line columns[MAX_FILTER_BLOCKS * FILTER_BLOCK];
    vfloat across = splat(0), down = splat(0), hidden = splat(0);
    for (int x = 0; x < side; x++) {
        columns[x] = filter_line_at(square.offset.x + (float)x, point->slope.x, inverse_radius);
        columns[x].allowance += point->depth;
        across += columns[x].weight;
    }
    for (int y = 0; y < side; y++) {
        const filter_line row =
            filter_line_at(square.offset.y + (float)y, point->slope.y, inverse_radius);
        vfloat in_row = splat(0);
        for (int first = 0; first < side; first += FILTER_BLOCK) {
            vfloat keys[FILTER_BLOCK];
            read_texels(map->keys, &square, y * map->width + first, keys);
            UNROLLED
            for (int x = 0; x < FILTER_BLOCK; x++) {
                const filter_line *column = &columns[first + x];
                const vfloat above =
                    mad(keys[x], point->per_key, -(column->allowance + row.allowance));
                in_row = mad(saturate(above), column->weight, in_row);
            }
        }
        hidden = mad(in_row, row.weight, hidden);
        down += row.weight;
    }
    /* The margin over 1 makes a full shadow exactly 0, however the sums round. */
    return saturate(1.0F - 1.0001F * hidden / (across * down));
}

/* From 0 to 1. */
KERNEL_CALL vfloat light_reaching(const shadow_constants *shadow, const receiver *at) {
    if (shadow->blocks == 0)
        return splat(1);
    const depth_map *map = &shadow->map;

    const vvec3 p = point_to_map(map, at->P), plane = rotate_to_map(map, at->plane);
    const vfloat inverse_distance = inverse_sqrt(length_squared(p));
    const vfloat texel = map->ortho ? splat(map->texel) : map->texel / inverse_distance;
    const vfloat facing = map->ortho ? plane.z : -dot(plane, p) * inverse_distance;
    /* A coarse mesh's faces turn from the light before its normals do, and would show as steps:
     * Hanika, "Hacking the shadow terminator", 2021. */
    const vfloat lift = mad(at->bulge, saturate(mad(facing, splat(-4), splat(1.25F))),
                            texel * (SHADOW_LIFT * (float)shadow->blocks));
    const map_point point = find_in_map(map, mad3(rotate_to_map(map, at->N), grey(lift), p), plane);
    return shadow->blocks == 1 ? filter_shadow(map, &point, 1)
                               : filter_shadow(map, &point, shadow->blocks);
}

#endif
