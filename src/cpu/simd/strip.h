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

/* For each lane, how many of the masked lanes come up to it, itself included. */
KERNEL vint running_count(vmask mask) {
    vint count = keep_int(mask, splat_int(1));
    UNROLLED
    for (int step = 1; step < LANES; step *= 2)
        count +=
            keep_int(negate(first_lanes(step)),
                     bits_of(permute(from_bits(count), (lane_numbers() - step) & (LANES - 1))));
    return count;
}

/* Takes the first of count ids, up to STRIP. first_id is their instance's. */
KERNEL void read_strip(strip *result, const draw *what, shading_needs needs, bool lit,
                       const uint32_t *ids, size_t count, uint32_t first_id) {
    uint32_t primitives[STRIP + LANES];
    const vint first = splat_int((int32_t)(ids[0] - first_id)); /* which also fills unused lanes */
    size_t end = 0;
    result->vectors = (MIN(count, STRIP) + LANES - 1) / LANES;
    store_int(primitives, first);
    for (size_t v = 0; v < result->vectors; v++) {
        const vmask active = first_lanes((int32_t)(count - v * LANES));
        const vint own = choose_int(active, load_int(ids + v * LANES), splat_int((int32_t)ids[0])) -
                         (int32_t)first_id;
        const vint before = bits_of(permute(from_bits(own), (lane_numbers() - 1) & (LANES - 1)));
        const vmask starts_run = first_lanes(1) | negate(equal_int(own, before));
        const size_t runs = count_lanes(starts_run);
        end = end % LANES + runs > LANES ? end - end % LANES + LANES : end;
        store_packed_int(primitives + end, starts_run, own);
        result->slots[v] = running_count(starts_run) + ((int32_t)(end % LANES) - 1);
        result->face_of[v] = &result->faces[end / LANES];
        end += runs;
        store_int(primitives + end, first);
    }
    for (size_t i = 0; i < end; i += LANES)
        read_face(what, needs, lit, primitives + i, &result->faces[i / LANES]);
}

#endif
