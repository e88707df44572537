#include "image/encoders.h"

#include <stdio.h>
#include <strings.h>

static phong_status encode_ppm(const phong_image *image, const image_encoding *encoding,
                               pool *workers, byte_buffer *file, phong_error *error) {
    (void)encoding, (void)workers;
    const size_t width = (size_t)image->width, height = (size_t)image->height;
    char header[32];
    const int length = snprintf(header, sizeof header, "P6\n%zu %zu\n255\n", width, height);
    if (!bytes_append(file, header, (size_t)length) ||
        !RESERVE(file->data, file->capacity, file->size + 3 * width * height + 1))
        return FAIL_MEMORY(error);
    for (size_t y = 0; y < height; y++, file->size += 3 * width)
        drop_alpha(file->data + file->size, image_row(image, y), width);
    return PHONG_OK;
}

static phong_status encode_raw(const phong_image *image, const image_encoding *encoding,
                               pool *workers, byte_buffer *file, phong_error *error) {
    (void)encoding, (void)workers;
    for (size_t y = 0; y < (size_t)image->height; y++)
        if (!bytes_append(file, image_row(image, y), 4 * (size_t)image->width))
            return FAIL_MEMORY(error);
    return PHONG_OK;
}

static const struct {
    const char *title, *extension, *other_extension;
    bool has_alpha;
    int max_size;
    image_encoder *encode;
} FORMATS[] = {
    [IMAGE_PNG] = {"PNG", ".png", "", true, PHONG_MAX_SIZE, ph_encode_png},
    [IMAGE_PPM] = {"PPM", ".ppm", ".pnm", false, PHONG_MAX_SIZE, encode_ppm},
    [IMAGE_JPEG] = {"JPEG", ".jpg", ".jpeg", false, PHONG_MAX_SIZE, ph_encode_jpeg},
    [IMAGE_WEBP] = {"WebP", ".webp", "", true, 16383, ph_encode_webp},
    [IMAGE_RAW] = {"raw", ".raw", ".rgba", true, PHONG_MAX_SIZE, encode_raw},
    [IMAGE_GIF] = {"GIF", ".gif", "", true, PHONG_MAX_SIZE, ph_encode_gif},
};

bool ph_is_opaque(const phong_image *image) {
    uint32_t common = UINT32_MAX;
    const uint8_t *alpha = (const uint8_t *)&common + 3;
    for (size_t y = 0; y < (size_t)image->height && *alpha == UINT8_MAX; y++) {
        const uint8_t *row = image_row(image, y);
        uint32_t in_row = UINT32_MAX, pixel;
        for (size_t x = 0; x < (size_t)image->width; x++, in_row &= pixel)
            memcpy(&pixel, row + 4 * x, 4);
        common &= in_row;
    }
    return *alpha == UINT8_MAX;
}

const char *ph_path_extension(const char *path) {
    const char *name = basename(path), *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

phong_status ph_format_of_path(const char *path, image_format *format, phong_error *error) {
    const char *extension = ph_path_extension(path);
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        if (strcasecmp(extension, FORMATS[i].extension) == 0 ||
            strcasecmp(extension, FORMATS[i].other_extension) == 0) {
            *format = (image_format)i;
            return PHONG_OK;
        }
    }

    return FAIL(error, PHONG_ERROR_ARGUMENT,
                "%s: '%s' is no picture format; use .png, .ppm, .jpg, .webp, .gif or .raw", path,
                extension);
}

const char *ph_format_extension(image_format format) { return FORMATS[format].extension; }
bool ph_format_has_alpha(image_format format) { return FORMATS[format].has_alpha; }

phong_status ph_format_check_size(image_format format, int width, int height, phong_error *error) {
    if (MIN(width, height) < 1 || MAX(width, height) > FORMATS[format].max_size)
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "a %s picture has 1 to %d pixels along a side, not %dx%d",
                    FORMATS[format].title, FORMATS[format].max_size, width, height);
    return PHONG_OK;
}

phong_status ph_encode_image(const phong_image *image, const image_encoding *encoding,
                             pool *workers, byte_buffer *file, phong_error *error) {
    TRY(ph_format_check_size(encoding->format, image->width, image->height, error));
    file->size = 0;
    return FORMATS[encoding->format].encode(image, encoding, workers, file, error);
}
