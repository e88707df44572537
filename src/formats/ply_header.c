#include "formats/number.h"
#include "formats/ply.h"
#include "formats/readers.h"
#include "formats/textures.h"

#include <stdio.h>

enum { MAX_HEADER_KIB = 256 };

bool ph_is_ply(const input *file, text head) {
    return !ph_has_stl_size(file) && ph_text_find_word(&head) && word_is(next_word(&head), "ply");
}

static void copy_name(word name, char copy[MAX_PLY_NAME]) {
    (void)snprintf(copy, MAX_PLY_NAME, "%.*s", SHOWN(name));
}

static phong_status read_format(model_load *load, text *lines, ply_header *header) {
    static const char *const NAMES[] = {"ascii", "binary_little_endian", "binary_big_endian"};
    const word name = next_word(lines);
    for (header->encoding = 0; header->encoding < PLY_UNKNOWN; header->encoding++)
        if (word_is(name, NAMES[header->encoding]))
            return PHONG_OK;
    return FAIL_AT(load, lines->line, "unknown format \"%.*s\"", SHOWN(name));
}

static phong_status read_element(model_load *load, text *lines, ply_header *header) {
    ply_element element = {0};
    copy_name(next_word(lines), element.name);
    const word count = next_word(lines);
    if (count.length == 0 || count.length > 19 ||
        take_digits(count.at, &element.count) != lines->at)
        return FAIL_AT(load, lines->line, "\"%.*s\" is not a count", SHOWN(count));
    NEED(PUSH(header->elements, element));
    return PHONG_OK;
}

static phong_status match_type(model_load *load, word name, uint64_t line, ply_type *type) {
    static const char *const NAMES[PLY_TYPES] = {
        "char int8",   "uchar uint8", "short int16", "ushort uint16", "int int32",
        "uint uint32", "int64",       "uint64",      "float float32", "double float64"};
    for (*type = 0; *type < PLY_TYPES; ++*type)
        if (word_among(name, NAMES[*type]))
            return PHONG_OK;
    return FAIL_AT(load, line, "unknown type \"%.*s\"", SHOWN(name));
}

static phong_status read_property(model_load *load, text *lines, ply_header *header) {
    if (header->elements.count == 0)
        return FAIL_AT(load, lines->line, "a property comes before any element");
    ply_element *element = &header->elements.items[header->elements.count - 1];
    if (element->properties.count == MAX_PLY_PROPERTIES)
        return FAIL(load->error, PHONG_ERROR_LIMIT, "%s: past the limit of %d properties",
                    load->file.name, MAX_PLY_PROPERTIES);
    word type = next_word(lines);
    ply_property property = {.is_list = word_is(type, "list")};
    if (property.is_list) {
        type = next_word(lines);
        TRY(match_type(load, type, lines->line, &property.count_type));
        type = next_word(lines);
    }
    TRY(match_type(load, type, lines->line, &property.type));
    copy_name(next_word(lines), property.name);
    NEED(PUSH(element->properties, property));
    return PHONG_OK;
}

/* Scanners leave the alpha of textures as unreliable as that of vertices. */
static phong_status add_material(model_load *load, word name, ply_header *header) {
    phong_material material = phong_default_material();
    material.diffuse = (phong_color){1, 1, 1};
    material.alpha = PHONG_ALPHA_IGNORE;
    side_file *image;
    uint32_t index;
    TRY(ph_side_find(load, NULL, name, SIDE_IMAGE, &image));
    TRY(ph_texture_of_file(load, image, &material.maps[PHONG_MAP_DIFFUSE].texture));
    TRY(ph_scene_add_material(load->scene, image->path, &material, true, &index, load->error));
    NEED(PUSH(header->materials, index));
    return PHONG_OK;
}

static phong_status read_comment(model_load *load, text *lines, ply_header *header) {
    const word first = word_at(lines->at + strspn(lines->at, " \t"));
    if (!word_is(first, "texturefile"))
        return PHONG_OK;
    lines->at = first.at + first.length;
    const word name = ph_text_name(lines);
    return name.length ? add_material(load, name, header) : PHONG_OK;
}

/* Other lines are taken for comments that lack their keyword, as old Blender wrote them. */
static phong_status read_statement(model_load *load, text *lines, ply_header *header) {
    const word keyword = next_word(lines);
    if (word_is(keyword, "format"))
        return read_format(load, lines, header);
    if (word_is(keyword, "element"))
        return read_element(load, lines, header);
    if (word_is(keyword, "property"))
        return read_property(load, lines, header);
    return word_is(keyword, "comment") ? read_comment(load, lines, header) : PHONG_OK;
}

/* Where lines end in a lone CR, an LF after the last is the first byte of a binary body. */
static phong_status find_body(model_load *load, uint64_t first_break, ply_header *header) {
    char first, last[2];
    if (header->encoding == PLY_ASCII)
        return PHONG_OK;
    TRY(ph_input_read(&load->file, first_break, 1, &first, load->error));
    TRY(ph_input_read(&load->file, header->body_offset - 2, 2, last, load->error));
    header->body_offset -= first == '\r' && last[0] == '\r' && last[1] == '\n';
    return PHONG_OK;
}

static phong_status read_lines(model_load *load, byte_list *buffer, ply_header *header) {
    text lines;
    TRY(ph_text_read_head(&load->file, (size_t)MAX_HEADER_KIB << 10, buffer, &lines, load->error));
    if (!ph_text_find_word(&lines) || !word_is(next_word(&lines), "ply"))
        return FAIL_AT(load, 0, "not a PLY file: it does not start with \"ply\"");
    const uint64_t first_break = (uint64_t)(line_end(&lines) - buffer->items);
    header->encoding = PLY_UNKNOWN;
    for (next_line(&lines); ph_text_find_word(&lines); next_line(&lines)) {
        if (lines.unended && line_end(&lines) + 1 == lines.end)
            break;
        if (!word_is(word_at(lines.at), "end_header")) {
            TRY(read_statement(load, &lines, header));
            continue;
        }
        if (header->encoding == PLY_UNKNOWN)
            return FAIL_AT(load, lines.line, "the header has no format line");
        header->body_offset = (uint64_t)(line_end(&lines) + 1 - buffer->items);
        header->body_line = lines.line + 1;
        return find_body(load, first_break, header);
    }
    if (buffer->count < load->file.size)
        return FAIL_AT(load, 0, "there is no \"end_header\" within the limit of %d KiB",
                       MAX_HEADER_KIB);
    return FAIL_AT(load, 0, "the file is cut short in its header");
}

phong_status ph_ply_read_header(model_load *load, ply_header *header) {
    byte_list buffer = {0};
    const phong_status status = read_lines(load, &buffer, header);
    free(buffer.items);
    return status;
}

void ph_ply_free_header(ply_header *header) {
    for (size_t i = 0; i < header->elements.count; i++)
        free(header->elements.items[i].properties.items);
    free(header->elements.items);
    free(header->materials.items);
}
