#include "image/census.h"

#include "base/memory.h"
#include "image/pixels.h"

#include <string.h>

static void count_bin(color_census *census, const color_bin *more) {
    const uint32_t key = more->key & (0xffU << census->dropped_bits & 0xff) * 0x010101;
    size_t slot = hash_color(key, CENSUS_BITS);
    while (census->slots[slot].pixels && census->slots[slot].key != key)
        slot = (slot + 1) % CENSUS_SLOTS;
    color_bin *bin = &census->slots[slot];
    census->bin_count += bin->pixels == 0;
    bin->key = key;
    bin->pixels += more->pixels;
    for (int channel = 0; channel < 3; channel++)
        bin->sums[channel] += more->sums[channel];
}

static bool drop_a_bit(color_census *census) {
    color_census coarser = {ph_alloc_zeroed(CENSUS_SLOTS, sizeof(color_bin)),
                            .dropped_bits = census->dropped_bits + 1};
    if (!coarser.slots)
        return false;
    for (size_t slot = 0; slot < CENSUS_SLOTS; slot++)
        if (census->slots[slot].pixels)
            count_bin(&coarser, &census->slots[slot]);
    free(census->slots);
    *census = coarser;
    return true;
}

static bool count_run(color_census *census, const uint8_t *pixel, uint64_t length) {
    while (census->bin_count > CENSUS_SLOTS / 2)
        if (!drop_a_bit(census))
            return false;
    count_bin(census, &(color_bin){packed_rgb(pixel),
                                   length,
                                   {pixel[0] * length, pixel[1] * length, pixel[2] * length}});
    return true;
}

bool ph_census_add(color_census *census, const phong_image *image) {
    if (!census->slots)
        census->slots = ph_alloc_zeroed(CENSUS_SLOTS, sizeof(color_bin));
    if (!census->slots)
        return false;
    for (size_t y = 0; y < (size_t)image->height; y++) {
        const uint8_t *run = image_row(image, y), *end = run + 4 * (size_t)image->width;
        for (const uint8_t *next = run; run < end; run = next) {
            while (next < end && memcmp(next, run, 4) == 0)
                next += 4;
            if (run[3] && !count_run(census, run, (uint64_t)(next - run) / 4))
                return false;
        }
    }
    return true;
}
