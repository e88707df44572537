/* Frames as one looping GIF or WebP, written as they come. */
#ifndef PHONG_IMAGE_ANIMATION_H
#define PHONG_IMAGE_ANIMATION_H

#include "image/census.h"
#include "image/encode.h"
#include "image/output.h"

enum { DEFAULT_FPS = 25 };

/* Starts as zero but for the first four. */
typedef struct animation {
    image_encoding encoding;
    double fps;
    size_t frame_count;
    output_file *output; /* which the caller opens and commits */

    size_t frames_done;
    uint64_t bytes_done;
    color_census census;
    struct ditherer *colors;
    phong_image latest; /* a copy of the last frame so far, as a WebP stores only what changes */
    byte_buffer held;   /* a WebP starts with its length, so a stream gets it only at the end */
} animation;

static inline bool format_animates(image_format format) {
    return format == IMAGE_GIF || format == IMAGE_WEBP;
}

/* Whether the format can play at that rate. */
phong_status ph_check_animation(image_format format, double fps, phong_error *error);

/* A GIF has one palette for all its frames, lest the colours flicker. So it studies a few frames
 * before the first is added: this gives the number of each, and frame_count after the last. */
size_t ph_animation_sample(const animation *self, size_t index);
phong_status ph_animation_study(animation *self, const phong_image *frame, phong_error *error);

/* Encodes the next frames side by side, and writes them. All frames have one size. */
phong_status ph_animation_add(animation *self, const phong_image *frames, size_t count,
                              pool *workers, phong_error *error);

void ph_animation_free(animation *self);

#endif
