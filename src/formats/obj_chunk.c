/* The syntax of OBJ files. */
#include "formats/obj_chunk.h"

#include "formats/number.h"

enum { MAX_INDEX_DIGITS = 18 };

/* The indices of v/vt/vn. Those that are left out are 0. */
typedef struct corner {
    int64_t vertex, texture, normal;
} corner;

static phong_status parse_vertex(text *lines, obj_chunk *chunk, phong_error *error) {
    enum { MOST = 7 }; /* x y z r g b a */
    size_t count, *defined = &chunk->references[OBJ_VERTEX].defined;
    NEED(MAKE_ROOM(chunk->positions, MOST));
    double *values = chunk->positions.items + chunk->positions.count;
    TRY(ph_read_numbers(lines, values, MOST, &count, error));
    if (count < 3)
        return FAIL(error, PHONG_ERROR_FORMAT, "vertex has %zu of its 3 coordinates", count);
    if (count >= 6)
        NEED(set_colors(&chunk->colors, *defined, values + 3, 1));
    chunk->positions.count += 3;
    ++*defined;
    return PHONG_OK;
}

static phong_status parse_normal(text *lines, obj_chunk *chunk, phong_error *error) {
    double values[3];
    size_t count;
    TRY(ph_read_numbers(lines, values, 3, &count, error));
    if (count < 3)
        return FAIL(error, PHONG_ERROR_FORMAT, "normal has %zu of its 3 coordinates", count);
    NEED(append_as_floats(&chunk->normals, values, 3));
    chunk->references[OBJ_NORMAL].defined++;
    return PHONG_OK;
}

/* What is no number becomes NaN rather than an error, as a model without maps needs none of this.
 */
static phong_status parse_uv(text *lines, obj_chunk *chunk) {
    double values[2] = {NAN, 0};
    for (size_t i = 0; i < 2 && has_word(lines); i++)
        if (!ph_parse_number(lines, &values[i]))
            values[i] = NAN;
    NEED(append_as_floats(&chunk->uvs, values, 2));
    chunk->references[OBJ_UV].defined++;
    return PHONG_OK;
}

/* Stays at at, and gives 0, if no index is there. */
static inline const char *take_index(const char *at, int64_t *index) {
    const bool negative = *at == '-';
    const char *first = negative || *at == '+' ? at + 1 : at;
    uint64_t size = 0;
    const char *end = take_many_digits(first, &size);
    *index = 0;
    if (end == first || end - first > MAX_INDEX_DIGITS)
        return at;
    *index = negative ? -(int64_t)size : (int64_t)size;
    return end;
}

static inline phong_status parse_corner(text *lines, corner *read, phong_error *error) {
    *read = (corner){0};
    const char *at = take_index(lines->at, &read->vertex);
    const bool has_vertex = at != lines->at;
    if (*at == '/')
        at = take_index(at + 1, &read->texture);
    if (*at == '/')
        at = take_index(at + 1, &read->normal);
    if (!has_vertex || !(ends_word(*at) || *at == '#' || *at == '\\'))
        return FAIL(error, PHONG_ERROR_FORMAT, "\"%.*s\" is not a vertex number",
                    SHOWN(word_at(lines->at)));
    if (read->vertex == 0)
        return FAIL(error, PHONG_ERROR_FORMAT, "face uses vertex 0, but they count from 1");
    lines->at = at;
    return PHONG_OK;
}

/* Gives an index to the corner at place. An index that is out of range is found out later. */
static inline bool refer(obj_references *to, size_t place, int64_t index, uint64_t line) {
    if (to->indices.count < place && !pad_indices(&to->indices, place, NO_INDEX))
        return false;
    if (index > to->highest.index)
        to->highest = (obj_mention){index, 0, line};
    if (index > 0)
        return PUSH(to->indices, (uint32_t)(index - 1));
    const int64_t local = (int64_t)to->defined + index;
    if (local < (int64_t)to->lowest.defined + to->lowest.index)
        to->lowest = (obj_mention){index, to->defined, line};
    return PUSH(to->relative, (uint32_t)place) && PUSH(to->indices, (uint32_t)local);
}

static inline bool add_corner(obj_chunk *chunk, corner read, uint64_t line) {
    const size_t place = chunk->references[OBJ_VERTEX].indices.count;
    return refer(&chunk->references[OBJ_VERTEX], place, read.vertex, line) &&
           (!read.texture || refer(&chunk->references[OBJ_UV], place, read.texture, line)) &&
           (!read.normal || refer(&chunk->references[OBJ_NORMAL], place, read.normal, line));
}

static inline bool add_face(obj_chunk *chunk, size_t size) {
    if (chunk->events.count) {
        obj_event *last = &chunk->events.items[chunk->events.count - 1];
        if (last->kind == OBJ_FACES && last->value == size) {
            last->count++;
            return true;
        }
    }
    return PUSH(chunk->events, ((obj_event){OBJ_FACES, size, 1, 0}));
}

static phong_status add_event(obj_chunk *chunk, obj_event_kind kind, word name, uint64_t line) {
    NEED(PUSH(chunk->events, ((obj_event){kind, chunk->names.count, 0, line})) &&
         APPEND(chunk->names, name.at, name.length) && PUSH(chunk->names, 0));
    return PHONG_OK;
}

static void drop_corners(obj_chunk *chunk, size_t count) {
    const size_t kept = chunk->references[OBJ_VERTEX].indices.count - count;
    for (obj_references *to = chunk->references; to < chunk->references + OBJ_ATTRIBUTES; to++) {
        to->indices.count = MIN(to->indices.count, kept);
        while (to->relative.count && to->relative.items[to->relative.count - 1] >= kept)
            to->relative.count--;
    }
}

static phong_status parse_face(text *lines, obj_chunk *chunk, phong_error *error) {
    size_t size = 0, textures = 0, normals = 0;
    for (; has_word(lines); size++) {
        corner read;
        TRY(parse_corner(lines, &read, error));
        NEED(add_corner(chunk, read, lines->line));
        textures += read.texture != 0;
        normals += read.normal != 0;
    }
    const bool ends_file = lines->unended && lines->at + 1 == lines->end;
    if (ends_file && (size < 3 || textures == size - 1 || normals == size - 1))
        return FAIL(error, PHONG_ERROR_FORMAT, "the file is cut short in the middle of a face");
    if (size < 3) {
        drop_corners(chunk, size);
        return add_event(chunk, OBJ_SHORT_FACE, word_of(""), lines->line);
    }
    NEED(add_face(chunk, size));
    return PHONG_OK;
}

/* Each corner is a point, or ends a line that starts at the corner before. */
static phong_status parse_path(text *lines, obj_chunk *chunk, bool joined, phong_error *error) {
    for (corner previous = {0}, read; has_word(lines); previous = read) {
        TRY(parse_corner(lines, &read, error));
        if (!joined)
            NEED(add_corner(chunk, read, lines->line) && add_face(chunk, 1));
        else if (previous.vertex)
            NEED(add_corner(chunk, previous, lines->line) && add_corner(chunk, read, lines->line) &&
                 add_face(chunk, 2));
    }
    return PHONG_OK;
}

static phong_status parse_group(text *lines, obj_chunk *chunk) {
    const word name = next_word(lines);
    uint64_t group = 0;
    if (take_digits(name.at, &group) == name.at)
        group = name.length && !word_among(name, "off null");
    NEED(PUSH(chunk->events, ((obj_event){OBJ_GROUP, MIN(group, UINT32_MAX), 0, 0})));
    return PHONG_OK;
}

static phong_status parse_rare(text *lines, word keyword, obj_chunk *chunk, phong_error *error) {
    if (word_among(keyword, "l p"))
        return parse_path(lines, chunk, word_is(keyword, "l"), error);
    if (word_is(keyword, "s"))
        return parse_group(lines, chunk);
    if (word_among(keyword, "usemtl mtllib")) {
        const word name = ph_text_name(lines);
        return add_event(chunk, word_is(keyword, "usemtl") ? OBJ_USEMTL : OBJ_MTLLIB, name, 0);
    }
    if (word_among(keyword, "curv surf"))
        return add_event(chunk, OBJ_FREE_FORM, keyword, lines->line);
    if (!word_among(keyword, OBJ_IGNORED))
        return add_event(chunk, OBJ_UNKNOWN, keyword, lines->line);
    return PHONG_OK;
}

static phong_status parse_statement(text *lines, obj_chunk *chunk, phong_error *error) {
    const word keyword = next_word(lines);
    if (word_is(keyword, "f"))
        TRY(parse_face(lines, chunk, error));
    else if (word_is(keyword, "v"))
        TRY(parse_vertex(lines, chunk, error));
    else if (word_is(keyword, "vn"))
        TRY(parse_normal(lines, chunk, error));
    else if (word_is(keyword, "vt"))
        TRY(parse_uv(lines, chunk));
    else if (keyword.length)
        TRY(parse_rare(lines, keyword, chunk, error));
    while (has_word(lines)) /* what is left may go on over several lines */
        lines->at += word_at(lines->at).length;
    return PHONG_OK;
}

phong_status ph_obj_parse_chunk(text *lines, void *result, phong_error *error) {
    obj_chunk *chunk = result;
    chunk->positions.count = chunk->normals.count = chunk->colors.values.count = 0;
    chunk->uvs.count = chunk->events.count = chunk->names.count = 0;
    for (obj_references *to = chunk->references; to < chunk->references + OBJ_ATTRIBUTES; to++) {
        to->defined = to->indices.count = to->relative.count = 0;
        to->highest = to->lowest = (obj_mention){0};
    }
    for (; lines->at < lines->end; next_line(lines))
        TRY(parse_statement(lines, chunk, error));
    return PHONG_OK;
}

void ph_obj_release_chunk(void *result) {
    obj_chunk *chunk = result;
    free(chunk->positions.items);
    free(chunk->normals.items);
    free(chunk->uvs.items);
    free(chunk->colors.values.items);
    free(chunk->events.items);
    free(chunk->names.items);
    for (size_t i = 0; i < OBJ_ATTRIBUTES; i++) {
        free(chunk->references[i].indices.items);
        free(chunk->references[i].relative.items);
    }
}
