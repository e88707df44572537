/* From the bytes of a .gltf or .glb file to its JSON. */
#include "formats/gltf/json.h"
#include "formats/readers.h"

#include <errno.h>
#include <locale.h>

enum { GLB_HEADER = 12, CHUNK_HEADER = 8 };

typedef struct glb_start {
    char magic[4];
    uint32_t version, length;
} glb_start;

typedef struct chunk_start {
    uint32_t length;
    char type[4];
} chunk_start;

/* Those that are read, and those without which a still picture keeps its shape and colours. A
 * texture in a format that is not decoded gets a warning of its own. */
static const char *const HARMLESS_EXTENSIONS[] = {"KHR_draco_mesh_compression",
                                                  "EXT_meshopt_compression",
                                                  "KHR_mesh_quantization",
                                                  "EXT_mesh_gpu_instancing",
                                                  "KHR_node_",
                                                  "KHR_materials_",
                                                  "KHR_texture_",
                                                  "EXT_texture_",
                                                  "MSFT_texture_",
                                                  "KHR_lights_",
                                                  "EXT_lights_",
                                                  "KHR_animation_pointer",
                                                  "KHR_interactivity",
                                                  "KHR_audio",
                                                  "KHR_physics_",
                                                  "KHR_implicit_shapes",
                                                  "KHR_xmp",
                                                  "EXT_mesh_features",
                                                  "EXT_instance_features",
                                                  "EXT_structural_metadata",
                                                  "MSFT_lod",
                                                  "CESIUM_RTC"};

static bool is_glb(const input *file) {
    char magic[4];
    return file->size >= sizeof magic && !ph_input_read(file, 0, sizeof magic, magic, NULL) &&
           memcmp(magic, "glTF", sizeof magic) == 0;
}

bool ph_is_gltf(const input *file, text head) {
    static const char *const KEYS[] = {"\"asset\"",  "\"accessors\"", "\"buffers\"",
                                       "\"meshes\"", "\"nodes\"",     "\"extensionsUsed\""};
    if (is_glb(file))
        return !ph_has_stl_size(file);
    if (!ph_text_find_word(&head) || *head.at != '{')
        return false;
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        if (word_find(word_between(head.at, head.end), KEYS[i]))
            return true;
    return false;
}

static phong_status fail_version(document *doc, const char *version) {
    return FAIL(doc->load->error, PHONG_ERROR_UNSUPPORTED,
                "%s: this is glTF %.20s, and only glTF 2 is read", doc->load->file.name, version);
}

static phong_status need_bytes(document *doc, uint64_t size) {
    if (size <= doc->load->file.size)
        return PHONG_OK;
    return FAIL_AT(doc->load, 0, "cut short: it has %" PRIu64 " bytes of %" PRIu64,
                   doc->load->file.size, size);
}

static phong_status read_chunk(document *doc, uint64_t *offset, const char *type, input *chunk) {
    const input *file = &doc->load->file;
    chunk_start start;
    TRY(need_bytes(doc, *offset + CHUNK_HEADER));
    TRY(ph_input_read(file, *offset, CHUNK_HEADER, &start, doc->load->error));
    if (memcmp(start.type, type, sizeof start.type) != 0)
        return PHONG_OK;
    *chunk = part_of_input(file, *offset + CHUNK_HEADER, le32toh(start.length));
    *offset += CHUNK_HEADER + chunk->size;
    return need_bytes(doc, *offset);
}

static phong_status split_glb(document *doc, input *json) {
    const input *file = &doc->load->file;
    glb_start start;
    TRY(need_bytes(doc, GLB_HEADER));
    TRY(ph_input_read(file, 0, GLB_HEADER, &start, doc->load->error));
    if (le32toh(start.version) != 2)
        return fail_version(doc, le32toh(start.version) == 1 ? "1.0" : "of an unknown version");
    TRY(need_bytes(doc, le32toh(start.length)));
    uint64_t offset = GLB_HEADER;
    TRY(read_chunk(doc, &offset, "JSON", json));
    if (offset == GLB_HEADER)
        return FAIL_AT(doc->load, 0, "its first chunk is not JSON");
    return offset + CHUNK_HEADER <= file->size ? read_chunk(doc, &offset, "BIN", &doc->binary)
                                               : PHONG_OK;
}

/* cJSON tells only where it stopped. */
static phong_status explain_json(document *doc, word json, const char *stop) {
    uint64_t line = 1;
    int64_t depth = 0;
    bool in_string = false;
    for (const char *at = json.at; at < json.at + json.length; at++) {
        line += at < stop && *at == '\n';
        in_string ^= *at == '"';
        if (in_string)
            at += *at == '\\';
        else
            depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        if (depth > CJSON_NESTING_LIMIT)
            return FAIL(doc->load->error, PHONG_ERROR_LIMIT,
                        "%s: past the limit of %d levels of nesting in JSON", doc->load->file.name,
                        CJSON_NESTING_LIMIT);
    }
    if (depth > 0)
        return FAIL_AT(doc->load, 0, "cut short or damaged: its JSON is never closed");
    const size_t left = (size_t)(json.at + json.length - stop);
    return FAIL_AT(doc->load, line, "not valid JSON at \"%.*s\"",
                   (int)MIN(MIN(left, 20), strcspn(stop, "\r\n")), stop);
}

static phong_status parse_text(document *doc, word json) {
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    NEED(plain);
    const locale_t previous = uselocale(plain);
    const char *stop = json.at;
    errno = 0;
    doc->root = cJSON_ParseWithLengthOpts(json.at, json.length, &stop, false);
    const bool out_of_memory = !doc->root && errno == ENOMEM;
    (void)uselocale(previous);
    freelocale(plain);
    NEED(!out_of_memory);
    return doc->root ? PHONG_OK : explain_json(doc, json, stop);
}

static phong_status parse(document *doc, const input *json) {
    char *bytes = ph_alloc(json->size + 1, 1);
    NEED(bytes);
    bytes[json->size] = 0;
    phong_status status = ph_input_read(json, 0, json->size, bytes, doc->load->error);
    if (status == PHONG_OK)
        status = parse_text(doc, (word){bytes, json->size});
    free(bytes);
    return status;
}

static phong_status check_version(document *doc) {
    const item asset = ph_json_member(root_of(doc), "asset");
    if (cJSON_IsObject(ph_json_member(root_of(doc), "meshes").json)) /* named, not numbered */
        return fail_version(doc, "1.0");
    if (!asset.json && !ph_json_member(root_of(doc), "meshes").json)
        return FAIL_AT(doc->load, 0, "JSON, but not glTF: it has no \"asset\"");
    const char *version = ph_json_string(doc, asset, "version", "2");
    return version[0] == '2' ? PHONG_OK : fail_version(doc, version);
}

static bool is_harmless(const char *extension) {
    for (size_t i = 0; i < COUNT_OF(HARMLESS_EXTENSIONS); i++)
        if (strncmp(extension, HARMLESS_EXTENSIONS[i], strlen(HARMLESS_EXTENSIONS[i])) == 0)
            return true;
    return false;
}

static phong_status check_extensions(document *doc) {
    for (item name = ph_json_first(doc, root_of(doc), "extensionsRequired"); name.json;
         name = next_after(name))
        if (cJSON_IsString(name.json) && !is_harmless(name.json->valuestring))
            return FAIL(doc->load->error, PHONG_ERROR_UNSUPPORTED,
                        "%s: needs the extension %.100s, which is not supported",
                        doc->load->file.name, name.json->valuestring);
    return PHONG_OK;
}

/* cJSON's arrays are linked lists. */
static phong_status index_list_of(document *doc, list_name list) {
    const item holder =
        list == LIGHTS ? ph_json_extension(root_of(doc), "KHR_lights_punctual") : root_of(doc);
    const item array = ph_json_typed(doc, holder, ph_list_key(list), cJSON_Array);
    const size_t count = (size_t)cJSON_GetArraySize(array.json);
    item *items = doc->lists[list].items = ph_document_alloc(doc, count, sizeof *items);
    NEED(items);
    for (item entry = first_in(array); entry.json; entry = next_after(entry))
        *items++ = (item){entry.json, list, (uint32_t)doc->lists[list].count++};
    return PHONG_OK;
}

phong_status ph_document_open(document *doc) {
    input json = doc->load->file;
    doc->allowance = FREE_NUMBERS + NUMBERS_PER_BYTE * json.size;
    if (is_glb(&json))
        TRY(split_glb(doc, &json));
    if (json.size > INT32_MAX)
        return FAIL(doc->load->error, PHONG_ERROR_LIMIT, "%s: past the limit of 2 GiB of JSON",
                    json.name);
    TRY(parse(doc, &json));
    TRY(check_version(doc));
    TRY(check_extensions(doc));
    for (list_name list = 0; list < LISTS; list++)
        TRY(index_list_of(doc, list));
    return PHONG_OK;
}
