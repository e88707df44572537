/* Shades batches of fragments, and makes pixels of them. */
#include "cpu/simd/strip.h"
#include "kernel/pixel.h"
#include "kernel/shading.h"

KERNEL vmask is_whole(vint spots, int samples_per_pixel) {
    return equal_int((vint)((vuint)spots >> 16), splat_int((1 << samples_per_pixel) - 1));
}

/* The middle of each fragment's samples, in pixels from its pixel's corner. */
KERNEL vvec2 middles_of(const vint codes[MAX_SAMPLES], vint spots, int samples_per_pixel) {
    vint sums = splat_int(0);
    UNROLLED
    for (int s = 0; s < samples_per_pixel; s++) {
        const vint bit = splat_int((int32_t)(0x10000U << s));
        sums += keep_int(equal_int(spots & bit, bit), codes[s]);
    }
    const vfloat share = 0x1p16F / to_float(sums & 0x1f000000);
    return (vvec2){to_float(sums & 0xfff) * share, to_float(sums & 0xfff000) * 0x1p-12F * share};
}

KERNEL void find_rays_of(const tile *workspace, const uint32_t *spots, size_t vectors,
                         vvec2 *restrict rays, int samples_per_pixel) {
    const view_constants *view = &workspace->frame->view;
    const vvec2 origin = pixel_corners(workspace, splat_int(0));
    vint codes[MAX_SAMPLES]; /* x, y and 1, in twelve bits each */
    UNROLLED
    for (int s = 0; s < samples_per_pixel; s++)
        codes[s] = splat_int(view->sample_x[s] | view->sample_y[s] << 12 | 1 << 24);
    for (size_t v = 0; v < vectors; v++) {
        const vint own = load_int(spots + v * LANES);
        const vvec2 middle = samples_per_pixel == 1 ? (vvec2){splat(0.5F), splat(0.5F)}
                                                    : middles_of(codes, own, samples_per_pixel);
        const vfloat x = to_float(own & (TILE - 1)), rows = to_float(own & (TILE - 1) * TILE);
        rays[v] = ray_through(view, (vvec2){x + (origin.x + middle.x),
                                            mad(rows, splat(1.0F / TILE), origin.y + middle.y)});
    }
}

/* Through the middle of each fragment's samples. */
KERNEL_CALL void find_rays(const tile *workspace, const uint32_t *spots, size_t vectors,
                           vvec2 *rays) {
    WITH_SAMPLES(workspace, find_rays_of, workspace, spots, vectors, rays);
}

/* Every lane's, so a list is padded first. */
KERNEL void write_pixels(tile *workspace, const uint32_t *spots, vint pixels) {
    uint32_t values[LANES];
    store_int(values, pixels);
    const uint32_t *from = in_memory(values);
    UNROLLED
    for (size_t lane = 0; lane < LANES; lane++)
        workspace->pixels[(uint16_t)spots[lane]] = from[lane];
}

KERNEL void add_to_sums(tile *workspace, const uint32_t *spots, uint32_t lanes, const vvec4 *color,
                        bool layered) {
    const float share = 1 / (float)workspace->frame->view.samples;
    const size_t fours = fours_in_pixel(workspace);
    const float(*channels)[LANES] = (const float(*)[LANES])color;
    for (; lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        const float4 own = {channels[0][lane], channels[1][lane], channels[2][lane],
                            channels[3][lane]};
        const float seen = layered ? pass_through(workspace, fours, spots[lane], own[3])
                                   : (float)__builtin_popcount(spots[lane] >> 16);
        workspace->sums[(uint16_t)spots[lane]] += seen * share * own;
    }
}

/* Adds to the sums those of count fragments that are not whole pixels, or all if they are layers.
 */
KERNEL_CALL void add_parts(tile *workspace, const uint32_t *spots, const vvec4 *colors,
                           size_t count, bool layered) {
    const int samples_per_pixel = workspace->frame->view.samples;
    for (size_t first = 0; first < count; first += LANES, colors++) {
        const vmask parts =
            layered ? mask_if(true) : negate(is_whole(load_int(spots + first), samples_per_pixel));
        add_to_sums(workspace, spots + first,
                    mask_bits(parts & first_lanes((int32_t)(count - first))), colors, layered);
    }
}

KERNEL void write_colors_with(tile *workspace, const uint32_t *spots, const vvec4 *colors,
                              size_t vectors, float gamma) {
    for (size_t v = 0; v < vectors; v++)
        write_pixels(workspace, spots + v * LANES, encode_pixel(xyz(colors[v]), splat(1), gamma));
}

KERNEL_CALL void write_colors(tile *workspace, const uint32_t *spots, const vvec4 *colors,
                              size_t vectors) {
    const float gamma = workspace->frame->view.gamma;
    if (gamma == PHONG_GAMMA_SRGB)
        write_colors_with(workspace, spots, colors, vectors, PHONG_GAMMA_SRGB);
    else
        write_colors_with(workspace, spots, colors, vectors, gamma);
}

/* Inlined with constant kinds, the loop has no branch but that round the highlight. */
KERNEL void add_light_to_all(shading *states, size_t count, light_constants light,
                             phong_light_kind kind, highlight_constants gloss,
                             phong_highlight highlight_kind, bool shininess_varies) {
    light.kind = kind;
    gloss.kind = highlight_kind;
    for (shading *state = states; state < states + count; state++)
        add_light(&state->sum, &light, &gloss, &state->at,
                  shininess_varies ? state->finish.shininess : splat(gloss.shininess));
}

KERNEL void add_lights(const draw *what, shading_needs needs, const vvec2 *sights, shading *states,
                       size_t count) {
    const lighting_constants *lighting = &what->view->lighting;
    const highlight_constants gloss = what->material->gloss;
    for (size_t v = 0; v < count; v++)
        face_the_lights(what, needs, sights[v], &states[v]);
    for (size_t i = 0; !what->material->unlit && i < lighting->light_count; i++) {
        const light_constants light = lighting->lights[i];
        if (light.kind != PHONG_DIRECTIONAL)
            add_light_to_all(states, count, light, light.kind, gloss, gloss.kind, needs.maps);
        else if (gloss.kind == PHONG_HIGHLIGHT_PHONG)
            add_light_to_all(states, count, light, PHONG_DIRECTIONAL, gloss, PHONG_HIGHLIGHT_PHONG,
                             needs.maps);
        else
            add_light_to_all(states, count, light, PHONG_DIRECTIONAL, gloss, PHONG_HIGHLIGHT_BLINN,
                             needs.maps);
    }
}

/* Shades the first of count fragments, up to STRIP. */
KERNEL void shade_strip(tile *workspace, const batch *alike, const draw *what, shading_needs needs,
                        size_t first, size_t count, bool layered) {
    uint32_t *spots = workspace->list.spots + first;
    strip some;
    vvec2 rays[STRIP_VECTORS];
    shading states[STRIP_VECTORS];
    vvec4 colors[STRIP_VECTORS];
    pad_strip(spots, count);
    read_strip(&some, what, needs, true, workspace->list.ids + first, count,
               alike->placed->first_id);
    const size_t vectors = some.vectors;
    find_rays(workspace, spots, vectors, rays);
    for (size_t v = 0; v < vectors; v++) {
        face_point at;
        locate(what, needs, some.face_of[v], some.slots[v], rays[v], &at);
        begin_shading(what, needs, &at, &states[v]);
        if (what->kind != TRIANGLES)
            rays[v] = at.sight;
    }
    if (awaits_lights(needs))
        add_lights(what, needs, rays, states, vectors);
    const material_constants material = *what->material;
    for (size_t v = 0; v < vectors; v++)
        colors[v] = finish_shading(&material, needs, &states[v]);
    if (!layered)
        write_colors(workspace, spots, colors, vectors);
    if (layered || what->view->samples > 1)
        add_parts(workspace, spots, colors, MIN(count, STRIP), layered);
}

KERNEL void shade_strips(tile *workspace, const batch *alike, primitive_kind kind,
                         shading_needs needs, size_t begin, size_t end, bool layered) {
    /* The compiler knows that nothing changes a copy, so it need spread its numbers only once. */
    const instance_constants placed = *alike->what.instance;
    const draw what = {alike->what.view, &placed, alike->what.material, alike->what.geometry, kind};
    for (size_t first = begin; first < end; first += STRIP)
        shade_strip(workspace, alike, &what, needs, first, end - first, layered);
}

KERNEL_CALL void shade_plain(tile *workspace, const batch *alike, size_t begin, size_t end,
                             bool layered) {
    shade_strips(workspace, alike, TRIANGLES, (shading_needs){PHONG_PHONG}, begin, end, layered);
}

KERNEL_CALL void shade_mapped(tile *workspace, const batch *alike, size_t begin, size_t end,
                              bool layered) {
    shade_strips(workspace, alike, TRIANGLES, (shading_needs){.maps = true}, begin, end, layered);
}

/* The two commonest cases get code of their own. */
static void shade_batch(tile *workspace, const batch *alike, size_t begin, size_t end,
                        bool layered) {
    const shading_needs needs = needs_of(&alike->what);
    const bool common = needs.mode == PHONG_PHONG && !needs.colors && !needs.quads &&
                        !needs.blended && !needs.shadows && !needs.occlusion &&
                        alike->what.kind == TRIANGLES;
    if (common && !needs.maps)
        shade_plain(workspace, alike, begin, end, layered);
    else if (common)
        shade_mapped(workspace, alike, begin, end, layered);
    else
        shade_strips(workspace, alike, alike->what.kind, needs, begin, end, layered);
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
    if (count == 0)
        return;
    store_int(workspace->mixed + count, splat_int((int32_t)workspace->mixed[count - 1]));
    for (size_t first = 0; first < count; first += LANES) {
        const vvec4 sum =
            gather_records((const float *)workspace->sums, 4, workspace->mixed + first);
        const vvec2 place = pixel_centres(workspace, load_int(workspace->mixed + first));
        write_pixels(workspace, workspace->mixed + first, over_backdrop(view, sum, place));
    }
    for (size_t i = 0; i < count; i++)
        workspace->sums[workspace->mixed[i]] = (float4){0};
    workspace->mixed_count = 0;
}
