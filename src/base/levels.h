/* Tables between the bytes of a picture and linear light, for one gamma. */
#ifndef PHONG_BASE_LEVELS_H
#define PHONG_BASE_LEVELS_H

#include <stdint.h>

/* Light is in fixed point, fine enough for the dark end of a high gamma. Its top half is enough
 * elsewhere, and the first digits of that choose a step. */
enum { LIGHT_BITS = 62, STEP_BITS = 18, STEPS = 1 << (LIGHT_BITS - 32 - STEP_BITS), STEEP = 0 };

typedef struct level_tables {
    float light[256];
    uint64_t quarters[256]; /* of each byte's light */
    float limits[256];      /* the light at which each byte gives way to the next */
    /* Added to the top half of a light in its step, each gives the byte, above STEP_BITS. It is
     * STEEP if the step holds several limits, as none does under sRGB. */
    uint32_t steps[STEPS + 1];
} level_tables;

void ph_fill_level_tables(level_tables *lookup, float gamma);

/* top is light's top half. */
static inline uint32_t find_byte(const level_tables *lookup, uint32_t top, float light) {
    const uint32_t step = lookup->steps[top >> STEP_BITS];
    if (step != STEEP)
        return (step + top) >> STEP_BITS;
    uint32_t byte = 0;
    for (uint32_t stride = 128; stride > 0; stride /= 2)
        byte += light >= lookup->limits[byte + stride - 1] ? stride : 0;
    return byte;
}

static inline uint32_t byte_of(const level_tables *lookup, float light) {
    return find_byte(lookup, (uint32_t)(light * 0x1p-32F), light);
}

/* Of a sum of four quarters. */
static inline uint32_t byte_of_sum(const level_tables *lookup, uint64_t light) {
    return find_byte(lookup, (uint32_t)(light >> 32), (float)(int64_t)light);
}

#endif
