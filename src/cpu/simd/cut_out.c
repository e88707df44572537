/* Tests the alpha of a cut-out at each sample that it would win. */
#include "cpu/simd/strip.h"
#include "kernel/surface.h"

/* In pixels from the picture's centre. */
KERNEL vvec2 sample_places(const tile *workspace, const uint32_t *places) {
    const view_constants *view = &workspace->frame->view;
    const vint place = load_int(places), sample = place >> 4 & (view->samples - 1);
    const vint block = place >> (4 + __builtin_ctz((unsigned)view->samples));
    vint x = ((block & (BLOCKS_ACROSS - 1)) * BLOCK + x_in_block(place) + workspace->x) * SUBPIXELS;
    vint y =
        ((block >> 4 & (BLOCKS_ACROSS - 1)) * BLOCK + y_in_block(place) + workspace->y) * SUBPIXELS;
    for (int s = 0; s < view->samples; s++) {
        x += keep_int(equal_int(sample, splat_int(s)), splat_int(view->sample_x[s]));
        y += keep_int(equal_int(sample, splat_int(s)), splat_int(view->sample_y[s]));
    }
    return (vvec2){to_float(x) * (1.0F / SUBPIXELS) - 0.5F * (float)view->width,
                   to_float(y) * (1.0F / SUBPIXELS) - 0.5F * (float)view->height};
}

void keep_solid_hits(tile *workspace, const draw *what, uint32_t first_id) {
    const samples hits = workspace->collected, nearest = workspace->nearest;
    const shading_needs needs = needs_for_alpha(what);
    workspace->collected.count = 0;
    for (size_t start = 0; start < hits.count; start += STRIP) {
        strip some;
        read_strip(&some, what, needs, false, hits.ids + start, hits.count - start, first_id);
        for (size_t v = 0, first = start; v < some.vectors; v++, first += LANES) {
            face_point at;
            locate(what, needs, some.face_of[v], some.slots[v],
                   ray_through(what->view, sample_places(workspace, hits.places + first)), &at);
            const vmask solid =
                is_solid(what, needs, &at) & first_lanes((int32_t)(hits.count - first));
            for (uint32_t lanes = mask_bits(solid); lanes; lanes &= lanes - 1) {
                const size_t i = first + (size_t)__builtin_ctz(lanes);
                if (hit_wins(hit_at(&hits, i), &nearest, hits.places[i]))
                    put_hit(&nearest, hits.places[i], hit_at(&hits, i));
            }
        }
    }
}
