/* Draws the depth maps of a view's effects on the CPU, and keeps them for the next view. */
#ifndef PHONG_CPU_MAPS_H
#define PHONG_CPU_MAPS_H

#include "cpu/bins.h"

typedef struct kept_map {
    map_plan drawn; /* zero if it holds nothing */
    float *texels;
    size_t capacity;
} kept_map;

/* Start it at zero. */
typedef struct kept_maps {
    kept_map *items; /* in the order of the plans */
    size_t count;
} kept_maps;

/* What drawing borrows from the renderer. tiles has a slot for each of the pool's threads. */
typedef struct map_tools {
    const backend *code;
    bins *sorted;
    pool *workers;
    tile **tiles;
} map_tools;

/* Points the colour frame's effects at their maps. False when memory runs out. */
bool ph_draw_maps(kept_maps *kept, frame_set *views, const map_tools *tools);
void ph_maps_free(kept_maps *kept);

#endif
