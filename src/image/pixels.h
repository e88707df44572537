/* Where a picture's pixels lie. */
#ifndef PHONG_IMAGE_PIXELS_H
#define PHONG_IMAGE_PIXELS_H

#include "phong.h"

static inline size_t image_stride(const phong_image *image) {
    return image->stride ? image->stride : 4 * (size_t)image->width;
}

static inline uint8_t *image_row(const phong_image *image, size_t y) {
    return image->pixels + y * image_stride(image);
}

/* A rectangle of a picture, which shares its pixels. */
static inline phong_image image_part(const phong_image *image, size_t x, size_t y, int width,
                                     int height) {
    return (phong_image){image_row(image, y) + 4 * x, width, height, image_stride(image)};
}

#endif
