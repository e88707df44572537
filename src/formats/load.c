/* From a path to the reader of its format. */
#include "formats/readers.h"
#include "formats/textures.h"

enum {
    HEAD_BYTES = 64 << 10,   /* from which the format is told */
    THREADS_FROM = 512 << 10 /* bytes of file that repay starting threads */
};

typedef struct model_format {
    const char *extension;
    dvec3 up;
    bool (*recognises)(const input *file, text head);
    phong_status (*read)(model_load *load);
} model_format;

/* Those with the surest signature come first. */
static const model_format FORMATS[] = {
    {".glb", {0, 1, 0}, ph_is_gltf, ph_read_gltf},  {".3mf", {0, 0, 1}, ph_is_3mf, ph_read_3mf},
    {".fbx", {0, 1, 0}, ph_is_fbx, ph_read_assimp}, {".gltf", {0, 1, 0}, ph_is_gltf, ph_read_gltf},
    {".dae", {0, 1, 0}, ph_is_dae, ph_read_assimp}, {".3ds", {0, 0, 1}, ph_is_3ds, ph_read_assimp},
    {".ply", {0, 1, 0}, ph_is_ply, ph_read_ply},    {".stl", {0, 0, 1}, ph_is_stl, ph_read_stl},
    {".off", {0, 0, 1}, ph_is_off, ph_read_off},    {".obj", {0, 1, 0}, ph_is_obj, ph_read_obj},
};

bool ph_has_model_extension(const char *name) {
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        if (word_ends(word_of(name), FORMATS[i].extension))
            return true;
    return false;
}

/* The extension decides, unless the contents are plainly of another format. */
static const model_format *match_format(const input *file, text head) {
    const model_format *named = NULL, *recognised = NULL;
    for (size_t i = COUNT_OF(FORMATS); i-- > 0;) {
        if (word_ends(word_of(file->name), FORMATS[i].extension))
            named = &FORMATS[i];
        if (FORMATS[i].recognises(file, head))
            recognised = &FORMATS[i];
    }
    return named && (!recognised || named->recognises(file, head)) ? named : recognised;
}

static phong_status choose_format(model_load *load, byte_list *buffer,
                                  const model_format **format) {
    text head;
    if (!ph_has_stl_size(&load->file))
        TRY(ph_input_decode(&load->file, load->error));
    if (load->file.size == 0)
        return FAIL_AT(load, 0, "the file is empty");
    TRY(ph_text_read_head(&load->file, HEAD_BYTES, buffer, &head, load->error));
    if (word_starts(word_between(head.at, head.end), "version https://git-lfs"))
        return FAIL_AT(load, 0, "a Git LFS pointer, not a model; \"git lfs pull\" fetches it");
    *format = match_format(&load->file, head);
    if (!*format)
        return FAIL_AT(load, 0, "not a glTF, OBJ, STL, PLY, OFF, 3MF, FBX, DAE or 3DS file");
    return PHONG_OK;
}

static phong_status add_collected(model_load *load) {
    if (load->mesh.face_count == 0 && load->mesh.position_count)
        return FAIL_AT(load, 0, "nothing to draw: no face, line or point uses its %zu vertices",
                       load->mesh.position_count);
    if (load->mesh.face_count == 0)
        return FAIL_AT(load, 0, "nothing to draw");
    mesh_source source = {.smoothing = load->options.smoothing};
    phong_status status = ph_collector_finish(&load->mesh, &source);
    if (status == PHONG_OK)
        status =
            ph_scene_add_source(load->scene, &source, load->file.name, load->workers, load->error);
    ph_source_free(&source);
    return status;
}

static phong_status read_model(model_load *load) {
    const model_format *format = NULL;
    byte_list head = {0};
    const phong_status status = choose_format(load, &head, &format);
    free(head.items);
    TRY(status);
    if (load->file.size >= THREADS_FROM)
        NEED(load->workers = ph_pool_create(load->options.threads));
    if (load->path)
        TRY(ph_scene_add_input(load->scene, load->path, load->error));
    ph_scene_suggest_up(load->scene, format->up);
    const scene_mark before = ph_scene_mark(load->scene);
    TRY(format->read(load));
    ph_input_close(&load->file); /* a pipe's bytes make room for the mesh */
    if (ph_scene_mark(load->scene).meshes == before.meshes)
        TRY(add_collected(load));
    return ph_textures_decode(load);
}

/* Words the failures that readers return bare. */
static phong_status explain(const model_load *load, phong_status status) {
    const char *name = load->file.name;
    if (status == PHONG_ERROR_MEMORY)
        return FAIL(load->error, status, "%s: out of memory", name);
    if (status == PHONG_ERROR_LIMIT && load->error->status != status)
        return FAIL(load->error, status, "%s: past the limit of %d vertices or corners", name,
                    MAX_CORNERS);
    return status;
}

/* Releases all that the load holds, and leaves the scene as it was on failure. */
static phong_status load_model(model_load *load) {
    const scene_mark mark = ph_scene_mark(load->scene);
    const phong_status status =
        explain(load, ph_scene_conclude(load->scene, mark, read_model(load), load->error));
    ph_input_close(&load->file);
    ph_pool_destroy(load->workers);
    ph_collector_free(&load->mesh);
    ph_textures_free(load->textures);
    ph_side_files_free(load->sides);
    ph_map_free(&load->warnings);
    return status;
}

phong_status phong_scene_load(phong_scene *scene, const char *path,
                              const phong_load_options *options, phong_error *error) {
    if (!scene || !path)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "loading needs a scene and a path");
    phong_error failure = {0};
    model_load load = {.scene = scene, .error = &failure};
    if (options)
        load.options = *options;
    if (path[0] == '@')
        return phong_scene_add_shape(scene, path + 1, &load.options.smoothing, error);
    phong_status status = ph_input_open(&load.file, path, &failure);
    status = explain(&load, status);
    if (status == PHONG_OK) {
        load.path = load.file.is_file && strcmp(path, "-") != 0 ? path : NULL;
        status = load_model(&load);
    }
    ph_input_close(&load.file);
    if (status != PHONG_OK && error)
        *error = failure;
    return status;
}

phong_status phong_scene_load_memory(phong_scene *scene, const void *bytes, size_t size,
                                     const char *name, const phong_load_options *options,
                                     phong_error *error) {
    if (!scene || (!bytes && size))
        return FAIL(error, PHONG_ERROR_ARGUMENT, "loading needs a scene and the model's bytes");
    model_load load = {.scene = scene,
                       .options = options ? *options : (phong_load_options){0},
                       .file = input_of_bytes(name ? name : "model", bytes, size),
                       .error = &(phong_error){0}};
    const phong_status status = load_model(&load);
    if (status != PHONG_OK && error)
        *error = *load.error;
    return status;
}
