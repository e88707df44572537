/* Groups the samples of each pixel into fragments, each of which is shaded once. */
#include "cpu/simd/stages.h"

typedef struct fragment_writer {
    fragments list;
    uint32_t *mixed;
    size_t count, mixed_count;
    float close_scale, close_offset;
} fragment_writer;

KERNEL void append_fragments(fragment_writer *out, vmask mask, vint ids, vint pixels,
                             vint sample_masks) {
    store_packed_int(out->list.ids + out->count, mask, ids);
    store_packed_int(out->list.spots + out->count, mask,
                     pixels | (vint)((vuint)sample_masks << 16));
    out->count += count_lanes(mask);
}

/* Each round takes a pixel's first sample that is left, and those that may share its shading. */
KERNEL void group_samples(fragment_writer *out, const samples *from, size_t first, vint pixels,
                          int samples_per_pixel) {
    const float *keys = from->keys + first;
    const uint32_t *ids = from->ids + first, *surfaces = from->surfaces + first;
    const vint none = splat_int(0);
    vint left = none;
    UNROLLED
    for (int s = 0; s < samples_per_pixel; s++)
        left |=
            keep_int(less(splat(0), load(keys + (ptrdiff_t)s * BLOCK_PIXELS)), splat_int(1 << s));
    for (bool first_round = true; any(less_int(none, left)); first_round = false) {
        vint id = none, surface = none, group = none;
        vfloat key = splat(0);
        UNROLLED
        for (ptrdiff_t s = samples_per_pixel - 1; s >= 0; s--) {
            const vmask is_left = less_int(none, left & splat_int(1 << s));
            id = choose_int(is_left, load_int(ids + s * BLOCK_PIXELS), id);
            surface = choose_int(is_left, load_int(surfaces + s * BLOCK_PIXELS), surface);
            key = choose(is_left, load(keys + s * BLOCK_PIXELS), key);
        }
        const vfloat close = key * out->close_scale + out->close_offset;
        UNROLLED
        for (ptrdiff_t s = 0; s < samples_per_pixel; s++) {
            const vmask shares = equal_int(load_int(surfaces + s * BLOCK_PIXELS), surface) &
                                 less(absolute(load(keys + s * BLOCK_PIXELS) - key), close);
            group |= keep_int(shares | equal_int(load_int(ids + s * BLOCK_PIXELS), id),
                              splat_int(1 << s));
        }
        group &= left;
        left ^= group;
        const vmask found = less_int(none, group);
        append_fragments(out, found, id, pixels, group);
        if (first_round && out->mixed) {
            const vmask partial = found & less_int(group, splat_int((1 << samples_per_pixel) - 1));
            store_packed_int(out->mixed + out->mixed_count, partial, pixels);
            out->mixed_count += count_lanes(partial);
        }
    }
}

/* Whether one primitive has every sample of each pixel. */
KERNEL bool all_whole(const samples *from, size_t first, int samples_per_pixel) {
    vfloat furthest = load(from->keys + first);
    vint differences = splat_int(0);
    UNROLLED
    for (size_t s = 1; s < (size_t)samples_per_pixel; s++) {
        furthest = minimum(furthest, load(from->keys + first + s * BLOCK_PIXELS));
        differences |= load_int(from->ids + first) ^ load_int(from->ids + first + s * BLOCK_PIXELS);
    }
    return all(less(splat(0), furthest) & equal_int(differences, splat_int(0)));
}

/* corner is the block's first pixel. */
KERNEL void take_block(fragment_writer *out, const samples *from, size_t first, int corner,
                       int samples_per_pixel) {
    UNROLLED
    for (int pixel = 0; pixel < BLOCK_PIXELS; pixel += LANES) {
        const vint pixels =
            y_in_block(lane_numbers() + pixel) * TILE + x_in_block(lane_numbers() + pixel) + corner;
        const size_t place = first + (size_t)pixel;
        if (all_whole(from, place, samples_per_pixel)) {
            store_int(out->list.ids + out->count, load_int(from->ids + place));
            store_int(out->list.spots + out->count,
                      pixels | (int32_t)(((1U << samples_per_pixel) - 1) << 16));
            out->count += LANES;
        } else if (samples_per_pixel == 1)
            append_fragments(out, less(splat(0), load(from->keys + place)),
                             load_int(from->ids + place), pixels, splat_int(1));
        else
            group_samples(out, from, place, pixels, samples_per_pixel);
    }
}

KERNEL void take_blocks(tile *workspace, samples from, size_t first, rect blocks, bool list_mixed,
                        int samples_per_pixel) {
    const view_constants *view = &workspace->frame->view;
    fragment_writer out = {workspace->list,           list_mixed ? workspace->mixed : NULL,
                           workspace->fragment_count, workspace->mixed_count,
                           view->close_scale,         view->close_offset};
    for (int y = blocks.y0; y <= blocks.y1; y++)
        for (int x = blocks.x0; x <= blocks.x1; x++) {
            const int offset = ((y - blocks.y0) * BLOCKS_ACROSS + x - blocks.x0) *
                               samples_per_pixel * BLOCK_PIXELS;
            take_block(&out, &from, first + (size_t)offset, (y * TILE + x) * BLOCK,
                       samples_per_pixel);
        }
    workspace->fragment_count = out.count;
    workspace->mixed_count = out.mixed_count;
}

void add_fragments(tile *workspace, const samples *from, size_t first, rect blocks,
                   bool list_mixed) {
    WITH_SAMPLES(workspace, take_blocks, workspace, *from, first, blocks, list_mixed);
}
