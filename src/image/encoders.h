/* What the encoders of single formats share. */
#ifndef PHONG_IMAGE_ENCODERS_H
#define PHONG_IMAGE_ENCODERS_H

#include "image/encode.h"
#include "image/pixels.h"

/* The file starts empty, and the image's size suits the format. */
typedef phong_status image_encoder(const phong_image *image, const image_encoding *encoding,
                                   pool *workers, byte_buffer *file, phong_error *error);

image_encoder ph_encode_png, ph_encode_jpeg, ph_encode_webp, ph_encode_gif;

/* May work in place. Moves whole pixels, so it also writes the byte after the last RGB. */
static inline void drop_alpha(uint8_t *rgb, const uint8_t *rgba, size_t pixels) {
    for (size_t i = 0; i < pixels; i++)
        memmove(rgb + 3 * i, rgba + 4 * i, 4);
}

#endif
