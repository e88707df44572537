/* Tests the alpha of a cut-out at each sample that it would win. */
#include "cpu/simd/stages.h"
#include "kernel/surface.h"

void keep_solid_hits(tile *workspace, const draw *what, uint32_t first_id) {
    const view_constants *view = what->view;
    const samples hits = workspace->collected, nearest = workspace->nearest;
    const int sample_bits = __builtin_ctz((unsigned)view->samples);
    workspace->collected.count = 0;
    for (size_t first = 0; first < hits.count; first += LANES) {
        uint32_t primitives[LANES];
        float x[LANES], y[LANES];
        for (size_t lane = 0; lane < LANES; lane++) {
            const size_t i = MIN(first + lane, hits.count - 1);
            const int place = (int)hits.places[i], sample = place >> 4 & (view->samples - 1),
                      block = place >> (4 + sample_bits);
            const int column = workspace->x + (block & (BLOCKS_ACROSS - 1)) * BLOCK + (place & 3);
            const int row = workspace->y + (block >> 4) * BLOCK + (place >> 2 & 3);
            primitives[lane] = hits.ids[i] - first_id;
            x[lane] = (float)(column * SUBPIXELS + view->sample_x[sample] -
                              view->width * (SUBPIXELS / 2));
            y[lane] =
                (float)(row * SUBPIXELS + view->sample_y[sample] - view->height * (SUBPIXELS / 2));
        }
        const vmask solid =
            is_solid(what, primitives, load(x) * (1.0F / SUBPIXELS), load(y) * (1.0F / SUBPIXELS));
        for (uint32_t lanes = mask_bits(solid & first_lanes((int32_t)(hits.count - first))); lanes;
             lanes &= lanes - 1) {
            const size_t i = first + (size_t)__builtin_ctz(lanes);
            if (hit_wins(&hits, i, &nearest))
                copy_sample(&hits, i, &nearest, hits.places[i]);
        }
    }
}
