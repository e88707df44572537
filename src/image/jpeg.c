/* JPEG (ITU-T T.81). Threads encode strips as files of their own, with the same tables. A restart
 * marker puts a decoder back in its first state, so their scans can be joined by those. */
#include "image/encoders.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

enum {
    DEFAULT_QUALITY = 90,
    STRIP_BLOCKS = 1024, /* of 8x8 pixels */
    MARKER_BYTES = 2,
    BASELINE_FRAME = 0xc0,
    HEIGHT_IN_FRAME = 5, /* bytes after its marker starts */
    RESTART_MARKERS = 8,
    LEAST_ROOM = 1 << 14
};

/* ---- A strip ---- */

typedef struct strip {
    byte_buffer file;
    size_t scan_start;
    bool is_whole; /* otherwise memory ran out */
} strip;

typedef struct strip_job {
    const phong_image *image;
    const image_encoding *encoding;
    int rows_each;
    strip *strips;
} strip_job;

typedef struct jpeg_writer {
    struct jpeg_compress_struct jpeg;
    struct jpeg_error_mgr handlers;
    struct jpeg_destination_mgr sink;
    jmp_buf escape;
    byte_buffer *file;
} jpeg_writer;

static void give_up(j_common_ptr jpeg) { longjmp(((jpeg_writer *)jpeg->client_data)->escape, 1); }

static void offer_room(j_compress_ptr jpeg) {
    byte_buffer *file = ((jpeg_writer *)jpeg->client_data)->file;
    if (!RESERVE(file->data, file->capacity, file->size + LEAST_ROOM))
        give_up((j_common_ptr)jpeg);
    jpeg->dest->next_output_byte = file->data + file->size;
    jpeg->dest->free_in_buffer = file->capacity - file->size;
}

static boolean offer_more_room(j_compress_ptr jpeg) {
    byte_buffer *file = ((jpeg_writer *)jpeg->client_data)->file;
    file->size = file->capacity;
    offer_room(jpeg);
    return TRUE;
}

static void count_bytes(j_compress_ptr jpeg) {
    byte_buffer *file = ((jpeg_writer *)jpeg->client_data)->file;
    file->size = file->capacity - jpeg->dest->free_in_buffer;
}

/* Chroma keeps its full resolution, as half would smear the hard edges of a rendering. */
static void configure(j_compress_ptr jpeg, const strip_job *job, int rows) {
    jpeg->image_width = (JDIMENSION)job->image->width;
    jpeg->image_height = (JDIMENSION)rows;
    jpeg->input_components = 4;
    jpeg->in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, job->encoding->quality ? job->encoding->quality : DEFAULT_QUALITY, TRUE);
    jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1;
    if (job->encoding->compression == COMPRESS_SMALL)
        jpeg_simple_progression(jpeg);
    if (job->rows_each < job->image->height)
        jpeg->restart_in_rows = job->rows_each / DCTSIZE;
}

/* The writer belongs to the caller, because a jump leaves this function's variables undefined. */
static void write_strip(jpeg_writer *writer, const strip_job *job, size_t index) {
    if (setjmp(writer->escape))
        return;
    const int first = (int)index * job->rows_each;
    j_compress_ptr jpeg = &writer->jpeg;
    jpeg_create_compress(jpeg);
    jpeg->dest = &writer->sink;
    configure(jpeg, job, MIN(job->rows_each, job->image->height - first));
    jpeg_start_compress(jpeg, TRUE);
    JSAMPROW row = NULL;
    (void)jpeg_write_scanlines(jpeg, &row, 0); /* which writes the last of the headers */
    job->strips[index].scan_start = writer->file->capacity - writer->sink.free_in_buffer;
    while (jpeg->next_scanline < jpeg->image_height) {
        row = image_row(job->image, (size_t)first + jpeg->next_scanline);
        (void)jpeg_write_scanlines(jpeg, &row, 1);
    }
    jpeg_finish_compress(jpeg);
    job->strips[index].is_whole = true;
}

static void encode_strip(void *context, size_t index, int thread) {
    const strip_job *job = context;
    (void)thread;
    jpeg_writer writer = {.sink = {.init_destination = offer_room,
                                   .empty_output_buffer = offer_more_room,
                                   .term_destination = count_bytes},
                          .file = &job->strips[index].file};
    writer.jpeg.err = jpeg_std_error(&writer.handlers);
    writer.jpeg.client_data = &writer;
    writer.handlers.error_exit = give_up;
    write_strip(&writer, job, index);
    jpeg_destroy_compress(&writer.jpeg);
}

/* ---- Joining them ---- */

/* Each segment after the first marker has a marker and then its length. */
static void set_height(uint8_t *file, int height) {
    uint8_t *segment = file + MARKER_BYTES;
    while (segment[1] != BASELINE_FRAME)
        segment += MARKER_BYTES + (segment[2] << 8 | segment[3]);
    segment[HEIGHT_IN_FRAME] = (uint8_t)(height >> 8);
    segment[HEIGHT_IN_FRAME + 1] = (uint8_t)height;
}

/* The marker that ends each strip but the last becomes a restart marker. */
static bool join_strips(const strip *strips, size_t count, int height, byte_buffer *file) {
    for (size_t i = 0; i < count; i++) {
        const size_t start = i ? strips[i].scan_start : 0;
        if (!strips[i].is_whole ||
            !bytes_append(file, strips[i].file.data + start, strips[i].file.size - start))
            return false;
        if (i + 1 < count)
            file->data[file->size - 1] = (uint8_t)(JPEG_RST0 + i % RESTART_MARKERS);
    }
    if (count > 1)
        set_height(file->data, height);
    return true;
}

phong_status ph_encode_jpeg(const phong_image *image, const image_encoding *encoding, pool *workers,
                            byte_buffer *file, phong_error *error) {
    const int blocks_across = (image->width + DCTSIZE - 1) / DCTSIZE;
    strip_job job = {image, encoding, DCTSIZE * MAX(STRIP_BLOCKS / blocks_across, 1)};
    if (encoding->compression == COMPRESS_SMALL) /* its tables are fitted to the whole picture */
        job.rows_each = image->height;
    const size_t count = (size_t)((image->height + job.rows_each - 1) / job.rows_each);
    job.strips = ph_alloc_zeroed(count, sizeof(strip));
    if (!job.strips)
        return FAIL_MEMORY(error);
    ph_pool_run(workers, count, encode_strip, &job);
    const bool done = join_strips(job.strips, count, image->height, file);
    for (size_t i = 0; i < count; i++)
        free(job.strips[i].file.data);
    free(job.strips);
    return done ? PHONG_OK : FAIL_MEMORY(error);
}
