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

KERNEL void note_mixed(fragment_writer *out, vmask mask, vint pixels) {
    if (!out->mixed)
        return;
    store_packed_int(out->mixed + out->mixed_count, mask, pixels);
    out->mixed_count += count_lanes(mask);
}

/* A sample of each pixel in a vector. */
typedef struct sample_lanes {
    vfloat key;
    vint id, surface;
} sample_lanes;

KERNEL sample_lanes sample_at(const samples *from, size_t place) {
    return (sample_lanes){load(from->keys + place), load_int(from->ids + place),
                          load_int(from->surfaces + place)};
}

/* A bit for each sample that may share the shading of one that leads. */
KERNEL vint group_round(const fragment_writer *out, const samples *from, size_t first,
                        sample_lanes leader, int samples_per_pixel) {
    const vfloat close = leader.key * out->close_scale + out->close_offset;
    vint group = splat_int(0);
    UNROLLED
    for (int s = 0; s < samples_per_pixel; s++) {
        const sample_lanes own = sample_at(from, first + (size_t)s * BLOCK_PIXELS);
        const vmask shares =
            equal_int(own.surface, leader.surface) & less(absolute(own.key - leader.key), close);
        group |= keep_int(shares | equal_int(own.id, leader.id), splat_int(1 << s));
    }
    return group;
}

/* The first of each pixel's samples that is left. */
KERNEL sample_lanes first_left(const samples *from, size_t first, vint left,
                               int samples_per_pixel) {
    sample_lanes found = sample_at(from, first + (size_t)(samples_per_pixel - 1) * BLOCK_PIXELS);
    UNROLLED
    for (int s = samples_per_pixel - 2; s >= 0; s--) {
        const sample_lanes own = sample_at(from, first + (size_t)s * BLOCK_PIXELS);
        const vmask is_gone = equal_int(left & splat_int(1 << s), splat_int(0));
        found = (sample_lanes){choose(is_gone, found.key, own.key),
                               choose_int(is_gone, found.id, own.id),
                               choose_int(is_gone, found.surface, own.surface)};
    }
    return found;
}

/* Each round takes a pixel's first sample that is left, and those that may share its shading. */
KERNEL void group_samples(fragment_writer *out, const samples *from, size_t first, vint pixels,
                          vint left, bool first_round, int samples_per_pixel) {
    const vint none = splat_int(0);
    for (; any(less_int(none, left)); first_round = false) {
        const sample_lanes leader = first_left(from, first, left, samples_per_pixel);
        const vint group = left & group_round(out, from, first, leader, samples_per_pixel);
        left ^= group;
        const vmask found = less_int(none, group);
        append_fragments(out, found, leader.id, pixels, group);
        if (first_round)
            note_mixed(out, found & less_int(group, splat_int((1 << samples_per_pixel) - 1)),
                       pixels);
    }
}

KERNEL void append_all(fragment_writer *out, vint ids, vint pixels, vint sample_masks) {
    store_int(out->list.ids + out->count, ids);
    store_int(out->list.spots + out->count, pixels | (vint)((vuint)sample_masks << 16));
    out->count += LANES;
}

KERNEL void take_vector(fragment_writer *out, const samples *from, size_t first, vint pixels,
                        int samples_per_pixel) {
    const vint id = load_int(from->ids + first), every = splat_int((1 << samples_per_pixel) - 1);
    vfloat furthest = load(from->keys + first), nearest = furthest;
    vint differences = splat_int(0);
    UNROLLED
    for (size_t s = 1; s < (size_t)samples_per_pixel; s++) {
        furthest = minimum(furthest, load(from->keys + first + s * BLOCK_PIXELS));
        nearest = maximum(nearest, load(from->keys + first + s * BLOCK_PIXELS));
        differences |= id ^ load_int(from->ids + first + s * BLOCK_PIXELS);
    }
    if (!all(less(splat(0), furthest))) {
        if (!any(less(splat(0), nearest)))
            return;
        vint present = splat_int(0);
        UNROLLED
        for (int s = 0; s < samples_per_pixel; s++)
            present |= keep_int(less(splat(0), load(from->keys + first + (size_t)s * BLOCK_PIXELS)),
                                splat_int(1 << s));
        if (samples_per_pixel == 1)
            append_fragments(out, less(splat(0), nearest), id, pixels, present);
        else
            group_samples(out, from, first, pixels, present, true, samples_per_pixel);
    } else if (samples_per_pixel == 1 || all(equal_int(differences, splat_int(0)))) {
        append_all(out, id, pixels, every);
    } else { /* where every sample holds something, the first round is simpler */
        const vint group = group_round(out, from, first, sample_at(from, first), samples_per_pixel);
        append_all(out, id, pixels, group);
        const vmask partial = less_int(group, every);
        if (!any(partial))
            return;
        note_mixed(out, partial, pixels);
        group_samples(out, from, first, pixels, every ^ group, false, samples_per_pixel);
    }
}

/* corner is the block's first pixel. */
KERNEL void take_block(fragment_writer *out, const samples *from, size_t first, int corner,
                       int samples_per_pixel) {
    UNROLLED
    for (int pixel = 0; pixel < BLOCK_PIXELS; pixel += LANES) {
        const vint pixels =
            y_in_block(lane_numbers() + pixel) * TILE + x_in_block(lane_numbers() + pixel) + corner;
        take_vector(out, from, first + (size_t)pixel, pixels, samples_per_pixel);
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
