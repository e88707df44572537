#include "files.h"

#include "image/encode.h"

#include <ftw.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SIZE = 64, PICTURE_BYTES = SIZE * SIZE * 4 };

int enter_temporary_folder(void **state) {
    const char *base = getenv("TMPDIR");
    char *folder;
    if (asprintf(&folder, "%s/phong-formats-XXXXXX", base ? base : "/tmp") < 0)
        return -1;
    *state = folder;
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk) {
    (void)facts, (void)kind, (void)walk;
    return remove(path);
}

int remove_temporary_folder(void **state) {
    const int result = nftw(*state, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return result;
}

FILE *create_file(const char *path) {
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        char folder[PATH_MAX];
        (void)snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        (void)mkdir(folder, 0700);
    }
    (void)remove(path); /* some file systems flush a file that is truncated */
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    return file;
}

void close_file(FILE *file) {
    assert_false(ferror(file));
    assert_int_equal(fclose(file), 0);
}

void print_to(FILE *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int written = vfprintf(file, format, arguments);
    va_end(arguments);
    assert_true(written >= 0);
}

const char *write_bytes(const char *path, const void *bytes, size_t size) {
    FILE *file = create_file(path);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    close_file(file);
    return path;
}

const char *write_text(const char *path, const char *text) {
    return write_bytes(path, text, strlen(text));
}

void paint_texture(int seed, uint8_t texels[TEXTURE_SIZE * TEXTURE_SIZE][4]) {
    for (int i = 0; i < TEXTURE_SIZE * TEXTURE_SIZE; i++) {
        texels[i][0] = (uint8_t)(i % TEXTURE_SIZE * 104 + seed * 50);
        texels[i][1] = (uint8_t)(i / TEXTURE_SIZE * 104);
        texels[i][2] = (uint8_t)(seed * 20);
        texels[i][3] = (uint8_t)(seed % 2 ? 255 - 3 * i : 255);
    }
}

const char *write_texture(const char *path, int seed) {
    uint8_t texels[TEXTURE_SIZE * TEXTURE_SIZE][4];
    paint_texture(seed, texels);
    byte_buffer png = {0};
    assert_ok(ph_encode_image(&(phong_image){*texels, TEXTURE_SIZE, TEXTURE_SIZE},
                              &(image_encoding){IMAGE_PNG}, NULL, &png, &error));
    write_bytes(path, png.data, png.size);
    free(png.data);
    return path;
}

phong_scene *load_with(const char *path, const phong_load_options *options) {
    phong_scene *scene = phong_scene_create();
    assert_ok(phong_scene_set_up(scene, (phong_vec3){0, 1, 0}, &error));
    assert_ok(phong_scene_load(scene, path, options, &error));
    return scene;
}

phong_scene *load_text(const char *path, const char *text) {
    return load_with(write_text(path, text), NULL);
}

/* Under one light from the side, which shows small changes of a normal. */
static phong_image draw_and_destroy(phong_scene *scene) {
    phong_light light = phong_default_light(PHONG_DIRECTIONAL);
    light.direction = (phong_vec3){-3, -2, -1};
    const phong_view view = {SIZE, SIZE, .samples = 1, .lights = &light, .light_count = 1};
    /* Twins must agree to the byte, so the arithmetic must not depend on the machine. */
    phong_renderer *renderer =
        phong_renderer_create(&(phong_renderer_options){.threads = 1, .isa = "scalar"}, NULL);
    phong_image image = {0};
    assert_ok(phong_render(renderer, scene, &view, &image, &error));
    phong_renderer_destroy(renderer);
    phong_scene_destroy(scene);
    int covered = 0;
    for (int i = 3; i < PICTURE_BYTES; i += 4)
        covered += image.pixels[i] != 0;
    assert_true(covered > 0);
    return image;
}

static int largest_difference(phong_scene *first, phong_scene *second) {
    phong_image a = draw_and_destroy(first), b = draw_and_destroy(second);
    int largest = 0;
    for (int i = 0; i < PICTURE_BYTES; i++)
        largest = MAX(largest, abs(a.pixels[i] - b.pixels[i]));
    phong_image_free(&a);
    phong_image_free(&b);
    return largest;
}

void assert_same_picture(phong_scene *scene, phong_scene *twin) {
    const phong_scene_info got = phong_scene_describe(scene), wanted = phong_scene_describe(twin);
    assert_int_equal(got.triangles, wanted.triangles);
    assert_int_equal(got.lines, wanted.lines);
    assert_int_equal(got.points, wanted.points);
    assert_int_equal(largest_difference(scene, twin), 0);
}

void assert_other_picture(phong_scene *scene, phong_scene *other) {
    assert_true(largest_difference(scene, other) > 4);
}

void assert_warning(phong_scene *scene, const char *warning) {
    const phong_names warnings = phong_scene_describe(scene).warnings;
    assert_string_equal(warnings.count ? warnings.items[0] : "", warning ? warning : "");
    assert_true(warnings.count <= 1);
    phong_scene_destroy(scene);
}

void assert_twin(const char *path, const char *clean_obj) {
    assert_warning(load_with(path, NULL), NULL);
    assert_same_picture(load_with(path, NULL), load_text("clean.obj", clean_obj));
}

void assert_refused(const char *path, const char *message) {
    phong_scene *scene = phong_scene_create();
    phong_error error = {0};
    const phong_status status = phong_scene_load(scene, path, NULL, &error);
    assert_string_equal(error.message, message);
    assert_int_not_equal(status, PHONG_OK);
    assert_int_equal(status, error.status);
    assert_int_equal(phong_scene_load(scene, path, NULL, NULL), status);
    const phong_scene_info info = phong_scene_describe(scene);
    assert_int_equal(info.meshes + info.materials.count + info.textures.count +
                         info.warnings.count + info.inputs.count,
                     0);
    assert_true(info.up.y == 1);
    phong_scene_destroy(scene);
}

bool has_name(phong_names names, const char *name) {
    for (size_t i = 0; i < names.count; i++)
        if (strcmp(names.items[i], name) == 0)
            return true;
    return false;
}
