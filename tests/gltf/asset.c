#include "asset.h"

#include <b64/cencode.h>

const float TENT[15] = {0, 0, 0, 2, 0, 0, 2, 0, 2, 0, 0, 2, 0.5F, 1.5F, 1};
const float TENT_NORMALS[15] = {0, 0, -1, 1, 0, 0, 0, 0, 1, -1, 0, 0, 0, 1, 0};
const float TENT_UVS[10] = {-0.5F, 0, 1.5F, 0.25F, 1.25F, 1.5F, -0.25F, 1, 0.25F, -0.5F};
const uint32_t TENT_INDICES[12] = {1, 0, 4, 2, 1, 4, 3, 2, 4, 0, 1, 2};

static void append_bytes(growing *to, const void *bytes, size_t size) {
    size_t room = 64; /* a power of two, so that most calls leave the block where it is */
    while (room <= to->size + size)
        room *= 2;
    if (!to->bytes || room / 2 > to->size)
        assert_true(RESIZE(to->bytes, room));
    memcpy(to->bytes + to->size, bytes, size);
    to->bytes[to->size += size] = 0;
}

__attribute__((format(printf, 2, 0))) static void append_list(growing *to, const char *format,
                                                              va_list rest) {
    char *text;
    const int length = vasprintf(&text, format, rest);
    assert_true(length >= 0);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    append_bytes(to, text, (size_t)length);
    free(text);
}

#define APPEND_ARGUMENTS(to, format)                                                               \
    do {                                                                                           \
        va_list rest;                                                                              \
        va_start(rest, format);                                                                    \
        append_list(to, format, rest);                                                             \
        va_end(rest);                                                                              \
    } while (0)

void append(growing *text, const char *format, ...) { APPEND_ARGUMENTS(text, format); }

size_t add_bytes(asset *file, const void *bytes, size_t size) {
    const size_t offset = file->buffer.size;
    append_bytes(&file->buffer, bytes, size);
    append_bytes(&file->buffer, "\0\0\0", -size % 4);
    return offset;
}

int add_raw_view(asset *file, const char *format, ...) {
    append(&file->views, "%s", file->view_count ? "," : "");
    APPEND_ARGUMENTS(&file->views, format);
    return file->view_count++;
}

int add_view(asset *file, const void *bytes, size_t size, const char *more) {
    return add_raw_view(file, "{'buffer':0,'byteOffset':%zu,'byteLength':%zu%s}",
                        add_bytes(file, bytes, size), size, more);
}

int add_accessor(asset *file, const char *format, ...) {
    append(&file->accessors, "%s", file->accessor_count ? "," : "");
    APPEND_ARGUMENTS(&file->accessors, format);
    return file->accessor_count++;
}

int add_array(asset *file, int type, int width, const void *values, size_t size, const char *more) {
    static const char *const NAMES[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    const size_t component = type >= UINT ? 4 : 1 + (size_t)(type >= SHORT);
    return add_accessor(file, "{'bufferView':%d,'componentType':%d,'type':'%s','count':%zu%s}",
                        add_view(file, values, size, ""), type, NAMES[width],
                        size / component / (size_t)width, more);
}

void append_base64(growing *json, const growing *data) {
    char *text = ph_alloc_zeroed(data->size + 4, 2);
    base64_encodestate state;
    base64_init_encodestate(&state);
    const int length = base64_encode_block(data->bytes, (int)data->size, text, &state);
    base64_encode_blockend(text + length, &state);
    for (char *rest = text; rest;)
        append(json, "%s", strsep(&rest, "\n"));
    free(text);
}

static void append_uri(growing *json, const asset *file) {
    append(json, ",'uri':'%s", file->uri ? file->uri : "data:application/octet-stream;base64,");
    if (file->uri)
        write_bytes("side.bin", file->buffer.bytes, file->buffer.size);
    else
        append_base64(json, &file->buffer);
    append(json, "'");
}

static void write_glb(const char *path, growing *json, const growing *buffer) {
    append_bytes(json, "   ", -json->size % 4);
    const uint32_t start[] = {0x46546c67, 2, (uint32_t)(28 + json->size + buffer->size),
                              (uint32_t)json->size, 0x4e4f534a};
    growing all = {0};
    append_bytes(&all, start, sizeof start);
    append_bytes(&all, json->bytes, json->size);
    append_bytes(&all, (uint32_t[]){(uint32_t)buffer->size, 0x004e4942}, 8);
    append_bytes(&all, buffer->bytes, buffer->size);
    write_bytes(path, all.bytes, all.size);
    free(all.bytes);
}

const char *save(asset *file, const char *path, const char *format, ...) {
    const bool is_binary = strstr(path, ".glb") != NULL;
    growing json = {0};
    append_bytes(&file->buffer, "", 0);
    append(&json, "{'asset':{'version':'2.0'},'bufferViews':[%s],'accessors':[%s],",
           file->view_count ? file->views.bytes : "",
           file->accessor_count ? file->accessors.bytes : "");
    append(&json, "'buffers':[{'byteLength':%zu", file->buffer.size);
    if (!is_binary)
        append_uri(&json, file);
    append(&json, "},{'byteLength':4096}],"); /* the second is meshopt's stand-in, with no data */
    APPEND_ARGUMENTS(&json, format);
    append(&json, "}");
    if (is_binary)
        write_glb(path, &json, &file->buffer);
    else
        write_text(path, json.bytes);
    free(json.bytes);
    free(file->buffer.bytes);
    free(file->views.bytes);
    free(file->accessors.bytes);
    *file = (asset){0};
    return path;
}

const char *write_json(const char *path, const char *json) {
    growing text = {0};
    append(&text, "%s", json);
    write_text(path, text.bytes);
    free(text.bytes);
    return path;
}

growing read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    growing all = {0};
    char block[4096];
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;)
        append_bytes(&all, block, size);
    close_file(file);
    return all;
}

asset tent_asset(void) {
    asset file = {0};
    ADD(&file, FLOAT, 3, TENT);
    ADD(&file, UINT, 1, TENT_INDICES);
    ADD(&file, FLOAT, 3, TENT_NORMALS);
    ADD(&file, FLOAT, 2, TENT_UVS);
    return file;
}

phong_mesh tent_mesh(void) {
    return (phong_mesh){.vertex_count = 5,
                        .positions = TENT,
                        .normals = TENT_NORMALS,
                        .face_count = 4,
                        .indices = TENT_INDICES};
}

phong_scene *with_mesh(phong_scene *scene, const phong_mesh *mesh) {
    scene = scene ? scene : phong_scene_create();
    assert_ok(phong_scene_add_mesh(scene, mesh, &error));
    return scene;
}

void assert_looks_like(const char *path, phong_scene *twin) {
    assert_warning(load_with(path, NULL), NULL);
    assert_same_picture(load_with(path, NULL), twin);
}
