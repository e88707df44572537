/* From the helper's records to the scene. A model may have taken the helper over, so every count,
 * index and number is checked, and side files are found here, by the usual rules. */
#include "formats/assimp/helper.h"
#include "formats/textures.h"

static const float MAX_AMOUNT = 1e6F;

/* The scene's numbers for what has come so far. Each list starts with the one for "none". */
typedef struct answer {
    helper *run;
    model_load *load;
    index_list textures, materials, meshes;
    bool has_node;
} answer;

static phong_status fail_garbled(const answer *so_far) {
    return FAIL_AT(so_far->load, 0, "Assimp made no sense of it; the file may be damaged");
}

static const char *text_of(wire_name *name) {
    name->text[sizeof name->text - 1] = 0;
    return name->text;
}

static phong_status read_up(answer *so_far) {
    dvec3 up;
    TRY(ph_helper_receive(so_far->run, &up, sizeof up));
    if (dlargest(up) != 1 || dlength(up) != 1)
        return fail_garbled(so_far);
    ph_scene_suggest_up(so_far->load->scene, up);
    return PHONG_OK;
}

static phong_status read_embedded(answer *so_far, const char *name, uint64_t size,
                                  uint32_t *number) {
    void *bytes = NULL;
    const phong_status status = ph_helper_receive_array(so_far->run, &bytes, size, 1);
    if (status == PHONG_OK)
        return ph_texture_of_bytes(so_far->load, name, bytes, size, number);
    free(bytes);
    return status;
}

static phong_status read_picture(answer *so_far) {
    wire_name name;
    uint64_t size;
    uint32_t number;
    TRY(ph_helper_receive(so_far->run, &name, sizeof name));
    TRY(ph_helper_receive(so_far->run, &size, sizeof size));
    if (size > 0) {
        TRY(read_embedded(so_far, text_of(&name), size, &number));
    } else {
        side_file *file;
        TRY(ph_side_find(so_far->load, NULL, word_of(text_of(&name)), SIDE_IMAGE, &file));
        TRY(ph_texture_of_file(so_far->load, file, &number));
    }
    NEED(PUSH(so_far->textures, number));
    return PHONG_OK;
}

/* NaN becomes 0. */
static float amount_of(float value) { return value > 0 ? MIN(value, MAX_AMOUNT) : 0; }

static phong_color color_of(const wire_material *stated, const float rgb[3], float scale) {
    return (phong_color){amount_of(rgb[0]) * scale, amount_of(rgb[1]) * scale,
                         amount_of(rgb[2]) * scale, !stated->is_linear};
}

static bool convert_map(const answer *so_far, const wire_map *stated, phong_map *map) {
    if (stated->picture >= so_far->textures.count || stated->wrap_u > PHONG_MIRROR ||
        stated->wrap_v > PHONG_MIRROR)
        return false;
    *map = (phong_map){so_far->textures.items[stated->picture], stated->wrap_u, stated->wrap_v,
                       .second_uvs = stated->uv_set == 1};
    for (size_t i = 0; i < COUNT_OF(map->transform); i++)
        map->transform[i] = isfinite(stated->transform[i]) ? stated->transform[i] : 0;
    return true;
}

static phong_status read_material(answer *so_far) {
    wire_material stated;
    TRY(ph_helper_receive(so_far->run, &stated, sizeof stated));
    const float shininess = amount_of(stated.shininess);
    phong_material material = {
        .diffuse = color_of(&stated, stated.diffuse, 1),
        .specular = color_of(&stated, stated.specular, imported_specular_scale(shininess)),
        .emissive = color_of(&stated, stated.emissive, 1),
        .shininess = shininess,
        .highlight = stated.is_blinn ? PHONG_HIGHLIGHT_BLINN : PHONG_HIGHLIGHT_PHONG,
        /* Some exporters have opacity the wrong way round, and none means to hide a surface. */
        .transparency = stated.opacity > 0 && stated.opacity < 1 ? 1 - stated.opacity : 0,
        .unlit = stated.is_unlit};
    for (size_t kind = 0; kind < PHONG_MAP_KINDS; kind++)
        if (!convert_map(so_far, &stated.maps[kind], &material.maps[kind]))
            return fail_garbled(so_far);
    model_load *load = so_far->load;
    uint32_t index;
    const phong_status status = ph_scene_add_material(load->scene, text_of(&stated.name), &material,
                                                      stated.has_color, &index, load->error);
    if (status != PHONG_OK)
        return FAIL_IN(load->error, status, load->file.name);
    NEED(PUSH(so_far->materials, index));
    return PHONG_OK;
}

static phong_status read_vertices(helper *run, const wire_mesh *stated, mesh_source *source) {
    const size_t count = source->position_count = stated->vertices;
    TRY(ph_helper_receive_array(run, &source->float_positions, count, sizeof(float[3])));
    if (stated->has_normals) {
        source->normal_count = count;
        TRY(ph_helper_receive_array(run, &source->normals, count, sizeof(float[3])));
    }
    if (stated->has_colors) {
        source->color_count = count;
        source->colors_encoded = true;
        TRY(ph_helper_receive_array(run, &source->colors, count, sizeof(float[3])));
    }
    for (size_t set = 0; set < stated->uv_sets; set++) {
        source->uv_counts[set] = count;
        TRY(ph_helper_receive_array(run, &source->uvs[set], count, sizeof(float[2])));
    }
    return PHONG_OK;
}

static bool are_faces_sound(const mesh_source *source, uint32_t corners) {
    const uint32_t *starts = source->face_starts;
    bool sound = starts[0] == 0 && starts[source->face_count] == corners;
    for (size_t face = 0; face < source->face_count; face++)
        sound &= starts[face] < starts[face + 1];
    for (size_t corner = 0; corner < corners; corner++)
        sound &= source->corners[corner] < source->position_count;
    return sound;
}

static phong_status read_source(answer *so_far, mesh_source *source) {
    helper *run = so_far->run;
    wire_mesh stated;
    TRY(ph_helper_receive(run, &stated, sizeof stated));
    if (stated.faces == 0 || stated.uv_sets > COUNT_OF(source->uvs) ||
        stated.material >= so_far->materials.count)
        return fail_garbled(so_far);
    source->material = so_far->materials.items[stated.material];
    source->face_count = stated.faces;
    TRY(read_vertices(run, &stated, source));
    TRY(ph_helper_receive_array(run, &source->face_starts, source->face_count + 1,
                                sizeof(uint32_t)));
    TRY(ph_helper_receive_array(run, &source->corners, stated.corners, sizeof(uint32_t)));
    return are_faces_sound(source, stated.corners) ? PHONG_OK : fail_garbled(so_far);
}

static phong_status read_mesh(answer *so_far) {
    model_load *load = so_far->load;
    mesh_source source = {.smoothing = load->options.smoothing};
    uint32_t index;
    phong_status status = read_source(so_far, &source);
    if (status == PHONG_OK)
        status = ph_scene_make_mesh(load->scene, &source, load->file.name, load->workers, &index,
                                    load->error);
    ph_source_free(&source);
    TRY(status);
    NEED(PUSH(so_far->meshes, index));
    return PHONG_OK;
}

static phong_status read_node(answer *so_far) {
    model_load *load = so_far->load;
    wire_name name;
    TRY(ph_helper_receive(so_far->run, &name, sizeof name));
    so_far->has_node = true;
    return ph_scene_begin_instance(load->scene, text_of(&name), load->error);
}

static phong_status read_instance(answer *so_far) {
    model_load *load = so_far->load;
    wire_instance stated;
    TRY(ph_helper_receive(so_far->run, &stated, sizeof stated));
    if (!so_far->has_node || stated.mesh == 0 || stated.mesh >= so_far->meshes.count)
        return fail_garbled(so_far);

    const phong_status status = ph_scene_place(load->scene, so_far->meshes.items[stated.mesh],
                                               &stated.transform, load->error);
    return status == PHONG_OK ? status : FAIL_IN(load->error, status, load->file.name);
}

static phong_status read_damage(answer *so_far) {
    wire_name cause;
    TRY(ph_helper_receive(so_far->run, &cause, sizeof cause));
    return FAIL_AT(so_far->load, 0, "%.300s", text_of(&cause));
}

static phong_status read_records(answer *so_far) {
    static phong_status (*const readers[])(answer *) = {
        [RECORD_UP] = read_up,         [RECORD_PICTURE] = read_picture,
        [RECORD_MESH] = read_mesh,     [RECORD_MATERIAL] = read_material,
        [RECORD_NODE] = read_node,     [RECORD_INSTANCE] = read_instance,
        [RECORD_DAMAGED] = read_damage};
    NEED(PUSH(so_far->textures, 0) && PUSH(so_far->materials, DEFAULT_MATERIAL) &&
         PUSH(so_far->meshes, NO_INDEX));
    for (;;) {
        uint32_t kind;
        TRY(ph_helper_receive(so_far->run, &kind, sizeof kind));
        if (kind == RECORD_END)
            return PHONG_OK;
        if (kind == RECORD_NO_MEMORY)
            return ph_helper_fail_memory(so_far->run);
        TRY(kind < COUNT_OF(readers) ? readers[kind](so_far) : fail_garbled(so_far));
    }
}

phong_status ph_helper_read_answer(helper *run) {
    answer so_far = {run, run->load};
    const phong_status status = read_records(&so_far);
    free(so_far.textures.items);
    free(so_far.materials.items);
    free(so_far.meshes.items);
    return status;
}
