#include "formats/chunks.h"

enum { SLOTS_PER_THREAD = 8, MAX_SLOTS = 48 };

typedef struct chunk_slot {
    void *result;   /* on cache lines of its own */
    uint64_t lines; /* in the chunk, or up to the one at fault; 0 if the fault has no line */
    phong_status status;
    phong_error error;
} chunk_slot;

static uint64_t chunks_left(const chunk_stream *stream) {
    const uint64_t size = stream->load->file.size;
    return (size - MIN(stream->offset, size) + CHUNK_BYTES - 1) / CHUNK_BYTES;
}

phong_status ph_chunks_open(chunk_stream *stream, model_load *load, const chunk_parser *parser,
                            uint64_t origin, uint64_t line) {
    *stream = (chunk_stream){load, parser, origin, origin, .lines_passed = line - 1};
    const size_t threads = (size_t)ph_pool_threads(load->workers);
    const size_t most = threads == 1 ? 1 : MIN(threads * SLOTS_PER_THREAD, MAX_SLOTS);
    const size_t count = MIN(most, chunks_left(stream));
    stream->buffers = ph_alloc_zeroed(threads, sizeof *stream->buffers);
    stream->slots = ph_alloc(count, sizeof *stream->slots);
    NEED(stream->buffers && stream->slots);
    for (; stream->slot_count < count; stream->slot_count++) {
        void *result = ph_alloc_aligned(1, parser->result_size);
        NEED(result);
        stream->slots[stream->slot_count].result = memset(result, 0, parser->result_size);
    }
    return PHONG_OK;
}

static void parse_chunk(void *context, size_t index, int thread) {
    const chunk_stream *stream = context;
    chunk_slot *slot = &stream->slots[index];
    const uint64_t begin = stream->offset + index * CHUNK_BYTES;
    text lines;
    slot->lines = 0;
    slot->status =
        ph_text_read_lines(&stream->load->file, stream->origin, begin, begin + CHUNK_BYTES,
                           &stream->buffers[thread], &lines, &slot->error);
    if (slot->status != PHONG_OK)
        return;
    slot->status = stream->parser->parse(&lines, slot->result, &slot->error);
    slot->lines = lines.line - (slot->status == PHONG_OK);
}

static phong_status report(const chunk_stream *stream, const chunk_slot *slot) {
    if (slot->status == PHONG_ERROR_MEMORY)
        return slot->status;
    if (slot->lines == 0)
        return FAIL(stream->load->error, slot->status, "%s", slot->error.message);
    return FAIL_AT(stream->load, stream->line_base + slot->lines, "%s", slot->error.message);
}

phong_status ph_chunks_next(chunk_stream *stream, void **result) {
    *result = NULL;
    if (stream->taken == stream->parsed) {
        stream->taken = 0;
        stream->parsed = MIN(stream->slot_count, chunks_left(stream));
        ph_pool_run(stream->load->workers, stream->parsed, parse_chunk, stream);
        stream->offset += stream->parsed * CHUNK_BYTES;
    }
    if (stream->parsed == 0)
        return PHONG_OK;
    const chunk_slot *slot = &stream->slots[stream->taken++];
    stream->line_base = stream->lines_passed;
    stream->lines_passed += slot->lines;
    *result = slot->result;
    return slot->status == PHONG_OK ? PHONG_OK : report(stream, slot);
}

void ph_chunks_close(chunk_stream *stream) {
    for (size_t i = 0; i < stream->slot_count; i++) {
        stream->parser->release(stream->slots[i].result);
        free(stream->slots[i].result);
    }
    for (int i = 0; stream->buffers && i < ph_pool_threads(stream->load->workers); i++)
        free(stream->buffers[i].items);
    free(stream->slots);
    free(stream->buffers);
}

static phong_status consume_all(chunk_stream *stream, chunk_consumer *consume, void *context) {
    for (;;) {
        void *result;
        TRY(ph_chunks_next(stream, &result));
        if (!result)
            return PHONG_OK;
        TRY(consume(context, result, stream->line_base));
    }
}

phong_status ph_chunks_each(model_load *load, const chunk_parser *parser, chunk_consumer *consume,
                            void *context) {
    chunk_stream stream;
    phong_status status = ph_chunks_open(&stream, load, parser, 0, 1);
    if (status == PHONG_OK)
        status = consume_all(&stream, consume, context);
    ph_chunks_close(&stream);
    return status;
}
