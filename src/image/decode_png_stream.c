#include "image/decode_png_stream.h"

#include "base/memory.h"

#include <endian.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <sched.h>
#include <spng.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>

enum {
    SIGNATURE_BYTES = 8,
    CHUNK_HEAD = 8, /* a length and a type */
    CHECKSUM_BYTES = 4,
    ZLIB_HEAD = 2,
    BLOCK_HEAD = 5, /* of a block that deflate merely stores */
    BLOCK_BYTES = UINT16_MAX,
    PIECES = 4 /* that are inflated ahead */
};

/* A chunk of one stored block. */
typedef struct piece {
    size_t size;
    int fault; /* for a reader who wants more than this */
    uint8_t bytes[CHUNK_HEAD + BLOCK_HEAD + BLOCK_BYTES + CHECKSUM_BYTES];
} piece;

struct png_stream {
    encoded_image file;

    /* The reader's. */
    encoded_image ready;
    int fault; /* after what is ready */
    bool has_begun_pixels;
    size_t opened; /* pieces */

    /* For whoever sets is_inflating. */
    atomic_bool is_inflating, is_stopped;
    atomic_size_t filled, released; /* pieces */
    size_t next_chunk, head_to_skip;
    struct inflate_state inflater;
    piece pieces[PIECES];
};

typedef struct chunk {
    encoded_image data; /* as much as the file has */
    size_t end;
    bool is_pixels, is_damaged;
} chunk;

static uint32_t big_endian_at(const uint8_t *bytes) {
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return be32toh(value);
}

/* False past the last. libspng itself checks those that it can do without. */
static bool read_chunk(encoded_image file, size_t offset, chunk *found) {
    if (file.size < CHUNK_HEAD || offset > file.size - CHUNK_HEAD)
        return false;
    const uint8_t *type = file.bytes + offset + 4, *data = file.bytes + offset + CHUNK_HEAD;
    const size_t size = MIN(big_endian_at(file.bytes + offset), file.size - offset - CHUNK_HEAD),
                 end = offset + CHUNK_HEAD + size + CHECKSUM_BYTES;
    const bool is_critical = (type[0] & 32) == 0;
    *found = (chunk){{data, size},
                     end,
                     memcmp(type, "IDAT", 4) == 0,
                     is_critical && end <= file.size &&
                         crc32_gzip_refl(0, type, 4 + size) != big_endian_at(data + size)};
    return true;
}

png_stream *ph_png_stream_create(encoded_image file) {
    png_stream *stream = ph_alloc(1, sizeof *stream);
    if (!stream)
        return NULL;
    memset(stream, 0, offsetof(png_stream, inflater));
    isal_inflate_init(&stream->inflater);
    stream->file = file;
    stream->head_to_skip = ZLIB_HEAD;
    stream->next_chunk = SIGNATURE_BYTES;
    chunk next = {0};
    while (read_chunk(file, stream->next_chunk, &next) && !next.is_pixels && !next.is_damaged)
        stream->next_chunk = next.end;
    stream->ready = (encoded_image){file.bytes, MIN(stream->next_chunk, file.size)};
    if (next.is_damaged || !next.is_pixels)
        stream->fault = next.is_damaged ? SPNG_ECHUNK_CRC : SPNG_IO_EOF;
    return stream;
}

static int feed_inflater(png_stream *stream) {
    chunk next;
    if (!read_chunk(stream->file, stream->next_chunk, &next))
        return SPNG_IO_EOF;
    if (!next.is_pixels || next.is_damaged)
        return next.is_pixels ? SPNG_ECHUNK_CRC : SPNG_EIDAT_TOO_SHORT;
    const size_t skipped = MIN(stream->head_to_skip, next.data.size);
    stream->head_to_skip -= skipped;
    stream->next_chunk = next.end;
    stream->inflater.next_in = (uint8_t *)next.data.bytes + skipped;
    stream->inflater.avail_in = (uint32_t)(next.data.size - skipped);
    return SPNG_OK;
}

static int fill_output(png_stream *stream) {
    struct inflate_state *inflater = &stream->inflater;
    for (;;) {
        if (isal_inflate(inflater) != ISAL_DECOMP_OK)
            return SPNG_EIDAT_STREAM;
        if (inflater->avail_out == 0)
            return SPNG_OK;
        if (inflater->block_state == ISAL_BLOCK_FINISH)
            return SPNG_EIDAT_TOO_SHORT;
        const int fault = inflater->avail_in == 0 ? feed_inflater(stream) : SPNG_OK;
        if (fault != SPNG_OK)
            return fault;
    }
}

static void fill_piece(png_stream *stream, piece *fresh) {
    uint8_t *block = fresh->bytes + CHUNK_HEAD;
    stream->inflater.next_out = block + BLOCK_HEAD;
    stream->inflater.avail_out = BLOCK_BYTES;
    fresh->fault = fill_output(stream);
    const uint32_t size = BLOCK_BYTES - MIN(stream->inflater.avail_out, BLOCK_BYTES),
                   length = htobe32(BLOCK_HEAD + size), sizes = htole32(~size << 16 | size);
    memcpy(fresh->bytes, &length, sizeof length);
    memcpy(fresh->bytes + sizeof length, (char[]){'I', 'D', 'A', 'T'}, 4);
    block[0] = 0;
    memcpy(block + 1, &sizes, sizeof sizes);
    memset(block + BLOCK_HEAD + size, 0, CHECKSUM_BYTES);
    fresh->size = CHUNK_HEAD + BLOCK_HEAD + size + CHECKSUM_BYTES;
    if (fresh->fault != SPNG_OK)
        stream->is_stopped = true;
}

/* Fills a piece unless there are that many, or the other thread is filling one. */
static void inflate_up_to(png_stream *stream, size_t count) {
    if (atomic_exchange(&stream->is_inflating, true)) {
        (void)sched_yield();
        return;
    }
    if (stream->filled < count && !stream->is_stopped) {
        fill_piece(stream, &stream->pieces[stream->filled % PIECES]);
        stream->filled++;
    }
    stream->is_inflating = false;
}

void ph_png_stream_run_ahead(png_stream *stream) {
    const struct timespec rest = {.tv_nsec = 20000}; /* less than the reader needs for a piece */
    while (!stream->is_stopped) {
        if (stream->filled < stream->released + PIECES)
            inflate_up_to(stream, stream->released + PIECES);
        else
            (void)nanosleep(&rest, NULL);
    }
}

void ph_png_stream_stop(png_stream *stream) { stream->is_stopped = true; }

static void make_more_ready(png_stream *stream) {
    static const uint8_t zlib_head[CHUNK_HEAD + ZLIB_HEAD + CHECKSUM_BYTES] = {
        0, 0, 0, ZLIB_HEAD, 'I', 'D', 'A', 'T', 0x78, 0x01};
    if (!stream->has_begun_pixels) {
        stream->has_begun_pixels = true;
        stream->ready = (encoded_image){zlib_head, sizeof zlib_head};
        return;
    }
    stream->released = stream->opened;
    while (stream->filled == stream->opened)
        inflate_up_to(stream, stream->opened + 1);
    const piece *next = &stream->pieces[stream->opened++ % PIECES];
    stream->ready = (encoded_image){next->bytes, next->size};
    stream->fault = next->fault;
}

int ph_png_stream_read(png_stream *stream, uint8_t *bytes, size_t count) {
    for (;;) {
        const size_t taken = MIN(count, stream->ready.size);
        memcpy(bytes, stream->ready.bytes, taken);
        stream->ready.bytes += taken;
        stream->ready.size -= taken;
        bytes += taken;
        count -= taken;
        if (count == 0 || stream->fault != SPNG_OK)
            return count == 0 ? SPNG_OK : stream->fault;
        make_more_ready(stream);
    }
}
