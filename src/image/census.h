/* The colours that some pictures use, counted in bounded memory. */
#ifndef PHONG_IMAGE_CENSUS_H
#define PHONG_IMAGE_CENSUS_H

#include "phong.h"

enum { CENSUS_BITS = 15, CENSUS_SLOTS = 1 << CENSUS_BITS };

typedef struct color_bin {
    uint32_t key;     /* 0xbbggrr, without the dropped bits */
    uint64_t pixels;  /* 0 in a slot that is free */
    uint64_t sums[3]; /* of their red, green and blue */
} color_bin;

/* Starts as all zero. Colours are told apart exactly until there are too many. */
typedef struct color_census {
    color_bin *slots; /* a hash table of CENSUS_SLOTS, for free() */
    size_t bin_count;
    int dropped_bits; /* the low ones of each channel */
} color_census;

/* Counts the pixels that are not wholly transparent. False when memory runs out. */
bool ph_census_add(color_census *census, const phong_image *image);

/* As 0xbbggrr. */
static inline uint32_t packed_rgb(const uint8_t *pixel) {
    return pixel[0] | (uint32_t)pixel[1] << 8 | (uint32_t)pixel[2] << 16;
}

/* Fibonacci hashing, to a number of bits. */
static inline size_t hash_color(uint32_t rgb, int bits) { return rgb * 0x9e3779b1U >> (32 - bits); }

#endif
