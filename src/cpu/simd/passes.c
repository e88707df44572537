/* Writes depth, normal, mask and id, from fragments at the centres of pixels. */
#include "cpu/simd/strip.h"
#include "kernel/pixel.h"

/* Of a strip's fragments, those inside the picture, and their pixels' numbers in it. A block may
 * reach past its edge. */
typedef struct strip_values {
    uint32_t pixels[STRIP + LANES], ids[STRIP + LANES], normals[STRIP + LANES];
    float depths[STRIP + LANES];
    size_t count;
} strip_values;

static void write_values(const phong_passes *to, const batch *alike, const strip_values *values) {
    const size_t count = values->count, width = (size_t)alike->what.view->width;
    const uint32_t *pixels = values->pixels, *faces = alike->what.geometry->faces;
    float *depth = to->depth;
    uint8_t *mask = to->mask;
    for (size_t i = 0; depth && i < count; i++)
        depth[pixels[i]] = values->depths[i];
    for (size_t i = 0; mask && i < count; i++)
        mask[pixels[i]] = 255;
    for (size_t i = 0; to->normal.pixels && i < count; i++)
        memcpy(to->normal.pixels + pixels[i] / width * to->normal.stride + pixels[i] % width * 4,
               &values->normals[i], 4);
    for (size_t i = 0; to->id && i < count; i++) {
        const uint32_t primitive = values->ids[i] - alike->placed->first_id;
        to->id[2 * (size_t)pixels[i]] = (int32_t)alike->placed->number;
        to->id[2 * (size_t)pixels[i] + 1] =
            (int32_t)(alike->placed->first_face + (faces ? faces[primitive] : primitive));
    }
}

KERNEL void write_strip(const tile *workspace, const batch *alike, shading_needs needs,
                        bool with_normals, size_t first, size_t end) {
    const draw *what = &alike->what;
    strip some;
    strip_values values;
    values.count = 0;
    read_strip(&some, what, needs, with_normals, workspace->list.ids + first, end - first,
               alike->placed->first_id);
    for (size_t v = 0; v < some.vectors; v++, first += LANES) {
        const vint spots = load_int(workspace->list.spots + first);
        const vint x = spots & (TILE - 1), y = spots >> TILE_BITS & (TILE - 1);
        const vmask kept = first_lanes((int32_t)(end - first)) &
                           less_int(x, splat_int(workspace->area.x1 + 1)) &
                           less_int(y, splat_int(workspace->area.y1 + 1));

        face_point at;
        locate(what, needs, some.face_of[v], some.slots[v],
               ray_through(what->view, pixel_centres(workspace, spots)), &at);
        store_packed(values.depths + values.count, kept, depth_of(what->view, &at));
        store_packed_int(values.pixels + values.count, kept,
                         (y + workspace->y) * what->view->width + x + workspace->x);
        store_packed_int(values.ids + values.count, kept, load_int(workspace->list.ids + first));
        store_packed_int(values.normals + values.count, kept,
                         with_normals ? encode_normal(what, needs, &at) : splat_int(0));
        values.count += count_lanes(kept);
    }
    write_values(workspace->targets, alike, &values);
}

void write_passes(tile *workspace, const batch *alike, size_t begin, size_t end) {
    for (size_t first = begin; first < end; first += STRIP) {
        if (workspace->targets->normal.pixels)
            write_strip(workspace, alike, needs_for_normals(&alike->what), true, first, end);
        else
            write_strip(workspace, alike, (shading_needs){PHONG_PHONG}, false, first, end);
    }
}
