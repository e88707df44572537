#include "packages.h"

#include <libdeflate.h>

enum { MAX_ENTRIES = 64, DEFLATED = 8, ZIP64_VERSION = 45 };

typedef struct stored_entry {
    const char *name;
    uint64_t size, packed_size, offset;
    uint32_t checksum;
} stored_entry;

/* Little-endian, and zero beyond eight bytes. */
static void put(FILE *file, uint64_t value, int bytes) {
    for (int i = 0; i < bytes; i++, value >>= 8)
        assert_true(fputc((int)(value & 255), file) != EOF);
}

static void put_header(FILE *file, const stored_entry *entry, bool zip64, bool is_central) {
    const uint64_t elsewhere = zip64 ? UINT32_MAX : 0, extra = is_central ? 24 : 16;
    print_to(file, "%s", is_central ? "PK\1\2" : "PK\3\4");
    put(file, ZIP64_VERSION, is_central ? 2 : 0);
    put(file, ZIP64_VERSION, 4);
    put(file, DEFLATED, 6);
    put(file, entry->checksum, 4);
    put(file, entry->packed_size | elsewhere, 4);
    put(file, entry->size | elsewhere, 4);
    put(file, strlen(entry->name), 2);
    put(file, zip64 ? extra + 4 : 0, is_central ? 12 : 2);
    put(file, entry->offset | elsewhere, is_central ? 4 : 0);
    print_to(file, "%s", entry->name);
    if (!zip64)
        return;
    put(file, 1 | extra << 16, 4);
    put(file, entry->size, 8);
    put(file, entry->packed_size, 8);
    put(file, entry->offset, is_central ? 8 : 0);
}

static stored_entry put_entry(FILE *file, const zip_entry *entry, bool zip64) {
    const size_t size = entry->size ? entry->size : strlen(entry->bytes);
    const size_t room = libdeflate_deflate_compress_bound(NULL, size);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    char *packed = malloc(room);
    const stored_entry stored = {
        entry->name, entry->stated_size ? entry->stated_size : size,
        libdeflate_deflate_compress(compressor, entry->bytes, size, packed, room),
        (uint64_t)ftell(file), libdeflate_crc32(0, entry->bytes, size)};
    put_header(file, &stored, zip64, false);
    assert_int_equal(fwrite(packed, 1, stored.packed_size, file), stored.packed_size);
    libdeflate_free_compressor(compressor);
    free(packed);
    return stored;
}

static void put_end(FILE *file, size_t count, uint64_t directory, bool zip64) {
    const uint64_t end = (uint64_t)ftell(file), elsewhere = zip64 ? UINT32_MAX : 0;
    if (zip64) {
        print_to(file, "PK\6\6");
        put(file, 44, 8);
        put(file, ZIP64_VERSION << 16 | ZIP64_VERSION, 12);
        const uint64_t numbers[] = {count, count, end - directory, directory};
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            put(file, numbers[i], 8);
        put(file, 0x07064b50, 8);
        put(file, end, 8);
        put(file, 1, 4);
    }
    put(file, 0x06054b50, 8);
    put(file, count << 16 | count | elsewhere, 4);
    put(file, (end - directory) | elsewhere, 4);
    put(file, directory | elsewhere, 6);
}

const char *write_archive(const zip_entry *entries, bool zip64) {
    FILE *file = create_file("a.3mf");
    stored_entry stored[MAX_ENTRIES];
    size_t count = 0;
    for (; entries[count].name; count++)
        stored[count] = put_entry(file, &entries[count], zip64);
    const uint64_t directory = (uint64_t)ftell(file);
    for (size_t i = 0; i < count; i++)
        put_header(file, &stored[i], zip64, true);
    put_end(file, count, directory, zip64);
    close_file(file);
    return "a.3mf";
}

const char *write_model(const char *model) { return PACKAGE({ROOT, model}); }

zip_entry entry_of_file(const char *name, const char *path) {
    static char bytes[8192];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    assert_true(feof(file));
    close_file(file);
    return (zip_entry){name, bytes, size};
}

phong_color color_of(uint32_t rrggbb) {
    return rrggbb == GREY ? phong_default_material().diffuse : phong_hex(rrggbb);
}

phong_mesh tetrahedron(void) {
    static const float positions[] = {0, 0, 0, 4, 0, 0, 0, 3, 0, 0.5F, 0.5F, 2};
    static const uint32_t indices[] = {0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3};
    return (phong_mesh){4, positions, .face_count = 4, .indices = indices,
                        .smoothing = {.crease = 40, .has_crease = true}};
}

phong_scene *scene_of(phong_mesh mesh) {
    phong_scene *scene = phong_scene_create();
    assert_ok(phong_scene_add_mesh(scene, &mesh, &error));
    return scene;
}

phong_scene *row_of(const uint32_t *colors, size_t count) {
    phong_scene *scene = phong_scene_create();
    for (size_t i = 0; i < count; i++) {
        const double shift[16] = {1, 0, 0, 5 * (double)i, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
        phong_material material = phong_default_material();
        material.diffuse = color_of(colors[i]);
        phong_mesh mesh = tetrahedron();
        mesh.material = &material;
        mesh.instance_count = 1;
        mesh.transforms = shift;
        assert_ok(phong_scene_add_mesh(scene, &mesh, &error));
    }
    return scene;
}

void assert_like(const char *path, phong_scene *twin) {
    assert_warning(load_with(path, NULL), NULL);
    assert_same_picture(load_with(path, NULL), twin);
}
