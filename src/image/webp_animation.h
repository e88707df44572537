/* Animated WebP (RFC 9649), a frame at a time. libwebp's own writer of animations works on one
 * thread, and holds the whole file. */
#ifndef PHONG_IMAGE_WEBP_ANIMATION_H
#define PHONG_IMAGE_WEBP_ANIMATION_H

#include "image/encode.h"

enum { WEBP_HEAD_BYTES = 44 };
#define MOST_WEBP_BYTES (UINT32_MAX - 1)

/* What comes before the frames, in a file of that many bytes in all. */
void ph_webp_animation_head(int width, int height, uint64_t file_bytes,
                            uint8_t head[WEBP_HEAD_BYTES]);

typedef struct webp_frame {
    const phong_image *image;
    const phong_image *before; /* NULL for the first frame */
    int milliseconds;
} webp_frame;

/* Replaces the contents of part. Any number of threads may call this at once. */
phong_status ph_encode_webp_frame(const webp_frame *frame, image_encoding encoding,
                                  byte_buffer *part, phong_error *error);

#endif
