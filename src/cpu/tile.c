#include "cpu/tile.h"

#include "base/memory.h"

#include <string.h>

bool ph_samples_reserve(samples *list, size_t count) {
    if (count <= list->capacity)
        return true;
    const size_t capacity = MAX(count, 2 * list->capacity);
    /* An odd number of cache lines, so that the arrays do not compete for one set of the cache. */
    const size_t stride = ((capacity / MAX_LANES + 2) | 1) * MAX_LANES;
    uint32_t *block = ph_alloc_aligned(stride, 4 * sizeof *block);
    if (!block)
        return false;
    const void *old[4] = {list->keys, list->ids, list->surfaces, list->places};
    for (size_t i = 0; list->count > 0 && i < 4; i++)
        memcpy(block + i * stride, old[i], list->count * sizeof *block);
    free(list->keys);
    *list = (samples){(float *)block,     block + stride, block + 2 * stride,
                      block + 3 * stride, list->count,    capacity};
    return true;
}

void ph_tile_destroy(tile *workspace) {
    if (!workspace)
        return;
    free(workspace->nearest.keys);

    free(workspace->collected.keys);
    free(workspace->layers.keys);
    free(workspace->list.ids);
    free(workspace);
}

static tile *create_tile(int samples_per_pixel) {
    tile *fresh = ph_alloc_aligned(1, sizeof *fresh);
    if (!fresh)
        return NULL;
    memset(fresh, 0, sizeof *fresh);
    const size_t count = (size_t)samples_per_pixel * TILE_PIXELS, stride = count + MAX_LANES;
    uint32_t *block = fresh->list.ids =
        ph_alloc_aligned(5 * stride + MAX(count, 4 * (size_t)TILE_PIXELS), sizeof *block);
    if (!block || !ph_samples_reserve(&fresh->nearest, count)) {
        ph_tile_destroy(fresh);
        return NULL;
    }
    fresh->samples_allocated = samples_per_pixel;
    fresh->list.spots = block + stride;
    fresh->spare = (fragments){block + 2 * stride, block + 3 * stride};
    fresh->layer_counts = block + 4 * stride;
    fresh->transmittance = (float4 *)(void *)(block + 5 * stride);
    memset(fresh->nearest.keys, 0, count * sizeof(float));
    memset(fresh->nearest.ids, 0, count * sizeof(uint32_t));
    memset(fresh->nearest.surfaces, 0, count * sizeof(uint32_t));
    return fresh;
}

bool ph_tile_prepare(tile **slot, int samples_per_pixel) {
    if (*slot && (*slot)->samples_allocated >= samples_per_pixel)
        return true;
    ph_tile_destroy(*slot);
    *slot = create_tile(samples_per_pixel);
    return *slot != NULL;
}
