/* Where a point of a surface lies in a depth map, and the texels round it. */
#ifndef PHONG_KERNEL_DEPTH_MAP_H
#define PHONG_KERNEL_DEPTH_MAP_H

#include "kernel/effect_constants.h"
#include "kernel/maths.h"

/* A surface that is steeper in a map counts as this steep. */
#define MAX_MAP_SLOPE 12.0F

/* A point on which shadows fall, in view space. */
typedef struct receiver {
    vvec3 P;
    vvec3 N;         /* the unit shading normal, before normal maps */
    vvec3 plane;     /* the unit normal of the triangle */
    vfloat bulge;    /* how far the smooth surface that the normals describe lies above P */
    vfloat openness; /* the share of the sky that nothing near hides; 1 without occlusion */
} receiver;

/* Depths are in texels, and grow toward the map's eye. */
typedef struct map_point {
    vvec2 at;     /* from the first texel's centre */
    vint top_row; /* of its face */
    vfloat depth;
    vfloat per_key; /* a key times this is a depth, near the point */
    vvec2 slope;    /* of the surface's depth */
} map_point;

KERNEL vvec3 rotate_to_map(const depth_map *map, vvec3 v) {
    return (vvec3){dot(splat3(map->from_view[0]), v), dot(splat3(map->from_view[1]), v),
                   dot(splat3(map->from_view[2]), v)};
}

KERNEL vvec3 point_to_map(const depth_map *map, vvec3 P) {
    const float shift[3] = {map->from_view[0][3], map->from_view[1][3], map->from_view[2][3]};
    return add(rotate_to_map(map, P), splat3(shift));
}

/* Face 2 a + b of a cube looks along axis a, backward if b is 1, with axis a + 1 to its right. */
typedef struct cube_face {
    vmask along_x, along_y;
    vfloat forward; /* only its sign counts */
} cube_face;

KERNEL vvec3 turn_to_face(const cube_face *side, vvec3 v) {
    const vvec3 turned = choose3(side->along_x, (vvec3){v.y, v.z, v.x},
                                 choose3(side->along_y, (vvec3){v.z, v.x, v.y}, v));
    return (vvec3){turned.x, with_sign_of(-turned.y, side->forward),
                   with_sign_of(-turned.z, side->forward)};
}

/* Turns a point and a normal to the face that shows the point, and gives its number. */
KERNEL vint choose_face(vvec3 *p, vvec3 *normal) {
    const vfloat x = absolute(p->x), y = absolute(p->y), z = absolute(p->z);
    cube_face side;
    side.along_x = less(maximum(y, z), x);
    side.along_y = less(z, y);
    side.forward = choose(side.along_x, p->x, choose(side.along_y, p->y, p->z));
    *p = turn_to_face(&side, *p);
    *normal = turn_to_face(&side, *normal);
    return keep_int(negate(side.along_x), choose_int(side.along_y, splat_int(2), splat_int(4))) +
           (vint)((vuint)bits_of(side.forward) >> 31);
}

KERNEL vfloat keys_to_depths(const depth_map *map, vfloat key) {
    return map->ortho ? splat(1 / map->texel)
                      : 1.0F / mad(key, splat(map->texel), splat(map->texel));
}

/* p and the surface's normal are in the map's view space. */
KERNEL map_point find_in_map(const depth_map *map, vvec3 p, vvec3 normal) {
    map_point found;
    found.top_row = map->cube ? choose_face(&p, &normal) * map->height : splat_int(0);
    const vfloat inverse_w = map->ortho ? splat(1) : 1.0F / maximum(-p.z, splat(1e-9F));
    const vfloat key = map->ortho ? p.z + map->far : mad(inverse_w, splat(map->far), splat(-1));
    const vfloat facing = map->ortho ? normal.z : -dot(normal, p) * inverse_w;
    const vfloat to_texels = inverse_w * (1 / map->texel),
                 steepness = 1.0F / maximum(facing, splat(1 / MAX_MAP_SLOPE));
    found.at = (vvec2){mad(p.x, to_texels, splat(map->centre[0])),
                       mad(-p.y, to_texels, splat(map->centre[1]))};
    found.per_key = keys_to_depths(map, key);
    found.depth = key * found.per_key;
    found.slope = (vvec2){-normal.x * steepness, normal.y * steepness};
    return found;
}

/* A square of texels round a place, which is moved into the map if it must be. */
typedef struct texel_square {
    uint32_t first[LANES]; /* its corner's index */
    vvec2 offset;          /* from the place to that corner */
} texel_square;

/* Gives the first of side texels, and sets the offset from at to it. */
KERNEL vint span_of_texels(vfloat at, int side, int size, vfloat *offset) {
    const vfloat start = minimum(maximum(at - (0.5F * (float)side - 1), splat(0)),
                                 splat((float)(size - side))),
                 first = round_down(start);
    *offset = first - start - (0.5F * (float)side - 1);
    return round_to_int(first);
}

KERNEL void find_texels(vvec2 at, vint top_row, int side, int width, int height,
                        texel_square *square) {
    const vint x = span_of_texels(at.x, side, width, &square->offset.x),
               y = span_of_texels(at.y, side, height, &square->offset.y);
    store_int(square->first, (y + top_row) * width + x);
}

/* The texels from index on, of a square in the first corner of the map. */
KERNEL void read_texels(const float *texels, const texel_square *square, int index,
                        vfloat values[FILTER_BLOCK]) {
    const vvec4 four = gather_records(texels + index, 1, square->first);
    values[0] = four.x;
    values[1] = four.y;
    values[2] = four.z;
    values[3] = four.w;
}

#endif
