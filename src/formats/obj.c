/* Wavefront OBJ: joins the chunks of a file into one mesh. */
#include "base/names.h"
#include "formats/mtl.h"
#include "formats/obj_chunk.h"
#include "formats/readers.h"

static const char *const ATTRIBUTE_NAMES[OBJ_ATTRIBUTES] = {"vertex", "normal",
                                                            "texture coordinate"};

/* A material or smoothing group, which holds until the next change. */
typedef struct change {
    uint32_t first_face, value;
} change;

typedef LIST_OF(change) change_list;

typedef struct obj_reader {
    model_load *load;
    size_t defined[OBJ_ATTRIBUTES];
    obj_mention highest[OBJ_ATTRIBUTES];
    obj_mention too_low[OBJ_ATTRIBUTES]; /* the first index that reaches before the file, or 0 */
    bool is_used[OBJ_ATTRIBUTES];
    bool has_warned[OBJ_EVENT_KINDS];
    change_list groups, materials; /* a material's value is its place in material_names */
    name_list material_names;
    name_map material_places;
    mtl_library library;
} obj_reader;

bool ph_is_obj(const input *file, text head) {
    (void)file;
    if (memchr(head.at, 0, (size_t)(head.end - head.at)))
        return false;
    for (; ph_text_find_word(&head); next_line(&head))
        if (word_among(next_word(&head), "v vt vn f mtllib usemtl o g"))
            return true;
    return false;
}

static phong_status fail_index(model_load *load, obj_attribute kind, obj_mention mention) {
    return FAIL_AT(load, mention.line, "face uses %s %" PRId64 ", but there are %zu%s",
                   ATTRIBUTE_NAMES[kind], mention.index, mention.defined,
                   mention.index < 0 ? " before it" : "");
}

/* Makes a chunk's indices count from the start of the file. */
static void place_references(obj_reader *reader, obj_attribute kind, obj_references *to,
                             uint64_t line_base) {
    const size_t before = reader->defined[kind];
    to->lowest.defined += before;
    to->lowest.line += line_base;
    to->highest.line += line_base;
    if ((int64_t)to->lowest.defined + to->lowest.index < 0 && !reader->too_low[kind].index)
        reader->too_low[kind] = to->lowest;
    if (to->highest.index > reader->highest[kind].index)
        reader->highest[kind] = to->highest;
    for (size_t i = 0; i < to->relative.count; i++)
        to->indices.items[to->relative.items[i]] += (uint32_t)before;
    reader->defined[kind] += to->defined;
}

/* Many files number normals or uvs as they do vertices, and then need no second list of indices.
 * That list, all, stays empty as long as they agree, or as long as no corner has used one. */
static phong_status add_attribute(index_list *all, bool *used, const index_list *all_vertices,
                                  index_list *fresh, const index_list *fresh_vertices) {
    if (fresh_vertices->count == 0 || (!*used && fresh->count == 0))
        return PHONG_OK;
    NEED(pad_indices(fresh, fresh_vertices->count, NO_INDEX));
    if (!*used)
        NEED(pad_indices(all, all_vertices->count, NO_INDEX));
    *used = true;
    if (all->count == 0) {
        if (memcmp(fresh->items, fresh_vertices->items, fresh->count * sizeof(uint32_t)) == 0)
            return PHONG_OK;
        NEED(APPEND(*all, all_vertices->items, all_vertices->count));
    }
    NEED(APPEND(*all, fresh->items, fresh->count));
    return PHONG_OK;
}

static phong_status add_change(change_list *changes, size_t face, size_t value) {
    if (changes->count && changes->items[changes->count - 1].first_face == face)
        changes->count--;
    if (changes->count == 0 || changes->items[changes->count - 1].value != value)
        NEED(PUSH(*changes, ((change){(uint32_t)face, (uint32_t)value})));
    return PHONG_OK;
}

static phong_status use_material(obj_reader *reader, const char *name) {
    const size_t *known = ph_map_find(&reader->material_places, word_of(name));
    const size_t place = known ? *known : reader->material_names.count;
    if (!known)
        NEED(ph_map_add(&reader->material_places, word_of(name), place) &&
             ph_names_add(&reader->material_names, name));
    return add_change(&reader->materials, reader->load->mesh.face_count, place);
}

static phong_status warn_once(obj_reader *reader, obj_event_kind kind, const char *keyword,
                              uint64_t line) {
    if (reader->has_warned[kind])
        return PHONG_OK;
    reader->has_warned[kind] = true;
    if (kind == OBJ_UNKNOWN)
        return ph_load_warn(reader->load, line, "unknown statements such as \"%.40s\" are ignored",
                            keyword);
    return ph_load_warn(reader->load, line, "%s are not drawn",
                        kind == OBJ_FREE_FORM ? "free-form curves and surfaces"
                                              : "faces with fewer than 3 corners");
}

static phong_status apply_event(obj_reader *reader, const obj_chunk *chunk, obj_event event,
                                uint64_t line_base) {
    mesh_collector *mesh = &reader->load->mesh;
    if (event.kind == OBJ_FACES)
        return ph_collect_faces(mesh, event.value, event.count);
    if (event.kind == OBJ_GROUP)
        return add_change(&reader->groups, mesh->face_count, event.value);
    const char *name = chunk->names.items + event.value;
    if (event.kind == OBJ_USEMTL)
        return use_material(reader, name);
    if (event.kind == OBJ_MTLLIB)
        return ph_mtl_read(&reader->library, reader->load, word_of(name));
    return warn_once(reader, event.kind, name, line_base + event.line);
}

static phong_status add_chunk(void *context, void *result, uint64_t line_base) {
    obj_reader *reader = context;
    obj_chunk *chunk = result;
    mesh_collector *mesh = &reader->load->mesh;
    for (obj_attribute kind = 0; kind < OBJ_ATTRIBUTES; kind++)
        place_references(reader, kind, &chunk->references[kind], line_base);

    float_list *all_colors = &mesh->vertex_colors.values, *colors = &chunk->colors.values;
    if (colors->count)
        NEED(pad_floats(all_colors, 3 * mesh->position_count, NAN) &&
             APPEND(*all_colors, colors->items, colors->count));
    TRY(ph_collect_positions(mesh, chunk->positions.items, chunk->positions.count / 3));
    NEED(APPEND(mesh->normals, chunk->normals.items, chunk->normals.count) &&
         APPEND(mesh->uvs, chunk->uvs.items, chunk->uvs.count));

    const index_list *corners = &chunk->references[OBJ_VERTEX].indices;
    TRY(add_attribute(&mesh->corner_normals, &reader->is_used[OBJ_NORMAL], &mesh->corners,
                      &chunk->references[OBJ_NORMAL].indices, corners));
    TRY(add_attribute(&mesh->corner_uvs, &reader->is_used[OBJ_UV], &mesh->corners,
                      &chunk->references[OBJ_UV].indices, corners));
    NEED(APPEND(mesh->corners, corners->items, corners->count));
    for (size_t i = 0; i < chunk->events.count; i++)
        TRY(apply_event(reader, chunk, chunk->events.items[i], line_base));
    return PHONG_OK;
}

/* Faces may come before their vertices, so this waits for the end of the file. */
static phong_status check_indices(obj_reader *reader, obj_attribute kind) {
    obj_mention highest = reader->highest[kind];
    highest.defined = reader->defined[kind];
    if (reader->too_low[kind].index)
        return fail_index(reader->load, kind, reader->too_low[kind]);
    return highest.index > (int64_t)highest.defined ? fail_index(reader->load, kind, highest)
                                                    : PHONG_OK;
}

/* Indices count for nothing in a file whose normals or uvs were stripped, or are not needed. */
static phong_status settle_attribute(obj_reader *reader, obj_attribute kind, float_list *values,
                                     index_list *indices) {
    if (reader->is_used[kind] && values->count)
        return check_indices(reader, kind);
    values->count = indices->count = 0;
    return PHONG_OK;
}

/* Drops a change after the last face, and says whether one value holds for every face. */
static bool is_constant(change_list *changes, size_t face_count) {
    if (changes->count && changes->items[changes->count - 1].first_face == face_count)
        changes->count--;
    return changes->count == 1 && changes->items[0].first_face == 0;
}

/* Lists each face's value, which is 0 before the first change. */
static phong_status spread(const change_list *changes, size_t face_count, index_list *values) {
    NEED(MAKE_ROOM(*values, face_count));
    uint32_t value = 0;
    for (size_t i = 0; i < changes->count; i++) {
        NEED(pad_indices(values, changes->items[i].first_face, value));
        value = changes->items[i].value;
    }
    NEED(pad_indices(values, face_count, value));
    return PHONG_OK;
}

static phong_status settle_groups(change_list *groups, mesh_collector *mesh) {
    const bool all_smooth = is_constant(groups, mesh->face_count) && groups->items[0].value != 0;
    if (all_smooth || groups->count == 0)
        return PHONG_OK;
    return spread(groups, mesh->face_count, &mesh->face_groups);
}

/* A library may be named after its materials are used. */
static phong_status settle_materials(obj_reader *reader, mesh_collector *mesh) {
    change_list *changes = &reader->materials;
    const bool all_alike = is_constant(changes, mesh->face_count);
    for (size_t i = 0; i < changes->count; i++) {
        uint32_t *value = &changes->items[i].value;
        TRY(ph_mtl_use(&reader->library, reader->load, reader->material_names.items[*value],
                       value));
    }
    if (all_alike)
        mesh->material = changes->items[0].value;
    else if (changes->count)
        return spread(changes, mesh->face_count, &mesh->face_materials);
    return PHONG_OK;
}

static phong_status read_mesh(obj_reader *reader) {
    static const chunk_parser PARSER = {sizeof(obj_chunk), ph_obj_parse_chunk,
                                        ph_obj_release_chunk};
    mesh_collector *mesh = &reader->load->mesh;
    TRY(ph_chunks_each(reader->load, &PARSER, add_chunk, reader));
    TRY(check_indices(reader, OBJ_VERTEX));
    TRY(settle_attribute(reader, OBJ_NORMAL, &mesh->normals, &mesh->corner_normals));
    TRY(settle_groups(&reader->groups, mesh));
    TRY(settle_materials(reader, mesh));
    reader->is_used[OBJ_UV] &= reader->library.uses_maps;
    return settle_attribute(reader, OBJ_UV, &mesh->uvs, &mesh->corner_uvs);
}

phong_status ph_read_obj(model_load *load) {
    obj_reader reader = {.load = load};
    const phong_status status = read_mesh(&reader);
    free(reader.groups.items);
    free(reader.materials.items);
    ph_names_free(&reader.material_names);
    ph_map_free(&reader.material_places);
    ph_mtl_free(&reader.library);
    return status;
}
