/* Shades batches of fragments, and makes pixels of them. */
#include "cpu/simd/strip.h"
#include "kernel/pixel.h"
#include "kernel/shading.h"

KERNEL vmask is_whole(const view_constants *view, vint spots) {
    return equal_int((vint)((vuint)spots >> 16), splat_int((1 << view->samples) - 1));
}

/* The middle of each fragment's samples. origin is the tile's corner, likewise in pixels from the
 * picture's centre. */
KERNEL vvec2 fragment_centres(const view_constants *view, vvec2 origin, vint spots) {
    const vvec2 centre = {to_float(spots & (TILE - 1)) + origin.x,
                          to_float(spots >> TILE_BITS & (TILE - 1)) + origin.y};
    if (all(is_whole(view, spots)))
        return (vvec2){centre.x + view->sample_mean, centre.y + view->sample_mean};
    vint sums = splat_int(0); /* of x, of y, and of 1, in twelve bits each */
    for (int s = 0; s < MIN(view->samples, MAX_SAMPLES); s++)
        sums += ((vint)((vuint)spots << (15 - s)) >> 31) &
                splat_int(view->sample_x[s] | view->sample_y[s] << 12 | 1 << 24);
    const vfloat share = (1.0F / SUBPIXELS) / to_float(maximum_int(sums >> 24, splat_int(1)));
    return (vvec2){mad(to_float(sums & 4095), share, centre.x),
                   mad(to_float(sums >> 12 & 4095), share, centre.y)};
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

/* Inlined with constant kinds, the loop has no branch but that round the highlight. */
KERNEL void add_light_to_all(shading *states, size_t count, light_constants light,
                             phong_light_kind kind, phong_highlight highlight_kind,
                             const material_constants *material, bool shininess_varies) {
    const float reach = material->highlight_reach;
    const vfloat shininess = splat(material->shininess);
    light.kind = kind;
    for (shading *state = states; state < states + count; state++)
        add_light_with(&state->sum, &light, highlight_kind, reach, &state->at,
                       shininess_varies ? state->finish.shininess : shininess);
}

KERNEL void add_lights(const draw *what, shading_needs needs, shading *states, size_t count) {
    const lighting_constants *lighting = &what->view->lighting;
    const material_constants *material = what->material;
    for (size_t v = 0; v < count; v++)
        face_the_lights(lighting, &states[v]);
    for (size_t i = 0; i < lighting->light_count; i++) {
        const light_constants light = lighting->lights[i];
        if (light.kind != PHONG_DIRECTIONAL)
            add_light_to_all(states, count, light, light.kind, material->highlight, material,
                             needs.maps);
        else if (material->highlight == PHONG_HIGHLIGHT_PHONG)
            add_light_to_all(states, count, light, PHONG_DIRECTIONAL, PHONG_HIGHLIGHT_PHONG,
                             material, needs.maps);
        else
            add_light_to_all(states, count, light, PHONG_DIRECTIONAL, PHONG_HIGHLIGHT_BLINN,
                             material, needs.maps);
    }
}

/* Shades the first of count fragments, up to STRIP. */
KERNEL void shade_strip(tile *workspace, const draw *what, uint32_t first_id, shading_needs needs,
                        size_t first, size_t count, bool layered) {
    const view_constants *view = what->view;
    const material_constants *material = what->material;
    uint32_t *spots = workspace->list.spots + first;
    const vvec2 origin = pixel_corners(workspace, splat_int(0));
    strip some;
    shading states[STRIP_VECTORS];
    pad_strip(spots, count);
    read_strip(&some, what, needs, true, workspace->list.ids + first, count, first_id);
    const size_t vectors = some.vectors;
    for (size_t v = 0; v < vectors; v++) {
        face_point at;
        locate(what, needs, some.face_of[v], some.slots[v],
               fragment_centres(view, origin, load_int(spots + v * LANES)), &at);
        begin_shading(what, needs, &at, &states[v]);
    }
    if (awaits_lights(material, needs))
        add_lights(what, needs, states, vectors);
    for (size_t v = 0; v < vectors; v++, spots += LANES, count -= LANES) {
        const vvec4 color = finish_shading(material, needs, &states[v]);
        if (!layered)
            write_pixels(workspace, spots, encode_pixel(xyz(color), splat(1), view->gamma));
        const vmask to_sums = layered ? mask_if(true) : negate(is_whole(view, load_int(spots)));
        if (any(to_sums))
            add_to_sums(workspace, spots, mask_bits(to_sums & first_lanes((int32_t)count)), color,
                        layered);
    }
}

KERNEL void shade_strips(tile *workspace, const batch *alike, primitive_kind kind,
                         shading_needs needs, size_t begin, size_t end, bool layered) {
    draw what = alike->what;
    what.kind = kind;
    for (size_t first = begin; first < end; first += STRIP)
        shade_strip(workspace, &what, alike->placed->first_id, needs, first, end - first, layered);
}

/* The two commonest cases get code of their own. */
static void shade_batch(tile *workspace, const batch *alike, size_t begin, size_t end,
                        bool layered) {
    const shading_needs needs = needs_of(&alike->what);
    const bool common = needs.mode == PHONG_PHONG && !needs.colors && !needs.quads && !layered &&
                        !needs.shadows && !needs.occlusion && alike->what.kind == TRIANGLES;
    if (common && needs.maps)
        shade_strips(workspace, alike, TRIANGLES, (shading_needs){.maps = true}, begin, end, false);
    else if (common)
        shade_strips(workspace, alike, TRIANGLES, (shading_needs){PHONG_PHONG}, begin, end, false);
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
