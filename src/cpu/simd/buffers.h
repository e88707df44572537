/* Reading and writing a tile's buffers: its samples, its hits and what shows through its layers. */
#ifndef PHONG_CPU_SIMD_BUFFERS_H
#define PHONG_CPU_SIMD_BUFFERS_H

#include "cpu/tile.h"
#include "kernel/maths.h"

/* A block's pixels wind to and fro, which makes longer runs of one primitive. These take the low
 * bits. */
KERNEL vint y_in_block(vint place) { return place >> 2 & 3; }
KERNEL vint x_in_block(vint place) { return (place ^ -(place >> 2 & 1)) & 3; }
KERNEL vint place_in_block(vint x, vint y) { return (y & 3) * BLOCK + ((x ^ -(y & 1)) & 3); }

/* In a visibility buffer of one sample. */
KERNEL vint place_in_tile(vint x, vint y) {
    return ((y >> 2) * BLOCKS_ACROSS + (x >> 2)) * BLOCK_PIXELS + place_in_block(x, y);
}

/* Of fragments' pixels, in pixels from the picture's centre. */
KERNEL vvec2 pixel_corners(const tile *workspace, vint spots) {
    const view_constants *view = &workspace->frame->view;
    return (vvec2){to_float((spots & (TILE - 1)) + workspace->x) - 0.5F * (float)view->width,
                   to_float((spots >> TILE_BITS & (TILE - 1)) + workspace->y) -
                       0.5F * (float)view->height};
}

KERNEL vvec2 pixel_centres(const tile *workspace, vint spots) {
    const vvec2 corner = pixel_corners(workspace, spots);
    return (vvec2){corner.x + 0.5F, corner.y + 0.5F};
}

/* A pixel's transmittances come in fours. */
KERNEL size_t fours_in_pixel(const tile *workspace) {
    return ((size_t)workspace->frame->view.samples + 3) / 4;
}

/* How many samples' worth of a fragment shows through the layers so far. Its alpha then dims the
 * rest. */
KERNEL float pass_through(const tile *workspace, size_t fours, uint32_t spot, float alpha) {
    float4 *through = workspace->transmittance + (uint16_t)spot * fours, sum = {0};
    for (size_t i = 0; i < fours; i++) {
        const int4 covered = ((int32_t)(spot >> (16 + 4 * i)) & (int4){1, 2, 4, 8}) != 0;
        const float4 seen = (float4)((int4)through[i] & covered);
        through[i] -= seen * alpha;
        sum += seen;
    }
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

/* The place of a block's. */
KERNEL size_t first_sample(int x, int y, int samples_per_pixel) {
    return (size_t)(y * BLOCKS_ACROSS + x) * (size_t)samples_per_pixel * BLOCK_PIXELS;
}

KERNEL float *keys_of_block(const tile *workspace, int x, int y, int samples_per_pixel) {
    return workspace->nearest.keys + first_sample(x, y, samples_per_pixel);
}

/* The least of a block's keys is in one of the lanes. */
KERNEL vfloat furthest_in_block(const tile *workspace, int x, int y, int samples_per_pixel) {
    const float *keys = keys_of_block(workspace, x, y, samples_per_pixel);
    vfloat furthest = load(keys);
    UNROLLED
    for (int i = LANES; i < samples_per_pixel * BLOCK_PIXELS; i += LANES)
        furthest = minimum(furthest, load(keys + i));
    return furthest;
}

typedef struct sample_hit {
    float key;
    uint32_t id, surface;
} sample_hit;

KERNEL sample_hit hit_at(const samples *list, size_t index) {
    return (sample_hit){list->keys[index], list->ids[index], list->surfaces[index]};
}

KERNEL void put_hit(const samples *list, size_t index, sample_hit hit) {
    list->keys[index] = hit.key;
    list->ids[index] = hit.id;
    list->surfaces[index] = hit.surface;
}

/* As margin_of_win decides. */
KERNEL bool hit_wins(sample_hit hit, const samples *nearest, size_t place) {
    const float held = nearest->keys[place];
    return hit.key > held || (hit.key == held && hit.id < nearest->ids[place]);
}

/* Appends the masked lanes to a list that has room. */
KERNEL void append_hits(samples *list, vmask mask, vint places, vfloat keys, vint ids,
                        vint surfaces) {
    const samples to = *list;
    store_packed_int(to.places + to.count, mask, places);
    store_packed(to.keys + to.count, mask, keys);
    store_packed_int(to.ids + to.count, mask, ids);
    store_packed_int(to.surfaces + to.count, mask, surfaces);
    list->count = to.count + count_lanes(mask);
}

/* Makes room for more hits in the tile's collected list. */
static inline bool reserve_collected(tile *workspace, size_t more) {
    if (!ph_samples_reserve(&workspace->collected, workspace->collected.count + more))
        workspace->out_of_memory = true;
    return !workspace->out_of_memory;
}

#endif
