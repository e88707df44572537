/* Snapped triangles on their way to the rasterisers. */
#ifndef PHONG_CPU_SIMD_QUEUE_H
#define PHONG_CPU_SIMD_QUEUE_H

#include "cpu/simd/stages.h"

KERNEL void enqueue(triangle_queue *queue, const triangles *some, vmask mask) {
    const uint32_t end = queue->count;
    UNROLLED
    for (int k = 0; k < 3; k++) {
        store_packed(queue->x[k] + end, mask, some->screen.x[k]);
        store_packed(queue->y[k] + end, mask, some->screen.y[k]);
        store_packed(queue->keys[k] + end, mask, some->screen.key[k]);
    }
    store_packed_int(queue->ids + end, mask, some->ids);
    store_packed_int(queue->surfaces + end, mask, some->surfaces);
    queue->count = end + count_lanes(mask);
}

/* Takes up to a vector off the end. Gives the lanes that it fills; the others have no size. */
KERNEL vmask dequeue(triangle_queue *queue, triangles *some) {
    const uint32_t count = MIN(queue->count, LANES), first = queue->count -= count;
    const vmask active = first_lanes((int32_t)count);
    UNROLLED
    for (int k = 0; k < 3; k++) {
        some->screen.x[k] = keep(active, load(queue->x[k] + first));
        some->screen.y[k] = keep(active, load(queue->y[k] + first));
        some->screen.key[k] = load(queue->keys[k] + first);
    }
    some->ids = load_int(queue->ids + first);
    some->surfaces = load_int(queue->surfaces + first);
    return active;
}

/* The pixels from low to high in which three coordinates may cover any sample. */
KERNEL pixel_range pixels_under(const vfloat at[3], int32_t inset, int32_t low, int32_t high) {
    return pixels_spanned(at, inset, SUBPIXELS - inset, low, high);
}

/* Twice the area, in subpixels, of a triangle with too many samples to take them one by one. */
static inline float least_large_size(int samples_per_pixel) {
    const float samples_covered = 48;
    return 2.0F * SUBPIXELS * SUBPIXELS * samples_covered / (float)samples_per_pixel;
}

/* In subpixels. size is twice the area, and limit is least_large_size. */
KERNEL vmask is_small(vfloat span, vfloat size, float limit) {
    return less(span, splat(SMALL_PIXELS * SUBPIXELS)) & less(size, splat(limit));
}

/* Small triangles must have an area. */
KERNEL void draw_by_size(tile *workspace, const triangles *some, vmask small, vmask large,
                         bool culled) {
    if (any(large)) {
        const triangles copy = *some; /* so that only this branch needs it in memory */
        draw_large(workspace, &copy, mask_bits(large), culled);
    }
    if (any(small)) {
        enqueue(&workspace->small, some, small);
        if (workspace->small.count >= LANES)
            draw_small(workspace, false);
    }
}

#endif
