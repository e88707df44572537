/* Through libjpeg's own interface, which tells a cut file from one with harmless stray bytes. */
#include "image/decoders.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

enum { MAX_SCANS = 100 }; /* each one costs a pass over the picture; encoders write about ten */

typedef struct jpeg_reader {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr handlers;
    struct jpeg_progress_mgr monitor;
    jmp_buf escape;
    phong_status status;
    phong_error *error;
} jpeg_reader;

static void give_up(j_common_ptr jpeg) {
    jpeg_reader *reader = jpeg->client_data;
    char cause[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, cause);
    if (jpeg->err->msg_code == JERR_OUT_OF_MEMORY)
        reader->status = PHONG_ERROR_MEMORY;
    else if (jpeg->err->msg_code == JWRN_JPEG_EOF)
        reader->status = FAIL_CUT(reader->error);
    else
        reader->status = FAIL_DECODING(reader->error, "JPEG", cause);
    longjmp(reader->escape, 1);
}

/* After these warnings, libjpeg would make up the rest of the picture. */
static void heed_message(j_common_ptr jpeg, int level) {
    (void)level;
    const int code = jpeg->err->msg_code;
    if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_MUST_RESYNC)
        give_up(jpeg);
}

static void count_scans(j_common_ptr jpeg) {
    jpeg_reader *reader = jpeg->client_data;
    if (reader->jpeg.input_scan_number <= MAX_SCANS)
        return;
    reader->status =
        FAIL(reader->error, PHONG_ERROR_LIMIT, "is past the limit of %d JPEG scans", MAX_SCANS);
    longjmp(reader->escape, 1);
}

/* Adobe's programs store the paper that shows, and others the ink. */
static void ink_to_rgba(const phong_image *image, bool is_adobe) {
    const unsigned flip = is_adobe ? 0 : 255;
    for (uint8_t *pixel = image->pixels; pixel < image->pixels + packed_size(image); pixel += 4) {
        for (int i = 0; i < 3; i++)
            pixel[i] = (uint8_t)(((pixel[i] ^ flip) * (pixel[3] ^ flip) + 127) / 255);
        pixel[3] = 255;
    }
}

static void read_pixels(j_decompress_ptr jpeg, const phong_image *image) {
    if (jpeg->out_color_space != JCS_CMYK)
        jpeg->out_color_space = JCS_EXT_RGBA;
    (void)jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row = image->pixels + 4 * (size_t)image->width * jpeg->output_scanline;
        (void)jpeg_read_scanlines(jpeg, &row, 1);
    }
    if (jpeg->out_color_space == JCS_CMYK)
        ink_to_rgba(image, jpeg->saw_Adobe_marker);
}

/* The reader belongs to the caller, because a jump leaves this function's variables undefined. */
static void run(jpeg_reader *reader, encoded_image file, const phong_image *image) {
    if (setjmp(reader->escape))
        return;
    jpeg_create_decompress(&reader->jpeg);
    reader->jpeg.progress = &reader->monitor;
    jpeg_mem_src(&reader->jpeg, file.bytes, file.size);
    (void)jpeg_read_header(&reader->jpeg, TRUE);
    if (image)
        read_pixels(&reader->jpeg, image);
}

/* Stops after the header if image is NULL. */
static phong_status read_jpeg(encoded_image file, image_header *header, const phong_image *image,
                              phong_error *error) {
    jpeg_reader reader = {.monitor.progress_monitor = count_scans, .error = error};
    reader.jpeg.err = jpeg_std_error(&reader.handlers);
    reader.jpeg.client_data = &reader;
    reader.handlers.error_exit = give_up;
    reader.handlers.emit_message = heed_message;
    run(&reader, file, image);
    *header = (image_header){reader.jpeg.image_width, reader.jpeg.image_height};
    jpeg_destroy_decompress(&reader.jpeg);
    return reader.status;
}

phong_status ph_read_jpeg_header(encoded_image file, image_header *header, phong_error *error) {
    return read_jpeg(file, header, NULL, error);
}

phong_status ph_decode_jpeg(encoded_image file, const phong_image *image, phong_error *error) {
    return read_jpeg(file, &(image_header){0}, image, error);
}
