/* Pictures as the bytes of a file. */
#ifndef PHONG_IMAGE_ENCODE_H
#define PHONG_IMAGE_ENCODE_H

#include "base/error.h"
#include "base/pool.h"
#include "image/bytes.h"

/* In the order of image_format. */
#define IMAGE_FORMAT_NAMES "png|ppm|jpeg|webp|raw|gif"

typedef enum image_format {
    IMAGE_PNG,
    IMAGE_PPM,
    IMAGE_JPEG,
    IMAGE_WEBP,
    IMAGE_RAW,
    IMAGE_GIF
} image_format;

typedef enum image_compression {
    COMPRESS_FAST,
    COMPRESS_SMALL,
    COMPRESS_CROPPED /* faster still in lossless WebP, but wasteful on rows that are blank */
} image_compression;

typedef enum png_channels {
    PNG_FEWEST, /* RGBA, or RGB if every pixel is opaque */
    PNG_RGBA,
    PNG_RGB,
    PNG_GREY,   /* the image has one byte for each pixel, and gives its stride */
    PNG_GREY_16 /* the same with two, the high one first */
} png_channels;

typedef struct image_encoding {
    image_format format;
    image_compression compression;
    int quality; /* 1 to 100; by default 90 for JPEG, and lossless for WebP */
    float gamma; /* the view's */
    png_channels channels;
} image_encoding;

bool ph_is_opaque(const phong_image *image);

/* The extension of the path's last name, from its dot; the path's end if there is none. */
const char *ph_path_extension(const char *path);

/* The format that a path's extension stands for. PNG if it has none. */
phong_status ph_format_of_path(const char *path, image_format *format, phong_error *error);
/* With its dot. */
const char *ph_format_extension(image_format format);
bool ph_format_has_alpha(image_format format);
phong_status ph_format_check_size(image_format format, int width, int height, phong_error *error);

/* Replaces the contents of file, with the same bytes on any number of threads. A format without
 * alpha ignores it. */
phong_status ph_encode_image(const phong_image *image, const image_encoding *encoding,
                             pool *workers, byte_buffer *file, phong_error *error);

#endif
