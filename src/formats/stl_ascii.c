#include "formats/chunks.h"
#include "formats/number.h"
#include "formats/stl.h"

typedef enum solid_state { SOLID_UNCHANGED, SOLID_OPEN, SOLID_CLOSED } solid_state;

/* A place where a facet must have ended. */
typedef struct facet_end {
    size_t vertices; /* of the chunk, before it */
    uint64_t line;
} facet_end;

typedef struct stl_chunk {
    double_list positions;
    LIST_OF(facet_end) ends;
    solid_state state; /* after the chunk */
} stl_chunk;

static phong_status parse_vertex(text *lines, stl_chunk *chunk, phong_error *error) {
    size_t count;
    NEED(MAKE_ROOM(chunk->positions, 3));
    TRY(ph_read_numbers(lines, chunk->positions.items + chunk->positions.count, 3, &count, error));
    if (count < 3)
        return FAIL(error, PHONG_ERROR_FORMAT, "vertex has %zu of its 3 coordinates", count);
    chunk->positions.count += 3;
    return PHONG_OK;
}

static phong_status end_facet(stl_chunk *chunk, solid_state state, uint64_t line) {
    const facet_end end = {chunk->positions.count / 3, line};
    chunk->state = state;
    if (chunk->ends.count == 0 || chunk->ends.items[chunk->ends.count - 1].vertices < end.vertices)
        NEED(PUSH(chunk->ends, end));
    return PHONG_OK;
}

/* A solid's name may hold any word, and the whole solid may be on one line. */
static void skip_name(text *lines) {
    for (text ahead = *lines; has_word(&ahead); *lines = ahead) {
        const word next = next_word(&ahead);
        text after = ahead;
        if (word_is(next, "facet") && word_is(next_word(&after), "normal"))
            return;
    }
}

static phong_status parse_word(text *lines, stl_chunk *chunk, phong_error *error) {
    const word keyword = next_word(lines);
    if (word_is(keyword, "vertex"))
        return parse_vertex(lines, chunk, error);
    if (word_is(keyword, "facet") || word_is(keyword, "endloop"))
        return end_facet(chunk, SOLID_OPEN, lines->line);
    text after = *lines;
    const bool closes = word_starts(keyword, "endsolid") ||
                        (word_is(keyword, "end") && word_is(next_word(&after), "solid"));
    if (!closes && !word_is(keyword, "solid"))
        return PHONG_OK;
    skip_name(lines);
    return end_facet(chunk, closes ? SOLID_CLOSED : SOLID_OPEN, lines->line);
}

static phong_status parse_chunk(text *lines, void *result, phong_error *error) {
    stl_chunk *chunk = result;
    chunk->positions.count = chunk->ends.count = 0;
    chunk->state = SOLID_UNCHANGED;
    for (; lines->at < lines->end; next_line(lines))
        while (has_word(lines))
            TRY(parse_word(lines, chunk, error));
    return PHONG_OK;
}

static void release_chunk(void *result) {
    stl_chunk *chunk = result;
    free(chunk->positions.items);
    free(chunk->ends.items);
}

typedef struct stl_reader {
    model_load *load;
    solid_state state;
} stl_reader;

static phong_status add_chunk(void *context, void *result, uint64_t line_base) {
    stl_reader *reader = context;
    const stl_chunk *chunk = result;
    mesh_collector *mesh = &reader->load->mesh;
    for (size_t i = 0; i < chunk->ends.count; i++) {
        const facet_end end = chunk->ends.items[i];
        const size_t size = mesh->position_count + end.vertices - mesh->corner_count;
        if (size >= 3)
            TRY(ph_collect_faces(mesh, size, 1));
        else if (size)
            return FAIL_AT(reader->load, line_base + end.line, "facet has %zu of its 3 vertices",
                           size);
    }
    if (chunk->state != SOLID_UNCHANGED)
        reader->state = chunk->state;
    return ph_collect_positions(mesh, chunk->positions.items, chunk->positions.count / 3);
}

phong_status ph_read_ascii_stl(model_load *load) {
    static const chunk_parser PARSER = {sizeof(stl_chunk), parse_chunk, release_chunk};
    stl_reader reader = {load, SOLID_OPEN};
    TRY(ph_chunks_each(load, &PARSER, add_chunk, &reader));
    if (reader.state == SOLID_OPEN || load->mesh.corner_count < load->mesh.position_count)
        return FAIL_AT(load, 0, "the file is cut short: there is no \"endsolid\" at its end");
    return PHONG_OK;
}
