/* Sorts words by keys in their high halves, from the top digit down, and only as far as is needed.
 */
#ifndef PHONG_SCENE_RADIX_H
#define PHONG_SCENE_RADIX_H

#include <stddef.h>
#include <stdint.h>

static inline int bits_in(size_t number) { return 64 - __builtin_clzll(number | 1); }

/* The width of digit that cuts places on a surface into about that many cells. Three bits make
 * about four. */
static inline int bits_for_cells(size_t cells) { return 3 * bits_in(cells) / 2; }

/* Sorts into to, stably, by some bits from the 32nd up, until no more than unsorted words have the
 * leading ones in common. It overwrites from. */
void ph_radix_sort(uint64_t *from, uint64_t *to, size_t count, int bits, size_t unsorted);

#endif
