/* Shades batches of fragments, and makes pixels of them. */
#include "cpu/simd/strip.h"
#include "kernel/pixel.h"
#include "kernel/shading.h"

/* The middle of each fragment's samples, in pixels from the picture's centre. */
KERNEL vvec2 fragment_centres(const tile *workspace, vint spots, vmask whole) {
    const view_constants *view = &workspace->frame->view;
    const vvec2 centre = pixel_corners(workspace, spots);
    if (all(whole))
        return (vvec2){centre.x + view->sample_mean, centre.y + view->sample_mean};
    vint sums = splat_int(0); /* of x, of y, and of 1, in twelve bits each */
    for (int s = 0; s < MIN(view->samples, MAX_SAMPLES); s++)
        sums += ((vint)((vuint)spots << (15 - s)) >> 31) &
                splat_int(view->sample_x[s] | view->sample_y[s] << 12 | 1 << 24);
    const vfloat share = (1.0F / SUBPIXELS) / to_float(maximum_int(sums >> 24, splat_int(1)));
    return (vvec2){mad(to_float(sums & 4095), share, centre.x),
                   mad(to_float(sums >> 12 & 4095), share, centre.y)};
}

KERNEL void write_pixels(tile *workspace, const uint32_t *spots, size_t count, vint pixels) {
    uint32_t values[LANES];
    store_int(values, pixels);
    const uint32_t *from = in_memory(values);
    if (count >= LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            workspace->pixels[(uint16_t)spots[lane]] = from[lane];
    else
        for (size_t lane = 0; lane < count; lane++)
            workspace->pixels[(uint16_t)spots[lane]] = from[lane];
}

KERNEL void add_to_sums(tile *workspace, const uint32_t *spots, uint32_t lanes, vvec4 color,
                        bool layered) {
    const float share = 1 / (float)workspace->frame->view.samples;
    const size_t fours = fours_in_pixel(workspace);
    float channels[4][LANES];
    memcpy(channels, &color, sizeof channels);
    for (; lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        const float4 own = {channels[0][lane], channels[1][lane], channels[2][lane],
                            channels[3][lane]};
        const float seen = layered ? pass_through(workspace, fours, spots[lane], own[3])
                                   : (float)__builtin_popcount(spots[lane] >> 16);
        workspace->sums[(uint16_t)spots[lane]] += seen * share * own;
    }
}

KERNEL vmask is_whole(const view_constants *view, vint spots) {
    return equal_int((vint)((vuint)spots >> 16), splat_int((1 << view->samples) - 1));
}

/* Shades the first of count fragments, up to STRIP. */
KERNEL void shade_strip(tile *workspace, const batch *alike, shading_needs needs, size_t first,
                        size_t count, bool layered) {
    const draw *what = &alike->what;
    const view_constants *view = what->view;
    const material_constants *material = what->material;
    const uint32_t *spots = workspace->list.spots + first;
    strip some;
    shading states[STRIP_VECTORS];
    read_strip(&some, what, needs, true, workspace->list.ids + first, count,
               alike->placed->first_id);
    for (size_t v = 0; v < some.vectors; v++) {
        const vint own = choose_int(first_lanes((int32_t)(count - v * LANES)),
                                    load_int(spots + v * LANES), splat_int((int32_t)spots[0]));
        face_point at;
        locate(what, needs, some.face_of[v], some.slots[v],
               fragment_centres(workspace, own, is_whole(view, own)), &at);
        begin_shading(what, needs, &at, &states[v]);
    }
    const bool lights_pixels = awaits_lights(material, needs);
    for (size_t v = 0; lights_pixels && v < some.vectors; v++)
        face_the_lights(&view->lighting, &states[v]);
    for (size_t i = 0; lights_pixels && i < view->lighting.light_count; i++) {
        const light_constants light = view->lighting.lights[i];
        for (shading *state = states; state < states + some.vectors; state++)
            add_light(&state->sum, &light, material, &state->at,
                      needs.maps ? state->finish.shininess : splat(material->shininess));
    }
    for (size_t v = 0; v < some.vectors; v++, spots += LANES, count -= LANES) {
        const vvec4 color = finish_shading(material, needs, &states[v]);
        const vmask active = first_lanes((int32_t)count);
        if (!layered)
            write_pixels(workspace, spots, count, encode_pixel(xyz(color), splat(1), view->gamma));
        const uint32_t to_sums =
            mask_bits(layered ? active : active & negate(is_whole(view, load_int(spots))));
        if (to_sums)
            add_to_sums(workspace, spots, to_sums, color, layered);
    }
}

/* The commonest case gets code of its own. */
static void shade_batch(tile *workspace, const batch *alike, size_t begin, size_t end,
                        bool layered) {
    const shading_needs needs = needs_of(&alike->what);
    const bool plain = needs.mode == PHONG_PHONG && !needs.colors && !needs.quads && !needs.maps &&
                       !layered && !needs.shadows && !needs.occlusion;
    for (size_t first = begin; plain && first < end; first += STRIP)
        shade_strip(workspace, alike, (shading_needs){PHONG_PHONG}, first, end - first, false);
    for (size_t first = begin; !plain && first < end; first += STRIP)
        shade_strip(workspace, alike, needs, first, end - first, layered);
}

void shade_opaque(tile *workspace, const batch *alike, size_t begin, size_t end) {
    shade_batch(workspace, alike, begin, end, false);
}

void shade_behind(tile *workspace, const batch *alike, size_t begin, size_t end) {
    shade_batch(workspace, alike, begin, end, true);
}

void resolve_mixed(tile *workspace) {
    const view_constants *view = &workspace->frame->view;
    const size_t count = workspace->mixed_count;
    store_int(workspace->mixed + count, splat_int(0));
    for (size_t first = 0; first < count; first += LANES) {
        const vvec4 sum =
            gather_records((const float *)workspace->sums, 4, workspace->mixed + first);
        const vvec2 place = pixel_centres(workspace, load_int(workspace->mixed + first));
        write_pixels(workspace, workspace->mixed + first, count - first,
                     over_backdrop(view, sum, place));
    }
    for (size_t i = 0; i < count; i++)
        workspace->sums[workspace->mixed[i]] = (float4){0};
    workspace->mixed_count = 0;
}
