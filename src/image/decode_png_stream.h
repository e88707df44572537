/* A PNG file's bytes as they would be if its pixels were not compressed.
 *
 * libspng inflates with zlib, which takes most of its time. ISA-L is three times as fast, and can
 * run ahead on a second thread. */
#ifndef PHONG_IMAGE_DECODE_PNG_STREAM_H
#define PHONG_IMAGE_DECODE_PNG_STREAM_H

#include "image/decode.h"

typedef struct png_stream png_stream;

/* For free(). It borrows the file. NULL when memory runs out. */
png_stream *ph_png_stream_create(encoded_image file);

/* For one thread. Gives 0, or an error of libspng's. The chunks that it needs have been checked,
 * and their checksums mean nothing now. */
int ph_png_stream_read(png_stream *stream, uint8_t *bytes, size_t count);

/* For another thread, if there is one. It returns once the reader has stopped it. */
void ph_png_stream_run_ahead(png_stream *stream);
void ph_png_stream_stop(png_stream *stream);

#endif
