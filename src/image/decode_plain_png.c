/* The PNG files that nearly all textures are, several times as fast as libspng with zlib. */
#include "base/memory.h"
#include "image/decoders.h"
#include "image/png_filters.h"

#include <arpa/inet.h>
#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <string.h>

enum {
    SIGNATURE_BYTES = 8,
    CHUNK_FRAME_BYTES = 12, /* its length, type and checksum */
    ZLIB_HEAD_BYTES = 2,
    IS_ANCILLARY = 0x20,  /* in the first letter of a type */
    STRIP_BYTES = 1 << 17 /* stay in cache between inflating and unfiltering */
};

typedef struct png_chunk {
    const uint8_t *type, *data;
    uint32_t size;
} png_chunk;

static uint32_t number_at(const uint8_t *at) {
    uint32_t big_endian;
    memcpy(&big_endian, at, sizeof big_endian);
    return ntohl(big_endian);
}

/* False if it is cut short or damaged. */
static bool take_chunk(encoded_image *rest, png_chunk *chunk) {
    if (rest->size < CHUNK_FRAME_BYTES || number_at(rest->bytes) > rest->size - CHUNK_FRAME_BYTES)
        return false;
    *chunk = (png_chunk){rest->bytes + 4, rest->bytes + 8, number_at(rest->bytes)};
    rest->bytes += CHUNK_FRAME_BYTES + (size_t)chunk->size;
    rest->size -= CHUNK_FRAME_BYTES + (size_t)chunk->size;
    return libdeflate_crc32(0, chunk->type, 4 + (size_t)chunk->size) ==
           number_at(chunk->data + chunk->size);
}

static bool has_type(png_chunk chunk, const char *type) { return memcmp(chunk.type, type, 4) == 0; }

/* A colour key would change the pixels, and so might a critical chunk that is not known. */
static bool find_pixels(encoded_image *rest, png_chunk *chunk) {
    while (take_chunk(rest, chunk)) {
        if (has_type(*chunk, "IDAT"))
            return chunk->size >= ZLIB_HEAD_BYTES && (chunk->data[0] & 15) == 8 && /* deflate */
                   !(chunk->data[1] & 32); /* no dictionary */
        if (has_type(*chunk, "tRNS") ||
            !(chunk->type[0] & IS_ANCILLARY || has_type(*chunk, "IHDR")))
            return false;
    }
    return false;
}

typedef struct png_stream {
    encoded_image rest; /* after the chunk that is being inflated */
    struct inflate_state state;
    uint8_t strip[];
} png_stream;

static bool inflate_strip(png_stream *stream, size_t size) {
    struct inflate_state *state = &stream->state;
    state->next_out = stream->strip;
    state->avail_out = (uint32_t)size;
    while (isal_inflate(state) == ISAL_DECOMP_OK) {
        png_chunk chunk;
        if (state->avail_out == 0)
            return true;
        if (state->avail_in || !take_chunk(&stream->rest, &chunk) || !has_type(chunk, "IDAT"))
            return false;
        state->next_in = (uint8_t *)chunk.data;
        state->avail_in = chunk.size;
    }
    return false;
}

static bool decode_strips(png_stream *stream, size_t strip_rows, size_t pixel_bytes,
                          const phong_image *image) {
    const size_t height = (size_t)image->height, row_bytes = 1 + pixel_bytes * (size_t)image->width;
    for (size_t y = 0; y < height; y += ROWS_AT_ONCE) {
        if (y % strip_rows == 0 && !inflate_strip(stream, MIN(strip_rows, height - y) * row_bytes))
            return false;
        if (!ph_unfilter_rows(stream->strip + y % strip_rows * row_bytes, pixel_bytes, image, y,
                              MIN(height - y, ROWS_AT_ONCE)))
            return false;
    }
    return true;
}

bool ph_decode_plain_png(encoded_image file, size_t pixel_bytes, const phong_image *image) {
    encoded_image rest = {file.bytes + SIGNATURE_BYTES, file.size - SIGNATURE_BYTES};
    png_chunk first;
    if (!find_pixels(&rest, &first))
        return false;
    const size_t row_bytes = 1 + pixel_bytes * (size_t)image->width,
                 strip_rows =
                     (MIN(STRIP_BYTES / row_bytes, (size_t)image->height) / ROWS_AT_ONCE + 1) *
                     ROWS_AT_ONCE;
    png_stream *stream = ph_alloc_zeroed(1, sizeof *stream + strip_rows * row_bytes + 1);
    if (!stream)
        return false;
    stream->rest = rest;
    isal_inflate_init(&stream->state);
    stream->state.next_in = (uint8_t *)first.data + ZLIB_HEAD_BYTES;
    stream->state.avail_in = first.size - ZLIB_HEAD_BYTES;
    const bool done = decode_strips(stream, strip_rows, pixel_bytes, image);
    free(stream);
    return done;
}
