/* Writes depth, normal, mask and id, from fragments at the centres of pixels. */
#include "cpu/simd/strip.h"

/* The unit normal that lights the point, before normal maps, as the bytes of a pixel. */
KERNEL vint encode_normal(const draw *what, shading_needs needs, const face_point *at) {
    const view_constants *view = what->view;
    const vvec3 normal = needs.mode == PHONG_FLAT
                             ? normal_to_view(what, pick3(at, at->faces->normals[0]))
                             : interpolate_normal(what, needs, at);
    const vvec3 N = transform(view->normals_out,
                              surface_at(at->P, normal, toward_eye(&view->lighting, at->P)).N);
    return encode_pixel(saturate3(mad3(N, grey(splat(0.5F)), grey(splat(0.5F)))), splat(1),
                        PHONG_GAMMA_NONE);
}

typedef struct lane_values {
    float depths[LANES];
    uint32_t normals[LANES];
} lane_values;

static void write_lanes(const tile *workspace, const batch *alike, size_t first, size_t count,
                        const lane_values *values) {
    const phong_passes to = *workspace->targets;
    const size_t width = (size_t)alike->what.view->width;
    const uint32_t *faces = alike->what.geometry->faces;
    for (size_t lane = 0; lane < count; lane++) {
        const uint32_t spot = workspace->list.spots[first + lane];
        const size_t x = (size_t)workspace->x + spot % TILE,
                     y = (size_t)workspace->y + spot / TILE % TILE;
        if (x >= width || y >= (size_t)alike->what.view->height)
            continue; /* a block may reach past the picture */
        if (to.depth)
            to.depth[y * width + x] = values->depths[lane];
        if (to.normal.pixels)
            memcpy(to.normal.pixels + y * to.normal.stride + 4 * x, &values->normals[lane], 4);
        if (to.mask)
            to.mask[y * width + x] = 255;
        if (to.id) {
            const uint32_t primitive = workspace->list.ids[first + lane] - alike->placed->first_id;
            to.id[2 * (y * width + x)] = (int32_t)alike->placed->number;
            to.id[2 * (y * width + x) + 1] =
                (int32_t)(alike->placed->first_face + (faces ? faces[primitive] : primitive));
        }
    }
}

void write_passes(tile *workspace, const batch *alike, size_t begin, size_t end) {
    const draw *what = &alike->what;
    const bool wants_normals = workspace->targets->normal.pixels;
    const shading_needs of_color = needs_of(what);
    const shading_needs needs = {of_color.mode == PHONG_FLAT ? PHONG_FLAT : PHONG_PHONG,
                                 .quads = of_color.quads && wants_normals};
    for (size_t start = begin; start < end; start += STRIP) {
        strip some;
        read_strip(&some, what, needs, wants_normals, workspace->list.ids + start, end - start,
                   alike->placed->first_id);
        for (size_t v = 0, first = start; v < some.vectors; v++, first += LANES) {
            const vvec2 corner = pixel_corners(workspace, load_int(workspace->list.spots + first));
            face_point at;
            locate(what, needs, some.face_of[v], some.slots[v],
                   (vvec2){corner.x + 0.5F, corner.y + 0.5F}, &at);
            lane_values values;
            /* 0 means empty, so what touches the eye is given the least depth that is more. */
            store(values.depths,
                  maximum(mad(at.P.z, splat(-what->view->unit), splat(what->view->eye_step)),
                          splat(0x1p-126F)));
            store_int(values.normals,
                      wants_normals ? encode_normal(what, needs, &at) : splat_int(0));
            write_lanes(workspace, alike, first, MIN(end - first, LANES), &values);
        }
    }
}
