/* Parses a text file on all threads, a few chunks of lines at a time, and hands over the results in
 * order. Where chunks begin depends only on the file. */
#ifndef PHONG_FORMATS_CHUNKS_H
#define PHONG_FORMATS_CHUNKS_H

#include "formats/load.h"
#include "formats/text.h"

enum { CHUNK_BYTES = 128 << 10 };

typedef struct chunk_parser {
    size_t result_size;
    /* result is zeroed, or is left from an earlier chunk. On failure, lines stays on the line at
     * fault and the message lacks its place. */
    phong_status (*parse)(text *lines, void *result, phong_error *error);
    void (*release)(void *result);
} chunk_parser;

typedef struct chunk_stream {
    model_load *load;
    const chunk_parser *parser;
    uint64_t origin, offset; /* of the first chunk, and of the first that is not yet parsed */
    uint64_t line_base;      /* added to a line of the present chunk, gives the file's line */
    uint64_t lines_passed;   /* line_base of the next chunk */
    byte_list *buffers;      /* one for each thread */
    struct chunk_slot *slots;
    size_t slot_count, parsed, taken;
} chunk_stream;

/* origin is an offset on the given line. The stream needs closing, also on failure. */
phong_status ph_chunks_open(chunk_stream *stream, model_load *load, const chunk_parser *parser,
                            uint64_t origin, uint64_t line);
/* The result lasts until the next call, and is NULL at the end of the file. */
phong_status ph_chunks_next(chunk_stream *stream, void **result);
void ph_chunks_close(chunk_stream *stream);

typedef phong_status chunk_consumer(void *context, void *result, uint64_t line_base);

/* All three for a whole file. */
phong_status ph_chunks_each(model_load *load, const chunk_parser *parser, chunk_consumer *consume,
                            void *context);

#endif
