/* GIF89a, a frame at a time. */
#ifndef PHONG_IMAGE_GIF_H
#define PHONG_IMAGE_GIF_H

#include "image/bytes.h"
#include "image/dither.h"

typedef struct gif_frame {
    const phong_image *image;
    bool is_first, is_last; /* these start and end the file; a frame that is both does not loop */
    int centiseconds;
} gif_frame;

/* Replaces the contents of part, with bytes that depend on no other frame. False when memory runs
 * out. */
bool ph_encode_gif_frame(ditherer *colors, const gif_frame *frame, byte_buffer *part);

#endif
