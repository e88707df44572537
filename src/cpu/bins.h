/* The clusters that may be seen in each row of tiles. */
#ifndef PHONG_CPU_BINS_H
#define PHONG_CPU_BINS_H

#include "base/memory.h"
#include "cpu/isa.h"

enum { MAX_TILE_ROWS = PHONG_MAX_SIZE / TILE };

typedef struct row_bin {
    tile_row clusters;
    int first_column, last_column; /* that any of them touches */
} row_bin;

/* Start it at zero. Its arrays serve frame after frame. */
typedef struct bins {
    row_bin rows[MAX_TILE_ROWS];
    visible_cluster *visible; /* each range of the scene's clusters fills the start of its share */
    uint32_t *range_counts;
    uint32_t *order;
    row_entry *entries;
    size_t visible_capacity, range_capacity, order_capacity, entry_capacity;
} bins;

static inline int tiles_across(int pixels) { return (pixels + TILE - 1) / TILE; }

static inline rect pixels_of(const view_constants *view, int row, int first_column,
                             int last_column) {
    return (rect){first_column * TILE, row * TILE, MIN((last_column + 1) * TILE, view->width) - 1,
                  MIN((row + 1) * TILE, view->height) - 1};
}

/* False when memory runs out. */
bool ph_bins_fill(bins *sorted, const backend *code, const frame *view, pool *workers);
void ph_bins_free(bins *sorted);

#endif
