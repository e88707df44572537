/* Some vectors of places in the picture, and the faces that they show.
 *
 * Neighbouring places mostly show one primitive. Each run of them takes one lane of a vector of
 * faces, and several vectors of places share that, so large triangles are read rarely. */
#ifndef PHONG_CPU_SIMD_STRIP_H
#define PHONG_CPU_SIMD_STRIP_H

#include "cpu/simd/stages.h"
#include "kernel/locate.h"

enum { STRIP_VECTORS = 16, STRIP = STRIP_VECTORS * LANES };

typedef struct strip {
    size_t vectors;
    vint slots[STRIP_VECTORS];
    const face *face_of[STRIP_VECTORS];
    face faces[STRIP_VECTORS];
} strip;

/* Repeats the last of a list's count items past its end, if that is within a strip. */
KERNEL void pad_strip(uint32_t *items, size_t count) {
    if (count <= STRIP)
        store_int(items + count, splat_int((int32_t)items[count - 1]));
}

/* Takes the first of count ids, up to STRIP, and pads them. first_id is their instance's. */
KERNEL void read_strip(strip *result, const draw *what, shading_needs needs, bool lit,
                       uint32_t *ids, size_t count, uint32_t first_id) {
    uint32_t runs[STRIP + LANES];
    const vint filler = splat_int((int32_t)ids[0]);
    const vmask last_lane = negate(first_lanes(LANES - 1));
    const size_t vectors = result->vectors = (MIN(count, STRIP) + LANES - 1) / LANES;
    size_t faces = 0, used = 0; /* full vectors of faces, and runs that have ended in the next */
    pad_strip(ids, count);
    for (size_t v = 0; v < vectors; v++) {
        const vint own = load_int(ids + v * LANES);
        const vmask ends = negate(equal_int(own, load_int(ids + v * LANES + 1)));
        const size_t needed = count_lanes(ends | last_lane);
        const bool full = used + needed > LANES;
        faces += full;
        used = full ? 0 : used;
        store_packed_int(runs + faces * LANES + used, ends | last_lane, own);
        store_int(runs + faces * LANES + used + needed, filler);
        result->slots[v] = count_before(ends) + (int32_t)used;
        result->face_of[v] = &result->faces[faces];
        used += count_lanes(ends);
    }
    for (size_t i = 0; i <= faces; i++) {
        store_int(runs + i * LANES, load_int(runs + i * LANES) - (int32_t)first_id);
        read_face(what, needs, lit, runs + i * LANES, &result->faces[i]);
    }
}

#endif
