/* For each format, the two halves of decode.h. decode.c lists them. */
#ifndef PHONG_IMAGE_DECODERS_H
#define PHONG_IMAGE_DECODERS_H

#include "image/decode.h"

typedef phong_status header_reader(encoded_image file, image_header *header, phong_error *error);
typedef phong_status image_decoder(encoded_image file, const phong_image *image,
                                   phong_error *error);

header_reader ph_read_png_header, ph_read_jpeg_header, ph_read_webp_header, ph_read_bmp_header,
    ph_read_tga_header;
image_decoder ph_decode_png, ph_decode_jpeg, ph_decode_webp, ph_decode_bmp, ph_decode_tga;

/* TGA has no signature, so this asks whether the header makes sense. */
bool ph_is_tga(encoded_image file);

#define FAIL_DECODING(error, format, cause)                                                        \
    FAIL(error, PHONG_ERROR_FORMAT, "cannot be decoded as %s: %s", format, cause)

static inline size_t packed_size(const phong_image *image) {
    return 4 * (size_t)image->width * (size_t)image->height;
}

#endif
