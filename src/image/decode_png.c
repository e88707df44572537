#include "image/decode_png_stream.h"
#include "image/decoders.h"

#include <spng.h>

enum {
    MAX_CHUNK_BYTES = 64 << 20, /* of text and profiles, which may be compressed */
    MAX_DEFLATE_RATIO = 1032
};

static phong_status report(int result, phong_error *error) {
    if (result == SPNG_OK)
        return PHONG_OK;
    if (result == SPNG_EMEM)
        return PHONG_ERROR_MEMORY;
    if (result == SPNG_IO_EOF)
        return FAIL_CUT(error);
    return FAIL_DECODING(error, "PNG", spng_strerror(result));
}

phong_status ph_read_png_header(encoded_image file, image_header *header, phong_error *error) {
    spng_ctx *png = spng_ctx_new(0);
    struct spng_ihdr stated = {0};
    int result = png ? spng_set_png_buffer(png, file.bytes, file.size) : SPNG_EMEM;
    if (result == SPNG_OK)
        result = spng_get_ihdr(png, &stated);
    spng_ctx_free(png);
    const uint64_t pixels = (uint64_t)stated.width * stated.height;
    *header = (image_header){stated.width, stated.height,
                             pixels / 8 * stated.bit_depth / MAX_DEFLATE_RATIO};
    return report(result, error);
}

typedef struct png_job {
    png_stream *stream;
    const phong_image *image;
    int fault; /* the stream's, of which libspng would keep only that there was one */
    int result;
} png_job;

static int read_stream(spng_ctx *png, void *context, void *bytes, size_t count) {
    png_job *job = context;
    (void)png;
    job->fault = ph_png_stream_read(job->stream, bytes, count);
    return job->fault == SPNG_OK ? SPNG_OK : SPNG_IO_ERROR;
}

static int decode_pixels(png_job *job) {
    spng_ctx *png = spng_ctx_new(SPNG_CTX_IGNORE_ADLER32);
    int result = png ? spng_set_chunk_limits(png, MAX_CHUNK_BYTES, MAX_CHUNK_BYTES) : SPNG_EMEM;
    if (result == SPNG_OK)
        result = spng_set_crc_action(png, SPNG_CRC_USE, SPNG_CRC_DISCARD);
    if (result == SPNG_OK)
        result = spng_set_png_stream(png, read_stream, job);
    if (result == SPNG_OK)
        result = spng_decode_image(png, job->image->pixels, packed_size(job->image), SPNG_FMT_RGBA8,
                                   SPNG_DECODE_TRNS);
    spng_ctx_free(png);
    return job->fault != SPNG_OK ? job->fault : result;
}

/* The first task needs no other, so it is safe for one thread to take them in turn. */
static void decode_or_inflate(void *context, size_t index, int thread) {
    png_job *job = context;
    (void)thread;
    if (index > 0) {
        ph_png_stream_run_ahead(job->stream);
        return;
    }
    job->result = decode_pixels(job);
    ph_png_stream_stop(job->stream);
}

phong_status ph_decode_png(encoded_image file, const phong_image *image, phong_error *error) {
    png_job job = {ph_png_stream_create(file), image};
    if (!job.stream)
        return PHONG_ERROR_MEMORY;
    ph_pool_run(file.workers, 2, decode_or_inflate, &job);
    free(job.stream);
    return report(job.result, error);
}
