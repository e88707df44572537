/* What the edges of one tile are drawn on. */
#ifndef PHONG_CPU_SIMD_CANVAS_H
#define PHONG_CPU_SIMD_CANVAS_H

#include "cpu/simd/stages.h"
#include "kernel/edges.h"

/* The arrays are in the order of the visibility buffer. */
struct edge_canvas {
    _Alignas(64) float keys[TILE_PIXELS]; /* less the slack */
    float slope_x[TILE_PIXELS], slope_y[TILE_PIXELS], cover[TILE_PIXELS];
    float floors[TILE_BLOCKS]; /* no edge with a lower key shows in the block */
    bool inked[TILE_BLOCKS];
};

/* Clears the tile's canvas, and notes what each pixel's centre shows. */
void prepare_canvas(tile *workspace, const tile_row *row) PER_ISA(prepare_canvas);
/* Lays its cover over the colour picture. */
void ink_canvas(const tile *workspace) PER_ISA(ink_canvas);

#endif
