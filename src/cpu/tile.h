/* One thread's memory for drawing a tile. It is small enough to stay in cache. */
#ifndef PHONG_CPU_TILE_H
#define PHONG_CPU_TILE_H

#include "base/float4.h"
#include "frame/passes.h"

enum {
    TILE_BITS = 6,
    TILE = 1 << TILE_BITS, /* pixels along a side */
    TILE_PIXELS = TILE * TILE,
    BLOCK = 4, /* a tile is stored in blocks of 4 x 4 pixels, each sample after sample */
    BLOCK_PIXELS = BLOCK * BLOCK,
    BLOCKS_ACROSS = TILE / BLOCK,
    TILE_BLOCKS = BLOCKS_ACROSS * BLOCKS_ACROSS,
    MAX_LANES = 16,
    QUEUE_SIZE = 1024 + MAX_LANES /* triangles */
};

/* Pixels or blocks from (x0, y0) to (x1, y1) inclusive. */
typedef struct rect {
    int32_t x0, y0, x1, y1;
} rect;

/* What is seen at each sample, or at each of a list of hits. A depth key of 0 is nothing. */
typedef struct samples {
    float *keys;
    uint32_t *ids;      /* of primitives, numbered through the scene */
    uint32_t *surfaces; /* as in SURFACE_COLUMN, plus the instance's first id */
    uint32_t *places;   /* of hits, in the tile */
    size_t count, capacity;
} samples;

/* Makes room for count, and a vector more. Keeps the first list->count. */
bool ph_samples_reserve(samples *list, size_t count);

/* Triangles that wait, in subpixels from the tile's corner. */
typedef struct triangle_queue {
    float x[3][QUEUE_SIZE], y[3][QUEUE_SIZE], keys[3][QUEUE_SIZE];
    uint32_t ids[QUEUE_SIZE], surfaces[QUEUE_SIZE];
    uint32_t count;
} triangle_queue;

/* A fragment is the samples of one pixel that share a shading. */
typedef struct fragments {
    uint32_t *ids;
    uint32_t *spots; /* the pixel, y * TILE + x, and from bit 16 up a mask of its samples */
} fragments;

typedef struct edge_canvas edge_canvas;

typedef struct tile {
    _Alignas(64) uint32_t pixels[TILE_PIXELS]; /* finished, row after row */
    /* The samples of pixels of several fragments add up here, premultiplied. It is zero between
     * tiles. */
    float4 sums[TILE_PIXELS];
    uint32_t mixed[TILE_PIXELS + MAX_LANES];
    size_t mixed_count;
    triangle_queue small;      /* until they fill a vector */
    triangle_queue back_faces; /* until the front faces are drawn */

    const frame *frame;          /* of the pass that is being drawn */
    const phong_passes *targets; /* with their strides filled in */
    int32_t x, y;                /* of its corner in the picture */
    rect area;                   /* that is being drawn; it starts on a block */
    rect touched;                /* blocks that may hold something */
    int samples_allocated;

    samples nearest; /* the visibility buffer, of opaque faces; its keys are zero between tiles */

    fragments list, spare;
    size_t fragment_count;

    /* For cut-outs and blending, hits in front of the nearest are collected instead of kept. */
    bool collecting, out_of_memory;
    samples collected, layers;
    uint32_t *layer_counts; /* for each sample */
    float4 *transmittance;  /* for each sample of each pixel, of the layers so far */

    edge_canvas *canvas; /* while edges are drawn */
} tile;

/* area is in the picture's pixels. */
static inline void place_tile(tile *workspace, rect area) {
    workspace->x = area.x0;
    workspace->y = area.y0;
    workspace->area = (rect){0, 0, area.x1 - area.x0, area.y1 - area.y0};
    workspace->out_of_memory = false;
}

/* Whether the ground may darken some of the picture's pixels. */
static inline bool shows_ground(const view_constants *view, rect area) {
    const ground_constants *ground = &view->effects.ground;
    return ground->darkness && ground->x0 <= area.x1 && area.x0 <= ground->x1 &&
           ground->y0 <= area.y1 && area.y0 <= ground->y1;
}

/* Creates *slot if it is NULL, and makes it large enough. */
bool ph_tile_prepare(tile **slot, int samples_per_pixel);
void ph_tile_destroy(tile *workspace);

#endif
