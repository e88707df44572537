#include "wrappers.h"

#include <libdeflate.h>
#include <limits.h>
#include <unistd.h>

enum { MAX_ENTRIES = 16 };

static const char *const SIDE_FILES[] = {"t.png", "a.mtl", "texture"};

/* TGA, which is told by its contents: 2 by 2 texels, of which one is clear. */
static const char PICTURE[] = "\0\0\2\0\0\0\0\0\0\0\0\0\2\0\2\0\x20\x08"
                              "\xff\0\0\xff\0\xff\0\xff\0\0\xff\x80\xff\xff\xff\0";

typedef struct part {
    word name, body;
} part;

/* Takes the first part off the input. It has no name if it starts without the mark. */
static part take_part(word *input) {
    const char *end = input->at + input->length;
    part taken = {{input->at, 0}};
    if (word_starts(*input, "@@@")) {
        const char *line_end = word_find(*input, "\n");
        taken.name = word_between(input->at + 3, line_end ? line_end : end);
        *input = word_between(line_end ? line_end + 1 : end, end);
    }
    const char *mark = word_find(*input, "\n@@@");
    taken.body = word_between(input->at, mark ? mark : end);
    *input = word_between(mark ? mark + 1 : end, end);
    return taken;
}

static void put(FILE *file, word bytes) {
    REQUIRE(fwrite(bytes.at, 1, bytes.length, file) == bytes.length);
}

static void put_integer(FILE *file, size_t size, size_t value) {
    for (size_t i = 0; i < size; i++, value >>= 8)
        REQUIRE(putc((uint8_t)value, file) != EOF);
}

static void remove_side_file(const char *folder, const char *name, char path[PATH_MAX]) {
    (void)snprintf(path, PATH_MAX, "%s/%s", folder, name);
    (void)remove(path);
}

/* Some file systems flush a file that is truncated, so this makes a new one. */
static void write_side_file(const char *folder, const char *name, word bytes) {
    char path[PATH_MAX];
    remove_side_file(folder, name, path);
    FILE *file = fopen(path, "wb");
    REQUIRE(file);
    put(file, bytes);
    REQUIRE(fclose(file) == 0);
}

char *make_side_folder(void) {
    const char *base = getenv("TMPDIR");
    char *folder;
    REQUIRE(asprintf(&folder, "%s/phong-fuzz-XXXXXX", base ? base : "/tmp") > 0 && mkdtemp(folder));
    write_side_file(folder, "t.png", (word){PICTURE, sizeof PICTURE - 1});
    return folder;
}

void remove_side_folder(char *folder) {
    char path[PATH_MAX];
    for (size_t i = 0; i < COUNT_OF(SIDE_FILES); i++)
        remove_side_file(folder, SIDE_FILES[i], path);
    (void)rmdir(folder);
    free(folder);
}

void wrap_plain(word input, const char *folder, FILE *model) {
    (void)folder;
    put(model, input);
}

void wrap_obj(word input, const char *folder, FILE *model) {
    put(model, take_part(&input).body);
    write_side_file(folder, "a.mtl", take_part(&input).body);
}

void wrap_picture(word input, const char *folder, FILE *model) {
    put(model, word_of("mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\n"
                       "vt 0 0\nvt 2 0\nvt 0 1\nf 1/1 2/2 3/3\n"));
    write_side_file(folder, "a.mtl", word_of("newmtl a\nmap_Kd texture\n"));
    write_side_file(folder, "texture", input);
}

static size_t padded(word chunk) { return (chunk.length + 3) / 4 * 4; }

static void put_chunk(FILE *model, const char type[4], word chunk, size_t padding) {
    put_integer(model, 4, padded(chunk));
    put(model, (word){type, 4});
    put(model, chunk);
    put_integer(model, padded(chunk) - chunk.length, padding * 0x010101);
}

void wrap_glb(word input, const char *folder, FILE *model) {
    (void)folder;
    const word json = take_part(&input).body, binary = take_part(&input).body;
    put(model, word_of("glTF"));
    put_integer(model, 4, 2);
    put_integer(model, 4, 12 + 8 + padded(json) + 8 + padded(binary));
    put_chunk(model, "JSON", json, ' ');
    put_chunk(model, "BIN", binary, 0);
}

/* What an entry's own header and the central directory share. It is stored, and has no date. */
static void put_entry_facts(FILE *zip, part entry) {
    put_integer(zip, 2, 10); /* the version needed */
    put_integer(zip, 8, 0);
    put_integer(zip, 4, libdeflate_crc32(0, entry.body.at, entry.body.length));
    put_integer(zip, 4, entry.body.length);
    put_integer(zip, 4, entry.body.length);
    put_integer(zip, 2, entry.name.length);
    put_integer(zip, 2, 0);
}

static void put_directory(FILE *zip, const part *entries, const size_t *offsets, size_t count) {
    const size_t start = (size_t)ftell(zip);
    for (size_t i = 0; i < count; i++) {
        put(zip, word_of("PK\1\2"));
        put_integer(zip, 2, 10);
        put_entry_facts(zip, entries[i]);
        put_integer(zip, 10, 0); /* comment, disk and attributes */
        put_integer(zip, 4, offsets[i]);
        put(zip, entries[i].name);
    }
    const size_t size = (size_t)ftell(zip) - start;
    put(zip, word_of("PK\5\6"));
    put_integer(zip, 4, 0);
    put_integer(zip, 2, count);
    put_integer(zip, 2, count);
    put_integer(zip, 4, size);
    put_integer(zip, 4, start);
    put_integer(zip, 2, 0);
}

void wrap_3mf(word input, const char *folder, FILE *model) {
    (void)folder;
    part entries[MAX_ENTRIES] = {{word_of("t.png"), {PICTURE, sizeof PICTURE - 1}}};
    size_t offsets[MAX_ENTRIES], count = 1;
    while (input.length && count < MAX_ENTRIES)
        entries[count++] = take_part(&input);
    for (size_t i = 0; i < count; i++) {
        offsets[i] = (size_t)ftell(model);
        put(model, word_of("PK\3\4"));
        put_entry_facts(model, entries[i]);
        put(model, entries[i].name);
        put(model, entries[i].body);
    }
    put_directory(model, entries, offsets, count);
}
