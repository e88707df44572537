/* The depth maps of shadows, occlusion and the ground. */
#ifndef PHONG_CUDA_KERNELS_MAPS_H
#define PHONG_CUDA_KERNELS_MAPS_H

#include "cuda/kernels/patch.h"
#include "kernel/occlusion.h"

KERNEL void run_write_keys(const launch *job, thread self) {
    for (pixel_walk at = start_walk(job, self); at.y < at.end; at.y += PATCH_STEP) {
        const view_constants *size = &at.view->constants;
        const hit seen = take_hit(job, &at);
        if (at.x < size->width && at.y < size->height)
            at.view->keys[at.y * size->width + at.x] = key_of(seen);
    }
}

/* What the search finds lies halfway between the result and the keys. */
KERNEL void find_occlusion(const launch *job, thread self, bool smooths) {
    for (pixel_walk at = start_walk(job, self); at.y < at.end; at.y += PATCH_STEP) {
        const horizon_search *search = at.view->search;
        float *result = at.view->occlusion, *found = result + (at.view->keys - result) / 2;
        const int width = search->map.width - 2 * search->margin;
        if (at.x >= width || at.y >= search->map.height - 2 * search->margin)
            return;
        if (smooths)
            result[at.y * width + at.x] = smooth_occlusion(search, found, at.x, at.y);
        else
            found[at.y * width + at.x] = search_horizons(search, at.x, at.y);
    }
}

KERNEL void run_search_horizons(const launch *job, thread self) {
    find_occlusion(job, self, false);
}
KERNEL void run_smooth_occlusion(const launch *job, thread self) {
    find_occlusion(job, self, true);
}

#endif
