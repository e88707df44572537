#include "base/levels.h"

#include "base/gamma.h"
#include "base/memory.h"

/* A little less, so that rounding cannot decide a tie. */
static const double HALF = 0.4995;

void ph_fill_level_tables(level_tables *lookup, float gamma) {
    const double white = ldexp(1, LIGHT_BITS);
    for (int byte = 0; byte < 256; byte++) {
        const double light = white * gamma_decode(byte / 255.0, gamma);
        lookup->light[byte] = (float)light;
        lookup->quarters[byte] = (uint64_t)(light / 4);
        lookup->limits[byte] =
            (float)(byte < 255 ? white * gamma_decode((byte + HALF) / 255, gamma) : 2 * white);
    }
    for (uint32_t step = 0, byte = 0; step <= STEPS; step++) {
        const uint32_t start = step << STEP_BITS, end = start + (1U << STEP_BITS);
        while (lookup->limits[byte] <= (float)start * 0x1p32F)
            byte++;
        const uint32_t limit = MIN((uint32_t)(lookup->limits[byte] * 0x1p-32F), end);
        const bool is_steep = limit < end && lookup->limits[byte + 1] < (float)end * 0x1p32F;
        lookup->steps[step] = is_steep ? STEEP : ((byte + 1) << STEP_BITS) - limit;
    }
}
