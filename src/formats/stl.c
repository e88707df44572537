/* STL, binary and ASCII. Facet normals are often zero or wrong, so they are not read. */
#include "formats/chunks.h"
#include "formats/number.h"
#include "formats/readers.h"
#include "kernel/geometry.h"
#include "scene/xyz_hash.h"

#include <stdatomic.h>

enum {
    COUNT_OFFSET = 80,
    HEADER_BYTES = 84,
    FACET_BYTES = 50, /* a normal, three corners and two spare bytes */
    NORMAL_BYTES = 12,
    FACETS_AT_ONCE = 640,                  /* on the stack */
    FACETS_PER_TASK = 20 * FACETS_AT_ONCE, /* whose corners can be counted in 16 bits */
    MAX_TASKS = 32,                        /* at a time */
    RECENT_BITS = 13,
    USUAL_TRAILING_BYTES = 4096,
    HEAD_BYTES = 1024
};

/* ---- Binary ---- */

static bool read_count(const input *file, uint64_t *count) {
    uint32_t stored = 0;
    const bool is_there = file->size >= HEADER_BYTES &&
                          ph_input_read(file, COUNT_OFFSET, 4, &stored, NULL) == PHONG_OK;
    *count = le32toh(stored);
    return is_there;
}

bool ph_has_stl_size(const input *file) {
    uint64_t count;
    return read_count(file, &count) &&
           file->size - (HEADER_BYTES + count * FACET_BYTES) <= (count ? USUAL_TRAILING_BYTES : 0);
}

/* A vertex is listed about six times, mostly close together. Leaving out those repeats here, while
 * they are in cache, spares every later step five sixths of its memory. */
typedef struct recent_positions {
    float *kept;
    size_t count;
    uint16_t places[1 << RECENT_BITS]; /* by hash */
} recent_positions;

static inline uint32_t keep_position(recent_positions *recent, const char *stored) {
    uint16_t *place = &recent->places[hash_xyz(stored) >> (HASH_BITS - RECENT_BITS)];
    if (recent->count == 0 || !same_xyz(recent->kept + 3 * (size_t)*place, stored)) {
        memcpy(recent->kept + 3 * recent->count, stored, XYZ_BYTES);
        *place = (uint16_t)recent->count++;
    }
    return *place;
}

static void swap_to_host(float *values, size_t count) {
    for (size_t i = 0; BYTE_ORDER != LITTLE_ENDIAN && i < count; i++) {
        uint32_t bits;
        memcpy(&bits, values + i, sizeof bits);
        bits = le32toh(bits);
        memcpy(values + i, &bits, sizeof bits);
    }
}

/* Some tasks' worth of facets. Each task puts its positions where they would be if none of the
 * round's were left out, and numbers them from 0. */
typedef struct facet_round {
    model_load *load;
    size_t first;
    size_t kept[MAX_TASKS]; /* positions */
    atomic_bool failed;     /* whoever sets it writes the error */
} facet_round;

static void read_facets(void *context, size_t begin, size_t end) {
    facet_round *round = context;
    const mesh_collector *mesh = &round->load->mesh;
    recent_positions recent = {mesh->float_positions.items + mesh->float_positions.count +
                               9 * begin};

    char facets[FACETS_AT_ONCE][FACET_BYTES];
    for (size_t first = begin; first < end; first += FACETS_AT_ONCE) {
        const size_t count = MIN(end - first, FACETS_AT_ONCE);
        phong_error error;
        if (ph_input_read(&round->load->file, HEADER_BYTES + (round->first + first) * FACET_BYTES,
                          count * FACET_BYTES, facets, &error) != PHONG_OK) {
            if (!atomic_exchange(&round->failed, true))
                *round->load->error = error;
            return;
        }
        uint32_t *corners = mesh->corners.items + 3 * (round->first + first);
        for (size_t i = 0; i < count; i++)
            for (size_t k = 0; k < 3; k++)
                corners[3 * i + k] =
                    keep_position(&recent, facets[i] + NORMAL_BYTES + k * XYZ_BYTES);
    }
    swap_to_host(recent.kept, 3 * recent.count);
    round->kept[begin / FACETS_PER_TASK] = recent.count;
}

static void close_gaps(const facet_round *round, size_t count) {
    mesh_collector *mesh = &round->load->mesh;
    float_list *positions = &mesh->float_positions;
    const float *fresh = positions->items + positions->count;
    for (size_t begin = 0; begin < count; begin += FACETS_PER_TASK) {
        const size_t kept = round->kept[begin / FACETS_PER_TASK],
                     past = 3 * (round->first + MIN(begin + FACETS_PER_TASK, count));
        memmove(positions->items + positions->count, fresh + 9 * begin, kept * XYZ_BYTES);
        for (size_t corner = mesh->corners.count; corner < past; corner++)
            mesh->corners.items[corner] += (uint32_t)mesh->position_count;
        mesh->corners.count = past;
        mesh->position_count += kept;
        positions->count += 3 * kept;
    }
}

static phong_status count_facets(model_load *load, uint64_t *count) {
    if (!read_count(&load->file, count))
        return FAIL_AT(load, 0, "the file is cut short in its header");
    const uint64_t bytes = load->file.size - HEADER_BYTES, room = bytes / FACET_BYTES;
    if (*count > room)
        return FAIL_AT(load, 0,
                       "the file is cut short: it counts %" PRIu64 " triangles, but holds %" PRIu64,
                       *count, room);
    if (*count == room || bytes % FACET_BYTES)
        return PHONG_OK;
    if (*count)
        return ph_load_warn(load, 0, "it counts %" PRIu64 " triangles, but has room for %" PRIu64,
                            *count, room);
    *count = room; /* a program that writes to a pipe cannot go back to fill in the count */
    return PHONG_OK;
}

static phong_status read_binary(model_load *load) {
    mesh_collector *mesh = &load->mesh;
    uint64_t count;
    TRY(count_facets(load, &count));
    TRY(ph_collect_faces(mesh, 3, count));
    NEED(MAKE_ROOM(mesh->float_positions, 9 * count + RECORD_PADDING) &&
         MAKE_ROOM(mesh->corners, 3 * count + RECORD_PADDING));
    mesh->was_soup = true;
    const size_t tasks = MIN(2 * (size_t)ph_pool_threads(load->workers), MAX_TASKS);
    for (facet_round round = {load}; round.first < count; round.first += tasks * FACETS_PER_TASK) {
        const size_t facets = MIN(count - round.first, tasks * FACETS_PER_TASK);
        ph_pool_run_ranges(load->workers, facets, FACETS_PER_TASK, read_facets, &round);
        if (round.failed)
            return PHONG_ERROR_FILE;
        close_gaps(&round, facets);
    }
    return PHONG_OK;
}

/* ---- ASCII ---- */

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

static phong_status read_ascii(model_load *load) {
    static const chunk_parser PARSER = {sizeof(stl_chunk), parse_chunk, release_chunk};
    stl_reader reader = {load, SOLID_OPEN};
    TRY(ph_chunks_each(load, &PARSER, add_chunk, &reader));
    if (reader.state == SOLID_OPEN || load->mesh.corner_count < load->mesh.position_count)
        return FAIL_AT(load, 0, "the file is cut short: there is no \"endsolid\" at its end");
    return PHONG_OK;
}

/* ---- Telling them apart ---- */

static bool has_nul(text head) { return memchr(head.at, 0, (size_t)(head.end - head.at)); }

/* The header of a binary file may start with "solid" too. */
static bool is_ascii(const input *file, text head) {
    const bool is_text = !has_nul(head);
    if (ph_has_stl_size(file) || !ph_text_find_word(&head))
        return false;
    const word first = next_word(&head);
    if (!word_starts(first, "solid") && !word_is(first, "facet"))
        return false;
    next_line(&head);
    return is_text || (ph_text_find_word(&head) && word_is(next_word(&head), "facet"));
}

bool ph_is_stl(const input *file, text head) {
    return is_ascii(file, head) || ph_has_stl_size(file);
}

phong_status ph_read_stl(model_load *load) {
    byte_list buffer = {0};
    text head;
    phong_status status = ph_text_read_head(&load->file, HEAD_BYTES, &buffer, &head, load->error);
    if (status == PHONG_OK && is_ascii(&load->file, head))
        status = read_ascii(load);
    else if (status == PHONG_OK && load->file.size >= HEADER_BYTES && !has_nul(head) &&
             !ph_has_stl_size(&load->file))
        status = FAIL_AT(load, 0, "not an STL file: it is text, but does not start with \"solid\"");
    else if (status == PHONG_OK)
        status = read_binary(load);
    free(buffer.items);
    return status;
}
