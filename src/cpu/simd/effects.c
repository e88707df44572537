/* The parts of shadows, occlusion and the ground that take whole rows of pixels or texels. */
#include "cpu/simd/stages.h"
#include "kernel/ground.h"
#include "kernel/occlusion.h"

void copy_keys(const tile *workspace, float *map) {
    const size_t stride = (size_t)workspace->frame->view.width;
    const size_t width = (size_t)workspace->area.x1 + 1;
    for (int y = 0; y <= workspace->area.y1; y++) {
        const float *from = workspace->nearest.keys + (ptrdiff_t)(y / BLOCK) * BLOCK * TILE +
                            (ptrdiff_t)(y % BLOCK) * BLOCK;
        float *to = map + (size_t)(workspace->y + y) * stride + workspace->x, narrow[TILE];
        float *row = width == TILE ? to : narrow;
        for (size_t x = 0; x < TILE; x += BLOCK, from += BLOCK_PIXELS) {
            float4 four;
            memcpy(&four, from, sizeof four);
            if (y % 2)
                four = (float4){four[3], four[2], four[1], four[0]};
            memcpy(row + x, &four, sizeof four);
        }
        if (width < TILE)
            memcpy(to, narrow, width * sizeof *to);
    }
}

void find_occlusion(const horizon_search *search, const float *found, int row, float *result) {
    const int width = search->map.width - 2 * search->margin;
    for (int x = 0; x < width; x += LANES)
        store(result + (ptrdiff_t)row * width + x,
              found ? smooth_occlusion(search, found, x, row) : search_horizons(search, x, row));
}

void fill_background(tile *workspace) {
    const view_constants *view = &workspace->frame->view;
    const bool shadowed = shows_ground(
        view, (rect){workspace->x, workspace->y, workspace->x + TILE - 1, workspace->y + TILE - 1});
    for (int pixel = 0; !shadowed && pixel < TILE_PIXELS; pixel += LANES)
        store_int(workspace->pixels + pixel, splat_int((int32_t)view->background_pixel));
    for (int pixel = 0; shadowed && pixel < TILE_PIXELS; pixel += LANES)
        store_int(workspace->pixels + pixel,
                  ground_pixel(view, pixel_centres(workspace, lane_numbers() + pixel)));
}
