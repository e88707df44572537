/* Shades batches of fragments. */
#include "cpu/simd/strip.h"
#include "kernel/shading.h"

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
    (layered ? put_behind : put_opaque)(workspace, spots, colors, MIN(count, STRIP));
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
