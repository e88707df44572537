#include "formats/rows.h"

#include "formats/number.h"

enum { NUMBERS_AT_ONCE = 64 };

typedef struct row_chunk {
    double_list values;
    LIST_OF(row_block) blocks; /* without their values, which follow one another */
} row_chunk;

static bool add_row(row_chunk *chunk, row_block row) {
    if (chunk->blocks.count) {
        row_block *last = &chunk->blocks.items[chunk->blocks.count - 1];
        if (last->width == row.width && last->line + last->count == row.line) {
            last->count++;
            return true;
        }
    }
    return PUSH(chunk->blocks, row);
}

static phong_status parse_row(text *lines, row_chunk *chunk, phong_error *error) {
    row_block row = {.count = 1, .line = lines->line};
    for (size_t count = NUMBERS_AT_ONCE; count == NUMBERS_AT_ONCE;) {
        NEED(MAKE_ROOM(chunk->values, NUMBERS_AT_ONCE));
        TRY(ph_read_numbers(lines, chunk->values.items + chunk->values.count, NUMBERS_AT_ONCE,
                            &count, error));
        chunk->values.count += count;
        row.width += count;
    }
    NEED(row.width == 0 || add_row(chunk, row));
    return PHONG_OK;
}

static phong_status parse_rows(text *lines, void *result, phong_error *error) {
    row_chunk *chunk = result;
    chunk->values.count = chunk->blocks.count = 0;
    for (; lines->at < lines->end; next_line(lines))
        TRY(parse_row(lines, chunk, error));
    return PHONG_OK;
}

static void release_rows(void *result) {
    row_chunk *chunk = result;
    free(chunk->values.items);
    free(chunk->blocks.items);
}

phong_status ph_rows_open(row_stream *stream, model_load *load, uint64_t origin, uint64_t line) {
    static const chunk_parser PARSER = {sizeof(row_chunk), parse_rows, release_rows};
    *stream = (row_stream){0};
    return ph_chunks_open(&stream->chunks, load, &PARSER, origin, line);
}

phong_status ph_rows_peek(row_stream *stream) {
    if (stream->rows.count)
        return PHONG_OK;
    while (!stream->chunk || stream->next_block == stream->chunk->blocks.count) {
        void *result;
        TRY(ph_chunks_next(&stream->chunks, &result));
        stream->chunk = result;
        stream->next_block = 0;
        if (!result)
            return PHONG_OK;
        stream->rows.values = stream->chunk->values.items;
    }
    const row_block *block = &stream->chunk->blocks.items[stream->next_block++];
    stream->rows = (row_block){stream->rows.values, block->width, block->count,
                               stream->chunks.line_base + block->line};
    return PHONG_OK;
}

phong_status ph_add_listed_faces(model_load *load, const double *corners, size_t size, size_t count,
                                 size_t vertices, uint64_t line) {
    index_list *all = &load->mesh.corners;
    const size_t total = size * count;
    TRY(ph_collect_faces(&load->mesh, size, count));
    NEED(MAKE_ROOM(*all, total));
    for (size_t i = 0; i < total; i++) {
        if (!is_whole_below(corners[i], (double)vertices))
            return FAIL_AT(load, line ? line + i / size : 0,
                           "face uses vertex %.15g, but there are %zu, counting from 0", corners[i],
                           vertices);
        all->items[all->count + i] = (uint32_t)corners[i];
    }
    all->count += total;
    return PHONG_OK;
}
