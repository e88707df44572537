/* Makes pixels of shaded fragments. */
#include "cpu/simd/stages.h"
#include "kernel/pixel.h"

/* Every lane's, so a list is padded first. */
KERNEL void write_pixels(tile *workspace, const uint32_t *spots, vint pixels) {
    uint32_t values[LANES];
    store_int(values, pixels);
    const uint32_t *from = in_memory(values);
    UNROLLED
    for (size_t lane = 0; lane < LANES; lane++)
        workspace->pixels[(uint16_t)spots[lane]] = from[lane];
}

KERNEL void write_with_gamma(tile *workspace, const uint32_t *spots, const vvec4 *colors,
                             size_t count, float gamma) {
    for (size_t first = 0; first < count; first += LANES, colors++)
        write_pixels(workspace, spots + first, encode_pixel(xyz(*colors), splat(1), gamma));
}

/* The channels of each lane, side by side. The lane's are at record_of(lane). */
typedef union color_records {
    vvec4 vectors;
    float4 records[LANES];
} color_records;

KERNEL size_t record_of(size_t lane) { return lane % 4 * (LANES / 4) + lane / 4; }

KERNEL color_records as_records(const vvec4 *color) {
    const float *fours[LANES];
    UNROLLED
    for (size_t i = 0; i < LANES; i++)
        fours[i] = (const float *)color + i % 4 * LANES + i / 4 * 4;
    return (color_records){load_records(fours)};
}

/* Of those in the bits of lanes. */
KERNEL void add_to_sums(tile *workspace, const uint32_t *spots, uint32_t lanes, const vvec4 *color,
                        bool layered) {
    const size_t fours = fours_in_pixel(workspace);
    const color_records all = as_records(color);
    for (; lanes; lanes &= lanes - 1) {
        const size_t lane = (size_t)__builtin_ctz(lanes);
        const float4 own = all.records[record_of(lane)];
        const float seen = layered ? pass_through(workspace, fours, spots[lane], own[3])
                                   : (float)__builtin_popcount(spots[lane] >> 16);
        workspace->sums[(uint16_t)spots[lane]] += seen * own;
    }
}

void put_opaque(tile *workspace, const uint32_t *spots, const vvec4 *colors, size_t count) {
    const view_constants *view = &workspace->frame->view;
    if (view->gamma == PHONG_GAMMA_SRGB)
        write_with_gamma(workspace, spots, colors, count, PHONG_GAMMA_SRGB);
    else
        write_with_gamma(workspace, spots, colors, count, view->gamma);
    const vint every_sample = splat_int((1 << view->samples) - 1);
    for (size_t first = 0; view->samples > 1 && first < count; first += LANES, colors++) {
        const vmask partial = less_int((vint)((vuint)load_int(spots + first) >> 16), every_sample) &
                              first_lanes((int32_t)(count - first));
        add_to_sums(workspace, spots + first, mask_bits(partial), colors, false);
    }
}

void put_behind(tile *workspace, const uint32_t *spots, const vvec4 *colors, size_t count) {
    for (size_t first = 0; first < count; first += LANES, colors++)
        add_to_sums(workspace, spots + first, mask_bits(first_lanes((int32_t)(count - first))),
                    colors, true);
}

void resolve_mixed(tile *workspace) {
    const view_constants *view = &workspace->frame->view;
    const size_t count = workspace->mixed_count;
    const float share = 1 / (float)view->samples;
    if (count == 0)
        return;
    store_int(workspace->mixed + count, splat_int((int32_t)workspace->mixed[count - 1]));
    for (size_t first = 0; first < count; first += LANES) {
        const vvec4 sum =
            gather_records((const float *)workspace->sums, 4, workspace->mixed + first);
        const vvec2 place = pixel_centres(workspace, load_int(workspace->mixed + first));
        write_pixels(
            workspace, workspace->mixed + first,
            over_backdrop(view, with_w(scale(xyz(sum), splat(share)), sum.w * share), place));
    }
    for (size_t i = 0; i < count; i++)
        workspace->sums[workspace->mixed[i]] = (float4){0};
    workspace->mixed_count = 0;
}
