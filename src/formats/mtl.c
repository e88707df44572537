/* The syntax of MTL files. */
#include "formats/mtl.h"

#include "formats/number.h"

#include <float.h>

enum { MAX_MTL_MIB = 256, MAX_DEFINITIONS = 1000000 };

typedef struct mtl_reader {
    mtl_library *library;
    model_load *load;
    const side_file *file;
    text lines;
    bool linear, has_warned;
    mtl_material *material; /* NULL before the first newmtl */
} mtl_reader;

/* Reads up to limit finite numbers, and returns how many. */
static size_t read_floats(text *lines, float *values, size_t limit) {
    size_t count = 0;
    double value;
    for (text ahead = *lines; count < limit && has_word(&ahead); *lines = ahead) {
        if (!ph_parse_number(&ahead, &value) || !(fabs(value) <= FLT_MAX))
            break;
        values[count++] = (float)value;
    }
    return count;
}

/* One number stands for all. False, and leaves values alone, if the line holds anything else. */
static bool read_constant(text *lines, float *values, size_t size) {
    float read[3];
    const size_t count = read_floats(lines, read, size);
    if (count != size && (count != 1 || has_word(lines)))
        return false;
    for (size_t i = 0; i < size; i++)
        values[i] = MAX(read[i % count], 0);
    return true;
}

/* False if the word is not an option. */
static bool read_option(text *lines, word option, mtl_map *map) {
    float unused[3];
    if (word_is(option, "-s"))
        (void)read_floats(lines, map->scale, 3);
    else if (word_is(option, "-o"))
        (void)read_floats(lines, map->offset, 3);
    else if (word_is(option, "-bm"))
        (void)read_floats(lines, &map->bump_strength, 1);
    else if (word_is(option, "-clamp"))
        map->clamp = word_is(next_word(lines), "on");
    else if (word_among(option, "-t -mm -boost -texres"))
        (void)read_floats(lines, unused, 3);
    else if (word_among(option, "-blendu -blendv -cc -imfchan -type -colorspace"))
        (void)next_word(lines);
    else
        return false;
    return true;
}

/* Options may stand on either side of the file's name, which may hold blanks. */
static phong_status read_map(mtl_reader *reader, mtl_map *map) {
    text *lines = &reader->lines;
    *map = (mtl_map){.scale = {1, 1, 1}, .bump_strength = 1};
    word name = {0};
    while (has_word(lines) || (*lines->at == '#' && is_digit(lines->at[1]))) {
        const word next = word_at(lines->at);
        lines->at += next.length;
        if (!read_option(lines, next, map))
            name = word_between(name.at ? name.at : next.at, lines->at);
    }
    if (!name.at || word_is(name, ".")) /* Blender's name for an image that was never saved */
        return PHONG_OK;
    return ph_side_find(reader->load, reader->file, name, SIDE_IMAGE, &map->image);
}

static phong_status start_material(mtl_reader *reader) {
    mtl_library *library = reader->library;
    const size_t index = library->materials.count;
    if (index == MAX_DEFINITIONS)
        return FAIL(reader->load->error, PHONG_ERROR_LIMIT, "%s: past the limit of %d materials",
                    reader->file->path, MAX_DEFINITIONS);
    const word name = ph_text_name(&reader->lines), short_name = without_comment(name);
    const mtl_material fresh = {
        {NAN}, {NAN}, {NAN}, {NAN}, NAN, NAN, NAN, NAN, .linear = reader->linear};
    NEED(PUSH(library->materials, fresh) && ph_map_add(&library->names, name, index));
    if (short_name.length < name.length)
        NEED(ph_map_add(&library->short_names, short_name, index));
    reader->material = &library->materials.items[index];
    return PHONG_OK;
}

static phong_status read_property(mtl_reader *reader, word keyword) {
    static const char *const MAP_KEYWORDS[MTL_MAPS] = {
        "map_kd", "map_ks", "map_ke", "map_d", "norm map_norm map_normal map_kn", "bump map_bump"};
    mtl_material *material = reader->material;
    const struct {
        const char *keyword;
        float *values;
        size_t size;
    } constants[] = {{"ka", material->ambient, 3},       {"kd", material->diffuse, 3},
                     {"ks", material->specular, 3},      {"ke", material->emissive, 3},
                     {"ns", &material->exponent, 1},     {"d", &material->dissolve, 1},
                     {"tr", &material->transparency, 1}, {"illum", &material->illumination, 1}};
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        if (!word_is(keyword, constants[i].keyword))
            continue;
        if (read_constant(&reader->lines, constants[i].values, constants[i].size) ||
            reader->has_warned)
            return PHONG_OK;
        reader->has_warned = true;
        return ph_load_warn(reader->load, 0, "%s:%" PRIu64 ": %.*s needs %s, and is ignored",
                            reader->file->path, reader->lines.line, SHOWN(keyword),
                            constants[i].size == 1 ? "a number" : "one or three numbers");
    }
    for (size_t kind = 0; kind < MTL_MAPS; kind++)
        if (word_among(keyword, MAP_KEYWORDS[kind]))
            return read_map(reader, &material->maps[kind]);
    if (word_starts(keyword, "map_") || word_among(keyword, "disp decal refl"))
        return read_map(reader, &(mtl_map){0}); /* never drawn, but an input */
    return PHONG_OK;
}

static bool is_from_blender(text lines) {
    lines.at = word_find(word_between(lines.at, lines.end), "#");
    return lines.at && word_find(word_between(lines.at, line_end(&lines)), "Blender");
}

static phong_status read_statements(mtl_reader *reader) {
    reader->linear = is_from_blender(reader->lines);
    for (; ph_text_find_word(&reader->lines); next_line(&reader->lines)) {
        const word keyword = next_word(&reader->lines);
        if (word_is(keyword, "newmtl"))
            TRY(start_material(reader));
        else if (reader->material)
            TRY(read_property(reader, keyword));
    }
    return PHONG_OK;
}

static phong_status read_text(input *file, const char *path, byte_list *buffer, text *lines,
                              phong_error *error) {
    const size_t limit = (size_t)MAX_MTL_MIB << 20;
    TRY(ph_input_open_regular(file, path, error));
    if (file->size > limit)
        return FAIL(error, PHONG_ERROR_LIMIT, "%s: longer than the limit of %d MiB", path,
                    MAX_MTL_MIB);
    TRY(ph_input_decode(file, error));
    return ph_text_read_head(file, SIZE_MAX, buffer, lines, error);
}

static phong_status read_file(mtl_library *library, model_load *load, word name) {
    side_file *side;
    TRY(ph_side_find(load, NULL, name, SIDE_MATERIALS, &side));
    const bool is_new = !side->used;
    TRY(ph_side_use(load, side));
    library->incomplete |= side->state != SIDE_FOUND;
    if (!is_new || side->state != SIDE_FOUND)
        return PHONG_OK;

    mtl_reader reader = {library, load, side};
    input file;
    byte_list buffer = {0};
    phong_error problem;
    phong_status status = read_text(&file, side->path, &buffer, &reader.lines, &problem);
    if (status == PHONG_OK) {
        status = read_statements(&reader);
    } else if (status != PHONG_ERROR_MEMORY) {
        library->incomplete = true;
        status = ph_load_warn(load, 0, "material file %s", problem.message);
    }
    ph_input_close(&file);
    free(buffer.items);
    return status;
}

/* Blanks part names, but also occur in them. A name ends with ".mtl", if any of them does. */
static word take_file_name(word *names, bool has_extensions) {
    const char *end = names->at + names->length, *at = names->at;
    word name;
    do {
        while (at < end && !ends_word(*at))
            at++;
        name = word_between(names->at, at);
        while (at < end && ends_word(*at))
            at++;
    } while (at < end && has_extensions && !word_ends(name, ".mtl") && !word_ends(name, ".mtl\""));
    *names = word_between(at, at < end && *at == '#' ? at : end);
    return name;
}

phong_status ph_mtl_read(mtl_library *library, model_load *load, word names) {
    if (names.length == 0 || ph_map_find(&library->statements, names))
        return PHONG_OK;
    NEED(ph_map_add(&library->statements, names, 0));
    bool is_one_name = false;
    if (word_find(names, " "))
        TRY(ph_side_exists(load, names, SIDE_MATERIALS, &is_one_name));
    if (is_one_name)
        return read_file(library, load, names);
    const bool has_extensions = word_find(names, ".mtl") || word_find(names, ".MTL");
    while (names.length)
        TRY(read_file(library, load, take_file_name(&names, has_extensions)));
    return PHONG_OK;
}

void ph_mtl_free(mtl_library *library) {
    free(library->materials.items);
    ph_map_free(&library->names);
    ph_map_free(&library->short_names);
    ph_map_free(&library->statements);
}
