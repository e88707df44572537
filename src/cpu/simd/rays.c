/* Finds the ray through the middle of each fragment's samples. */
#include "cpu/simd/stages.h"
#include "kernel/locate.h"

/* In pixels from the corner of each fragment's pixel. */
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

void find_rays(const tile *workspace, const uint32_t *spots, size_t vectors, vvec2 *rays) {
    WITH_SAMPLES(workspace, find_rays_of, workspace, spots, vectors, rays);
}
