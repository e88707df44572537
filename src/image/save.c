#include "base/gamma.h"
#include "frame/lights.h"
#include "image/encoders.h"
#include "image/output.h"

/* Blends in linear light, as the renderer would with a white background. */
static uint8_t over_white(uint8_t value, uint8_t alpha, float gamma) {
    if (alpha == 0 || alpha == UINT8_MAX)
        return alpha ? value : UINT8_MAX;
    const double light = 1 - alpha / 255.0 * (1 - gamma_decode(value / 255.0, gamma));
    return (uint8_t)lround(255 * gamma_encode(light, gamma));
}

static phong_status encode_over_white(const phong_image *image, const image_encoding *encoding,
                                      byte_buffer *file, phong_error *error) {
    const size_t row_bytes = 4 * (size_t)image->width;
    const phong_image flat = {ph_alloc((size_t)image->height, row_bytes), image->width,
                              image->height};
    if (!flat.pixels)
        return FAIL_MEMORY(error);
    for (size_t y = 0; y < (size_t)image->height; y++) {
        const uint8_t *row = image_row(image, y);
        for (size_t i = 0; i < row_bytes; i++) /* i | 3 is the pixel's alpha */
            flat.pixels[y * row_bytes + i] = over_white(row[i], row[i | 3], encoding->gamma);
    }
    const phong_status status = ph_encode_image(&flat, encoding, NULL, file, error);
    free(flat.pixels);
    return status;
}

static phong_status write_image(const phong_image *image, const image_encoding *encoding,
                                output_file *output, byte_buffer *file, phong_error *error) {
    TRY(ph_format_has_alpha(encoding->format) ? ph_encode_image(image, encoding, NULL, file, error)
                                              : encode_over_white(image, encoding, file, error));
    TRY(ph_output_write(output, file->data, file->size, error));
    return ph_output_commit(output, error);
}

phong_status phong_image_save(const phong_image *image, float gamma, const char *path,
                              phong_error *error) {
    if (!image || !image->pixels || !path)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "saving needs pixels and a path");
    TRY(ph_check_gamma(gamma, error));
    image_encoding encoding = {.gamma = gamma};
    TRY(ph_format_of_path(path, &encoding.format, error));
    TRY(ph_format_check_size(encoding.format, image->width, image->height, error));
    if (image_stride(image) < 4 * (size_t)image->width || image_stride(image) > INT_MAX)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "a stride of %zu bytes does not suit %d pixels",
                    image->stride, image->width);

    output_file output;
    TRY(ph_output_open(&output, path, error));
    byte_buffer file = {0};
    const phong_status status = write_image(image, &encoding, &output, &file, error);
    ph_output_discard(&output);
    free(file.data);
    return status;
}
