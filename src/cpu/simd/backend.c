/* Draws a tile: visibility first, and then each fragment is shaded once. */
#include "cpu/simd/stages.h"

static void mix_every_pixel(tile *workspace) {
    for (int pixel = 0; pixel < TILE_PIXELS; pixel += LANES)
        store_int(workspace->mixed + pixel, lane_numbers() + pixel);
    workspace->mixed_count = TILE_PIXELS;
}

static void copy_out(const tile *workspace, uint8_t *corner, size_t stride) {
    const size_t width = (size_t)workspace->area.x1 + 1;
    for (size_t y = 0; y <= (size_t)workspace->area.y1; y++) {
        const uint32_t *from = workspace->pixels + y * TILE;
        if (width == TILE)
            for (size_t x = 0; x < TILE; x += LANES)
                store_int(corner + y * stride + x * sizeof *from, load_int(from + x));
        else
            memcpy(corner + y * stride, from, width * sizeof *from);
    }
}

static bool draw_tile(tile *workspace, const tile_row *row, uint8_t *corner, size_t stride) {
    const view_constants *view = &workspace->frame->view;
    workspace->touched = (rect){BLOCKS_ACROSS, BLOCKS_ACROSS, -1, -1};
    draw_clusters(workspace, row, 0, row->opaque_count, SIZE_MAX);
    const bool layered = row->opaque_count < row->count && blend_layers(workspace, row);
    const rect blocks = workspace->touched;
    const int first = (blocks.y0 * BLOCKS_ACROSS + blocks.x0) * view->samples * BLOCK_PIXELS;
    add_fragments(workspace, &workspace->nearest, (size_t)first, blocks, !layered);
    if (layered)
        mix_every_pixel(workspace);
    else if (workspace->fragment_count == 0)
        return false;
    for (int pixel = 0; pixel < TILE_PIXELS; pixel += LANES)
        store_int(workspace->pixels + pixel, splat_int((int32_t)view->background_pixel));
    shade_fragments(workspace, layered);
    resolve_mixed(workspace);
    copy_out(workspace, corner, stride);
    return true;
}

const backend this_backend = {NAME_OF(ISA), cull_clusters, draw_tile, light_points, locate_on_quad};
