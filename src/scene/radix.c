#include "scene/radix.h"

#include "base/memory.h"

#include <string.h>

enum { MIN_DIGIT_BITS = 3, MAX_DIGIT_BITS = 11 };

/* NOLINTNEXTLINE(misc-no-recursion): each level takes MIN_DIGIT_BITS or more */
void ph_radix_sort(uint64_t *from, uint64_t *to, size_t count, int bits, size_t unsorted) {
    if (count <= unsorted || bits == 0) {
        memcpy(to, from, count * sizeof *to);
        return;
    }
    const int width = MIN(MAX(bits_for_cells(count / (unsorted / 3 + 1)), MIN_DIGIT_BITS),
                          MIN(bits, MAX_DIGIT_BITS)),
              shift = 32 + bits - width;
    const uint32_t mask = (1U << width) - 1;
    uint32_t starts[1 << MAX_DIGIT_BITS], size_bound = 0;
    memset(starts, 0, (mask + 1) * sizeof *starts);
    for (size_t i = 0; i < count; i++)
        starts[from[i] >> shift & mask]++;
    for (uint32_t digit = 0, total = 0; digit <= mask; digit++) {
        const uint32_t size = starts[digit];
        starts[digit] = total;
        total += size;
        size_bound |= size;
    }
    for (size_t i = 0; i < count; i++)
        to[starts[from[i] >> shift & mask]++] = from[i];
    for (uint32_t digit = 0, first = 0; size_bound > unsorted && digit <= mask;
         first = starts[digit++]) {
        const size_t size = starts[digit] - first;
        if (size > unsorted && bits > width) {
            ph_radix_sort(to + first, from + first, size, bits - width, unsorted);
            memcpy(to + first, from + first, size * sizeof *to);
        }
    }
}
