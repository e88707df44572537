/* Writes depth, normal, mask and id, from fragments at the centres of pixels. */
#include "cpu/simd/strip.h"
#include "kernel/pixel.h"

/* Of a strip's fragments, with their pixels' numbers in the picture. */
typedef struct strip_values {
    uint32_t pixels[STRIP], normals[STRIP];
    float depths[STRIP];
    const uint32_t *ids;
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

KERNEL void write_strip(const tile *workspace, const batch *alike, const draw *what,
                        shading_needs needs, bool with_normals, size_t first, size_t end) {
    strip some;
    strip_values values;
    values.ids = workspace->list.ids + first;
    values.count = MIN(end - first, STRIP);
    const uint32_t *spots = workspace->list.spots + first;
    read_strip(&some, what, needs, with_normals, workspace->list.ids + first, end - first,
               alike->placed->first_id);
    vvec2 rays[STRIP_VECTORS];
    find_rays(workspace, spots, some.vectors, rays);
    for (size_t v = 0; v < some.vectors; v++) {
        const vint own = load_int(spots + v * LANES);
        const vint x = own & (TILE - 1), y = own >> TILE_BITS & (TILE - 1);
        face_point at;
        locate(what, needs, some.face_of[v], some.slots[v], rays[v], &at);
        store(values.depths + v * LANES, depth_of(what->view, &at));
        store_int(values.pixels + v * LANES,
                  (y + workspace->y) * what->view->width + x + workspace->x);
        if (with_normals)
            store_int(values.normals + v * LANES, encode_normal(what, needs, &at));
    }
    write_values(workspace->targets, alike, &values);
}

/* A block may reach past the picture's edge. Gives the new end. */
static size_t drop_outside(const tile *workspace, size_t begin, size_t end) {
    const fragments list = workspace->list;
    const uint32_t right = (uint32_t)workspace->area.x1, bottom = (uint32_t)workspace->area.y1;
    if ((right & bottom) % BLOCK == BLOCK - 1)
        return end;
    size_t kept = begin;
    for (size_t i = begin; i < end; i++) {
        const uint32_t spot = list.spots[kept] = list.spots[i];
        list.ids[kept] = list.ids[i];
        kept += spot % TILE <= right && spot / TILE % TILE <= bottom;
    }
    return kept;
}

void write_passes(tile *workspace, const batch *alike, size_t begin, size_t end) {
    end = drop_outside(workspace, begin, end);
    const instance_constants placed = *alike->what.instance; /* as in shade.c */
    const draw plain = {alike->what.view, &placed, alike->what.material, alike->what.geometry,
                        TRIANGLES};
    for (size_t first = begin; first < end; first += STRIP) {
        if (workspace->targets->normal.pixels)
            write_strip(workspace, alike, &alike->what, needs_for_normals(&alike->what), true,
                        first, end);
        else if (alike->what.kind == TRIANGLES)
            write_strip(workspace, alike, &plain, (shading_needs){PHONG_PHONG}, false, first, end);
        else
            write_strip(workspace, alike, &alike->what, (shading_needs){PHONG_PHONG}, false, first,
                        end);
    }
}
