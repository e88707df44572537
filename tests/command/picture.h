/* The command's pictures, decoded by the formats' own libraries. */
#ifndef PHONG_TESTS_PICTURE_H
#define PHONG_TESTS_PICTURE_H

#include "shell.h"

/* PNG, PPM, JPEG or WebP, told by the contents. The bytes are as stored, whatever the gamma. */
phong_image read_picture(const char *path);

/* For phong_image_free: "phong render -s 64 -o out.png ARGUMENTS", which must succeed. */
phong_image render(const char *arguments);

static inline const uint8_t *pixel_at(const phong_image *image, int x, int y) {
    return image->pixels + 4 * ((size_t)y * (size_t)image->width + (size_t)x);
}

/* As 0xrrggbbaa. */
uint32_t rendered_pixel(const char *arguments, int x, int y);
#define CENTRE(arguments) rendered_pixel(arguments, 32, 32)
#define CORNER(arguments) rendered_pixel(arguments, 0, 0)

/* The pixels of which any part is covered, and the box round them. */
typedef struct coverage {
    int pixels, left, top, width, height;
    int alpha_levels; /* in the whole picture */
} coverage;

coverage rendered_coverage(const char *arguments);

typedef struct difference {
    int largest;
    double mean;
} difference;

/* Over all four channels. Frees both. */
difference compare_pictures(phong_image a, phong_image b);

void assert_same_picture(const char *arguments, const char *other_arguments);
void assert_other_picture(const char *arguments, const char *other_arguments);

#endif
