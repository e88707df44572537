/* The body of an OFF or ASCII PLY file: lines of numbers, without comments and empty lines. */
#ifndef PHONG_FORMATS_ROWS_H
#define PHONG_FORMATS_ROWS_H

#include "formats/chunks.h"

/* Neighbouring lines that hold equally many numbers. */
typedef struct row_block {
    const double *values;
    size_t width, count;
    uint64_t line; /* of the first */
} row_block;

typedef struct row_stream {
    chunk_stream chunks;
    const struct row_chunk *chunk;
    size_t next_block;
    row_block rows; /* the next ones, after ph_rows_peek; none at the end of the file */
} row_stream;

/* origin is an offset on the given line. ph_chunks_close ends it, also on failure. */
phong_status ph_rows_open(row_stream *stream, model_load *load, uint64_t origin, uint64_t line);
phong_status ph_rows_peek(row_stream *stream);

/* Moves over the first count of the rows that were peeked at. */
static inline void skip_rows(row_stream *stream, size_t count) {
    stream->rows.values += count * stream->rows.width;
    stream->rows.count -= count;
    stream->rows.line += count;
}

/* Adds count faces of size corners each, which must be among the vertices, counting from 0. They
 * stand on one line each from the given one on, or on none if that is 0. */
phong_status ph_add_listed_faces(model_load *load, const double *corners, size_t size, size_t count,
                                 size_t vertices, uint64_t line);

#endif
