/* What the kernel knows of shadows, occlusion and the ground. Each of them reads a depth map, which
 * is an ordinary frame of which only the depth keys are kept. */
#ifndef PHONG_KERNEL_EFFECT_CONSTANTS_H
#define PHONG_KERNEL_EFFECT_CONSTANTS_H

#include <stdbool.h>
#include <stdint.h>

enum {
    CUBE_FACES = 6,
    FILTER_BLOCK = 4, /* maps are filtered in squares of this many texels a side */
    SOFT_FILTER = 3 * FILTER_BLOCK
};

typedef struct depth_map {
    const float *keys;     /* top row first; the faces of a cube lie one under another */
    int width, height;     /* of a face */
    float from_view[3][4]; /* a rotation and a shift, to the map's own view space */
    float texel;           /* its side: at distance 1, or everywhere if ortho */
    float far;             /* the distance at which keys fall to 0 */
    float centre[2];       /* where the axis meets the map, in texels from the first one's centre */
    bool ortho, cube;
} depth_map;

typedef enum shadow_kind {
    SHADOW_SHARP,
    SHADOW_SOFT,
    SHADOW_OF_OCCLUSION /* the light is so wide that it needs no map */
} shadow_kind;

typedef struct shadow_constants {
    shadow_kind kind;
    depth_map map;
} shadow_constants;

/* Rows take turns to search by different patterns, and are then averaged. */
enum { HORIZON_PATTERNS = 8, HORIZON_DIRECTIONS = 16, HORIZON_STEPS = 8 };

typedef struct horizon_step {
    int32_t offset; /* in the map's array */
    float distance; /* in texels, along the direction */
    float aside[2]; /* from there to the texel that is read */
} horizon_step;

typedef struct horizon_ray {
    float direction[2];
    horizon_step steps[HORIZON_STEPS];
} horizon_ray;

/* How to find the occlusion at the texels of a depth map from the camera. */
typedef struct horizon_search {
    depth_map map;
    int margin;   /* texels at each side that are only read; the rest is a multiple of 16 wide */
    float radius; /* within which surfaces occlude, in view space */
    float reach;  /* and at most this many texels */
    horizon_ray rays[HORIZON_PATTERNS][HORIZON_DIRECTIONS];
} horizon_search;

typedef struct ground_constants {
    const float *darkness; /* from 0 to 1, and 0 round its edge; NULL if no ground shows */
    int width, height;
    /* From (x, y, 1) pixels off the picture's centre to (u w, v w, w) in texels, with w > 0. */
    float from_pixel[3][3];
    int32_t x0, y0, x1, y1; /* the pixels that it may darken, inclusive */
    /* Gives a point's height above it, as a share of that up to which it occludes; 0 for none. */
    float plane[4];
    float up[3]; /* zero if there is no ground */
} ground_constants;

typedef struct effect_constants {
    const shadow_constants *shadows; /* one for each light; NULL if none casts any */
    /* Without the search's margin. The low byte of each key is its occlusion; NULL for none. */
    depth_map occlusion;
    ground_constants ground;
} effect_constants;

#endif
