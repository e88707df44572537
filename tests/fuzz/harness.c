#include "harness.h"

#include "wrappers.h"

enum { PICTURE_SIZE = 8, MOST_DRAWN = 20000 /* a few bytes can instance far more */ };

typedef struct fuzzed_reader {
    const char *name, *file_name;
    input_wrapper *wrap;
} fuzzed_reader;

static const fuzzed_reader READERS[] = {
    {"obj", "a.obj", wrap_obj},   {"stl", "a.stl", wrap_plain},      {"ply", "a.ply", wrap_plain},
    {"off", "a.off", wrap_plain}, {"gltf", "a.gltf", wrap_plain},    {"glb", "a.glb", wrap_glb},
    {"3mf", "a.3mf", wrap_3mf},   {"picture", "a.obj", wrap_picture}};

static const fuzzed_reader *find_reader(const char *name) {
    for (size_t i = 0; i < COUNT_OF(READERS); i++)
        if (strcmp(READERS[i].name, name) == 0)
            return &READERS[i];
    abort();
}

/* Both last until the program ends. */
static char *side_folder;
static phong_renderer *renderer;

static void tidy_up(void) {
    remove_side_folder(side_folder);
    phong_renderer_destroy(renderer);
}

/* The scalar kernel is on every machine, and the sanitizers see each of its loads. */
static void prepare(void) {
    if (renderer)
        return;
    side_folder = make_side_folder();
    renderer = phong_renderer_create(&(phong_renderer_options){1, "scalar"}, NULL);
    REQUIRE(renderer && atexit(tidy_up) == 0);
}

static bool is_one_line(const char *message) {
    for (const char *c = message; *c; c++)
        if ((unsigned char)*c < ' ')
            return false;
    return *message;
}

static void check_refused(const phong_scene *scene, phong_status status, const phong_error *error) {
    const phong_scene_info info = phong_scene_describe(scene);
    REQUIRE(error->status == status && is_one_line(error->message));
    REQUIRE(info.meshes + info.instances.count + info.lights == 0);
    REQUIRE(info.materials.count + info.textures.count + info.warnings.count == 0);
}

/* The input's size picks among the ways of drawing. */
static void check_loaded(const phong_scene *scene, size_t size, phong_error *warning) {
    const phong_scene_info info = phong_scene_describe(scene);
    const uint64_t primitives = info.triangles + info.lines + info.points;
    REQUIRE(primitives > 0);
    for (size_t i = 0; i < info.warnings.count; i++)
        REQUIRE(is_one_line(info.warnings.items[i]));
    (void)snprintf(warning->message, sizeof warning->message, "%s",
                   info.warnings.count ? info.warnings.items[0] : "");
    if (primitives > MOST_DRAWN)
        return;
    uint8_t pixels[4 * PICTURE_SIZE * PICTURE_SIZE];
    phong_image image = {pixels, PICTURE_SIZE, PICTURE_SIZE};
    const phong_view view = {
        .samples = size % 2 ? 1 : 4, .shading = size % 3, .rig = PHONG_RIG_FILE};
    phong_error error;
    const bool is_drawn = phong_render(renderer, scene, &view, &image, &error) == PHONG_OK;
    if (!is_drawn)
        (void)fprintf(stderr, "%s\n", error.message);
    REQUIRE(is_drawn);
}

phong_status try_input(const char *reader, const void *bytes, size_t size, phong_error *error) {
    prepare();
    const fuzzed_reader *chosen = find_reader(reader);
    char *written = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&written, &length);
    REQUIRE(stream);
    chosen->wrap((word){bytes, size}, side_folder, stream);
    REQUIRE(fclose(stream) == 0);
    char *model = ph_alloc_copy(written, length, 1); /* with no spare bytes to overrun into */
    free(written);

    phong_scene *scene = phong_scene_create();
    REQUIRE(model && scene);
    const phong_load_options options = {.asset_root = side_folder, .threads = 1};
    const phong_status status =
        phong_scene_load_memory(scene, model, length, chosen->file_name, &options, error);
    free(model);
    if (status == PHONG_OK)
        check_loaded(scene, size, error);
    else
        check_refused(scene, status, error);
    phong_scene_destroy(scene);
    return status;
}
