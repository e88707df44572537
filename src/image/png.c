/* PNG (ISO/IEC 15948). The rows go through a fast deflate library, as libpng's would take many
 * times as long as the rendering. */
#include "image/encoders.h"

#include <arpa/inet.h>
#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <math.h>

enum {
    FILTER_NONE = 0,
    FILTER_UP = 2,
    COLOR_GREY = 0,
    COLOR_RGB = 2,
    COLOR_RGBA = 6,
    STRIP_BYTES = 1 << 17, /* small enough to stay in cache between filter and deflate */
    CHUNK_BYTES = 1 << 30,
    SMALL_LEVEL = 7, /* 9 takes three times as long, to save one byte in fifty */
    ADLER_MODULUS = 65521
};

/* ---- Rows ---- */

static const struct {
    uint8_t bits, color;
    size_t image_bytes, file_bytes; /* of a pixel */
} LAYOUTS[] = {[PNG_RGBA] = {8, COLOR_RGBA, 4, 4},
               [PNG_RGB] = {8, COLOR_RGB, 4, 3},
               [PNG_GREY] = {8, COLOR_GREY, 1, 1},
               [PNG_GREY_16] = {16, COLOR_GREY, 2, 2}};

typedef struct png_rows {
    const phong_image *image;
    png_channels channels;
    size_t count, bytes_each; /* a row starts with the number of its filter */
} png_rows;

/* Rows are filtered as RGBA and then packed, which takes spare room after the last. */
static size_t filter_room(const png_rows *rows, size_t count) {
    return count * rows->bytes_each + (size_t)rows->image->width;
}

static void filter_rows(const png_rows *rows, size_t first, size_t count, uint8_t *restrict out) {
    const size_t width = (size_t)rows->image->width;
    const size_t row_bytes = width * LAYOUTS[rows->channels].image_bytes;
    for (size_t y = first; y < first + count; y++, out += rows->bytes_each) {
        const uint8_t *row = image_row(rows->image, y);
        out[0] = y ? FILTER_UP : FILTER_NONE;
        if (y) {
            const uint8_t *above = image_row(rows->image, y - 1);
            for (size_t i = 0; i < row_bytes; i++)
                out[1 + i] = (uint8_t)(row[i] - above[i]);
        } else {
            memcpy(out + 1, row, row_bytes);
        }
        if (rows->channels == PNG_RGB)
            drop_alpha(out + 1, out + 1, width);
    }
}

/* ---- Fast: strips that are deflated apart, each ending on a whole byte ---- */

typedef struct strip {
    uint8_t *deflated; /* NULL if memory ran out */
    size_t size, plain_size;
    uint32_t adler;
} strip;

typedef struct strip_scratch {
    struct isal_zstream stream;
    uint8_t matches[ISAL_DEF_LVL1_SMALL];
    uint8_t bytes[]; /* a filtered strip, and then its deflated form */
} strip_scratch;

typedef struct strip_job {
    const png_rows *rows;
    size_t rows_each;
    strip *strips;
    strip_scratch *scratch[MAX_THREADS];
} strip_job;

/* Gives the deflated size, or 0 if it does not fit. The bytes must be the same on every run. But
 * ISA-L hashes the stream's address when it starts with no history, so the first byte goes in a
 * stored block and serves as that. */
static size_t deflate_piece(strip_scratch *scratch, uint8_t *plain, size_t size, bool is_last,
                            uint8_t *deflated, size_t room) {
    const uint8_t stored[] = {0, 1, 0, 0xfe, 0xff, plain[0]};
    memcpy(deflated, stored, sizeof stored);
    struct isal_zstream *stream = &scratch->stream;
    isal_deflate_init(stream);
    stream->hist_bits = ISAL_DEF_MAX_HIST_BITS; /* which version 2.30 may leave unset */
    stream->level = 1;
    stream->level_buf = scratch->matches;
    stream->level_buf_size = sizeof scratch->matches;
    stream->flush = FULL_FLUSH;
    stream->end_of_stream = is_last;
    stream->next_in = plain + 1;
    stream->avail_in = (uint32_t)size - 1;
    stream->next_out = deflated + sizeof stored;
    stream->avail_out = (uint32_t)(room - sizeof stored);
    const bool done = isal_deflate_set_dict(stream, plain, 1) == COMP_OK &&
                      isal_deflate(stream) == COMP_OK && stream->avail_out > 0;
    return done ? sizeof stored + stream->total_out : 0;
}

static void deflate_strip(void *context, size_t index, int thread) {
    strip_job *job = context;
    const size_t first = index * job->rows_each;
    const size_t count = MIN(job->rows_each, job->rows->count - first);
    const size_t plain_size = count * job->rows->bytes_each;
    const size_t room =
        filter_room(job->rows, job->rows_each) * 9 / 8 + 4 * (size_t)ISAL_DEF_MAX_HDR_SIZE;
    if (!job->scratch[thread])
        job->scratch[thread] = ph_alloc(1, sizeof(strip_scratch) + 2 * room);
    strip_scratch *scratch = job->scratch[thread];
    if (!scratch)
        return;
    uint8_t *plain = scratch->bytes, *deflated = plain + room;
    filter_rows(job->rows, first, count, plain);

    const size_t size = deflate_piece(scratch, plain, plain_size, first + count == job->rows->count,
                                      deflated, room);
    if (size > 0)
        job->strips[index] = (strip){ph_alloc_copy(deflated, size, 1), size, plain_size,
                                     isal_adler32(1, plain, plain_size)};
}

/* The Adler-32 sum (RFC 1950) of some bytes followed by a strip. */
static uint32_t extend_adler(uint32_t adler, const strip *next) {
    const uint64_t low_gain = (adler & 0xffff) + ADLER_MODULUS - 1;
    const uint64_t low = low_gain + (next->adler & 0xffff);
    const uint64_t high = (adler >> 16) + (next->adler >> 16) + low_gain * next->plain_size;
    return (uint32_t)(high % ADLER_MODULUS << 16 | low % ADLER_MODULUS);
}

static bool append_number(byte_buffer *buffer, uint32_t number) {
    const uint32_t big_endian = htonl(number);
    return bytes_append(buffer, &big_endian, 4);
}

static bool compress_fast(const png_rows *rows, pool *workers, byte_buffer *zlib) {
    strip_job job = {rows, MAX(STRIP_BYTES / rows->bytes_each, 1)};
    const size_t count = (rows->count + job.rows_each - 1) / job.rows_each;
    job.strips = ph_alloc_zeroed(count, sizeof(strip));
    if (!job.strips)
        return false;
    ph_pool_run(workers, count, deflate_strip, &job);
    for (int i = 0; i < ph_pool_threads(workers); i++)
        free(job.scratch[i]);

    bool whole = bytes_append(zlib, "\x78\x01", 2); /* deflate, with a window of 32 kB */
    uint32_t adler = 1;
    for (const strip *next = job.strips; next < job.strips + count; next++) {
        whole = whole && next->deflated && bytes_append(zlib, next->deflated, next->size);
        adler = extend_adler(adler, next);
        free(next->deflated);
    }
    free(job.strips);
    return whole && append_number(zlib, adler);
}

/* ---- Small: all rows at once ---- */

static bool compress_small(const png_rows *rows, byte_buffer *zlib) {
    const size_t size = rows->count * rows->bytes_each;
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(SMALL_LEVEL);
    uint8_t *plain = ph_alloc(filter_room(rows, rows->count), 1);
    if (compressor && plain &&
        RESERVE(zlib->data, zlib->capacity, libdeflate_zlib_compress_bound(compressor, size))) {
        filter_rows(rows, 0, rows->count, plain);
        zlib->size = libdeflate_zlib_compress(compressor, plain, size, zlib->data, zlib->capacity);
    }
    free(plain);
    libdeflate_free_compressor(compressor);
    return zlib->size > 0;
}

/* ---- Chunks ---- */

static bool append_chunk(byte_buffer *file, const char type[4], const void *data, size_t size) {
    return append_number(file, (uint32_t)size) && bytes_append(file, type, 4) &&
           bytes_append(file, data, size) &&
           append_number(file, libdeflate_crc32(0, file->data + file->size - size - 4, size + 4));
}

static bool append_header(byte_buffer *file, const png_rows *rows) {
    const uint32_t size[] = {htonl((uint32_t)rows->image->width), htonl((uint32_t)rows->count)};
    uint8_t header[13] = {[8] = LAYOUTS[rows->channels].bits, [9] = LAYOUTS[rows->channels].color};
    memcpy(header, size, sizeof size);
    return bytes_append(file, "\x89PNG\r\n\x1a\n", 8) &&
           append_chunk(file, "IHDR", header, sizeof header);
}

/* With no gamma there is no chunk, so that viewers show the bytes as they are. */
static bool append_gamma(byte_buffer *file, float gamma) {
    if (gamma == PHONG_GAMMA_NONE)
        return true;
    if (gamma == PHONG_GAMMA_SRGB) {
        const uint8_t perceptual_intent = 0;
        return append_chunk(file, "sRGB", &perceptual_intent, 1);
    }
    const uint32_t exponent = htonl((uint32_t)lround(100000.0 / gamma));
    return append_chunk(file, "gAMA", &exponent, sizeof exponent);
}

phong_status ph_encode_png(const phong_image *image, const image_encoding *encoding, pool *workers,
                           byte_buffer *file, phong_error *error) {
    png_channels channels = encoding->channels;
    if (channels == PNG_FEWEST)
        channels = ph_is_opaque(image) ? PNG_RGB : PNG_RGBA;
    const png_rows rows = {image, channels, (size_t)image->height,
                           1 + LAYOUTS[channels].file_bytes * (size_t)image->width};
    byte_buffer zlib = {0};
    bool whole = encoding->compression == COMPRESS_SMALL ? compress_small(&rows, &zlib)
                                                         : compress_fast(&rows, workers, &zlib);
    whole = whole && append_header(file, &rows) && append_gamma(file, encoding->gamma);
    for (size_t at = 0; whole && at < zlib.size; at += CHUNK_BYTES)
        whole = append_chunk(file, "IDAT", zlib.data + at, MIN(zlib.size - at, CHUNK_BYTES));
    free(zlib.data);
    return whole && append_chunk(file, "IEND", NULL, 0) ? PHONG_OK : FAIL_MEMORY(error);
}
