/* Geomview's Object File Format, as text. */
#include "formats/number.h"
#include "formats/readers.h"
#include "formats/rows.h"

enum { HEAD_BYTES = 256 << 10 };

typedef struct off_reader {
    model_load *load;
    bool has_texture, has_colors, has_normals, has_dimension;
    size_t vertex_count, face_count;
    row_stream body;
} off_reader;

/* Moves over [ST][C][N][4][n]OFF, which the first count may follow with no blank. */
static bool take_keyword(text *head, off_reader *reader) {
    if (!ph_text_find_word(head))
        return false;
    word rest = word_at(head->at);
    for (; rest.length && !word_starts(rest, "off"); rest.at++, rest.length--) {
        if (!strchr("STCN4nstc", *rest.at))
            return false;
        reader->has_texture |= lower_case(*rest.at) == 't';
        reader->has_colors |= lower_case(*rest.at) == 'c';
        reader->has_normals |= *rest.at == 'N';
        reader->has_dimension |= *rest.at == '4' || *rest.at == 'n';
    }
    if (rest.length == 0 || (rest.length > 3 && !is_digit(rest.at[3]) && rest.at[3] != '#'))
        return false;
    head->at = rest.at + 3;
    return true;
}

bool ph_is_off(const input *file, text head) {
    (void)file;
    return take_keyword(&head, &(off_reader){0});
}

/* Peeks at the row of an item, which must be there. */
static phong_status expect_row(off_reader *reader, const char *items, size_t done, size_t count) {
    TRY(ph_rows_peek(&reader->body));
    if (reader->body.rows.count == 0)
        return FAIL_AT(reader->load, 0, "the file is cut short: it counts %zu %s, but holds %zu",
                       count, items, done);
    return PHONG_OK;
}

static phong_status read_counts(off_reader *reader) {
    TRY(ph_rows_peek(&reader->body));
    const row_block row = reader->body.rows;
    if (row.count == 0)
        return FAIL_AT(reader->load, 0, "the file is cut short in its header");
    if (row.width < 2 || !is_whole_below(row.values[0], 0x1p53) ||
        !is_whole_below(row.values[1], 0x1p53))
        return FAIL_AT(reader->load, row.line, "expected the numbers of vertices and faces");
    reader->vertex_count = (size_t)row.values[0];
    reader->face_count = (size_t)row.values[1];
    skip_rows(&reader->body, 1);
    return PHONG_OK;
}

/* x y z, then a normal, a colour and texture coordinates, as the keyword says. */
static phong_status read_vertex(off_reader *reader, row_block row) {
    mesh_collector *mesh = &reader->load->mesh;
    const size_t color = reader->has_normals ? 6 : 3, after = reader->has_texture ? 2 : 0;
    if (row.width < color)
        return FAIL_AT(reader->load, row.line, "vertex has %zu of its %zu coordinates", row.width,
                       color);
    if (reader->has_normals)
        NEED(append_as_floats(&mesh->normals, row.values + 3, 3));
    if (reader->has_colors && row.width >= color + 3 + after)
        NEED(set_colors(&mesh->vertex_colors, mesh->position_count, row.values + color, 1));
    return ph_collect_positions(mesh, row.values, 1);
}

/* The number of corners, their vertices, and perhaps a colour. */
static phong_status read_face(off_reader *reader, row_block row) {
    mesh_collector *mesh = &reader->load->mesh;
    if (!is_whole_below(row.values[0], (double)row.width))
        return FAIL_AT(reader->load, row.line, "face counts %.15g corners, but lists %zu",
                       row.values[0], row.width - 1);
    const size_t size = (size_t)row.values[0];
    if (size == 0)
        return PHONG_OK;
    if (row.width >= 1 + size + 3)
        NEED(set_colors(&mesh->face_colors, mesh->face_count, row.values + 1 + size, 1));
    return ph_add_listed_faces(reader->load, row.values + 1, size, 1, reader->vertex_count,
                               row.line);
}

/* Only pairs, which list edges, may follow the faces. */
static phong_status read_rest(off_reader *reader) {
    const row_block *rows = &reader->body.rows;
    for (;; skip_rows(&reader->body, rows->count)) {
        TRY(ph_rows_peek(&reader->body));
        if (rows->count == 0)
            return PHONG_OK;
        if (rows->width != 2)
            return FAIL_AT(reader->load, rows->line, "there are more lines than the header counts");
    }
}

static phong_status read_body(off_reader *reader) {
    TRY(read_counts(reader));
    for (size_t i = 0; i < reader->vertex_count; i++, skip_rows(&reader->body, 1)) {
        TRY(expect_row(reader, "vertices", i, reader->vertex_count));
        TRY(read_vertex(reader, reader->body.rows));
    }
    for (size_t i = 0; i < reader->face_count; i++, skip_rows(&reader->body, 1)) {
        TRY(expect_row(reader, "faces", i, reader->face_count));
        TRY(read_face(reader, reader->body.rows));
    }
    if (reader->face_count == 0)
        TRY(ph_collect_faces(&reader->load->mesh, 1, reader->vertex_count));
    return read_rest(reader);
}

static phong_status read_file(off_reader *reader, byte_list *buffer) {
    model_load *load = reader->load;
    text head;
    TRY(ph_text_read_head(&load->file, HEAD_BYTES, buffer, &head, load->error));
    if (!take_keyword(&head, reader) && !is_digit(*head.at)) /* the keyword is optional */
        return FAIL_AT(load, 0, "not an OFF file: it does not start with \"OFF\"");
    text after = head;
    if (reader->has_dimension || word_is(next_word(&after), "binary"))
        return FAIL(load->error, PHONG_ERROR_UNSUPPORTED,
                    "%s: only OFF files of text in three dimensions are read", load->file.name);
    phong_status status =
        ph_rows_open(&reader->body, load, (uint64_t)(head.at - buffer->items), head.line);
    if (status == PHONG_OK)
        status = read_body(reader);
    ph_chunks_close(&reader->body.chunks);
    return status;
}

phong_status ph_read_off(model_load *load) {
    byte_list buffer = {0};
    const phong_status status = read_file(&(off_reader){.load = load}, &buffer);
    free(buffer.items);
    return status;
}
