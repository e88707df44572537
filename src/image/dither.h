/* Pixels as indices into a palette. The pattern is fixed to the picture and no error is carried
 * along, so what stays the same from frame to frame does not shimmer. */
#ifndef PHONG_IMAGE_DITHER_H
#define PHONG_IMAGE_DITHER_H

#include "image/palette.h"

#include <stdatomic.h>

enum { MIXTURE_BITS = 17 };

typedef struct ditherer {
    color_palette palette;
    _Atomic uint64_t mixtures[1 << MIXTURE_BITS]; /* a cache that threads share */
} ditherer;

/* For free(); NULL when memory runs out. */
ditherer *ph_ditherer_create(const color_census *census);

/* Transparent pixels get the index palette.count. Any number of threads may call this at once. */
void ph_dither_row(ditherer *self, const phong_image *image, size_t y, uint8_t *indices);

#endif
