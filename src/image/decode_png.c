#include "image/decoders.h"

#include <spng.h>

enum {
    MAX_CHUNK_BYTES = 64 << 20, /* of text and profiles, which may be compressed */
    MAX_DEFLATE_RATIO = 1032
};

static phong_status close_png(spng_ctx *png, int result, phong_error *error) {
    spng_ctx_free(png);
    if (result == SPNG_OK)
        return PHONG_OK;
    if (result == SPNG_EMEM)
        return PHONG_ERROR_MEMORY;
    if (result == SPNG_IO_EOF)
        return FAIL_CUT(error);
    return FAIL_DECODING(error, "PNG", spng_strerror(result));
}

/* The chunks' checksums already cover what deflate's does. */
static int open_png(encoded_image file, spng_ctx **png) {
    *png = spng_ctx_new(SPNG_CTX_IGNORE_ADLER32);
    if (!*png)
        return SPNG_EMEM;
    const int result = spng_set_chunk_limits(*png, MAX_CHUNK_BYTES, MAX_CHUNK_BYTES);
    return result == SPNG_OK ? spng_set_png_buffer(*png, file.bytes, file.size) : result;
}

phong_status ph_read_png_header(encoded_image file, image_header *header, phong_error *error) {
    spng_ctx *png;
    struct spng_ihdr stated = {0};
    int result = open_png(file, &png);
    if (result == SPNG_OK)
        result = spng_get_ihdr(png, &stated);
    const uint64_t pixels = (uint64_t)stated.width * stated.height;
    *header = (image_header){stated.width, stated.height,
                             pixels / 8 * stated.bit_depth / MAX_DEFLATE_RATIO};
    return close_png(png, result, error);
}

phong_status ph_decode_png(encoded_image file, const phong_image *image, phong_error *error) {
    spng_ctx *png;
    int result = open_png(file, &png);
    if (result == SPNG_OK)
        result = spng_decode_image(png, image->pixels, packed_size(image), SPNG_FMT_RGBA8,
                                   SPNG_DECODE_TRNS);
    /* This reaches the last pixels' checksum. Other faults after them lose nothing. */
    if (result == SPNG_OK && spng_decode_chunks(png) == SPNG_ECHUNK_CRC)
        result = SPNG_ECHUNK_CRC;
    return close_png(png, result, error);
}
