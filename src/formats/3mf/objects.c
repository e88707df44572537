/* From an object's triangles to a mesh of the scene. */
#include "formats/3mf/document.h"
#include "formats/3mf/paint.h"

enum { MAX_COPIED_TRIANGLES = 20000000 };

/* As in mesh_source. The last three lists stay empty for as long as they would say nothing. */
typedef struct mesh_draft {
    palette looks;
    double_list positions;
    index_list corners, corner_colors, corner_uvs, face_materials;
    uint32_t material; /* of the first face */
    piece_list pieces;
} mesh_draft;

static bool add_index(index_list *list, size_t place, uint32_t index, uint32_t usual) {
    return (index == usual && list->count == 0) ||
           (pad_indices(list, place, usual) && PUSH(*list, index));
}

static phong_status add_face(mesh_draft *draft, const uint32_t corners[3],
                             const corner_look looks[3]) {
    const size_t first = draft->corners.count;
    if (first == 0)
        draft->material = looks[0].material;
    NEED(APPEND(draft->corners, corners, 3));
    NEED(add_index(&draft->face_materials, first / 3, looks[0].material, draft->material));
    for (size_t k = 0; k < 3; k++)
        NEED(add_index(&draft->corner_colors, first + k, looks[k].color, NO_INDEX) &&
             add_index(&draft->corner_uvs, first + k, looks[k].uv, NO_INDEX));
    return PHONG_OK;
}

static phong_status add_printed_face(mesh_draft *draft, const uint32_t corners[3],
                                     uint32_t filament) {
    corner_look look = {NO_INDEX, NO_INDEX};
    TRY(ph_material_of_filament(draft->looks.file, filament, &look.material));
    return add_face(draft, corners, (corner_look[]){look, look, look});
}

static phong_status add_painted_face(mesh_draft *draft, const uint32_t corners[3], word code,
                                     uint32_t filament) {
    const phong_status status = ph_paint_split(code, corners, &draft->positions, &draft->pieces);
    if (status == PHONG_ERROR_FORMAT) {
        TRY(ph_load_warn(draft->looks.file->load, 0, "some of the paint on object %u is damaged",
                         draft->looks.owner->id));
        return add_printed_face(draft, corners, filament);
    }
    TRY(status);
    for (size_t i = 0; i < draft->pieces.count; i++) {
        const painted_piece *piece = &draft->pieces.items[i];
        TRY(add_printed_face(draft, piece->corners, piece->filament ? piece->filament : filament));
    }
    return PHONG_OK;
}

/* With what the triangle leaves out taken from its object, or from its first corner. */
static triangle_properties properties_of(const object *owner, size_t triangle) {
    triangle_properties all = {NO_INDEX, {NO_INDEX, NO_INDEX, NO_INDEX}};
    if (triangle < owner->properties.count)
        all = owner->properties.items[triangle];
    if (all.group == NO_INDEX)
        all.group = owner->group;
    if (all.indices[0] == NO_INDEX)
        all.indices[0] = all.group == owner->group ? owner->index : 0;
    for (int k = 1; k < 3; k++)
        if (all.indices[k] == NO_INDEX)
            all.indices[k] = all.indices[0];
    return all;
}

static phong_status add_triangle(mesh_draft *draft, size_t triangle, word paint,
                                 uint32_t filament) {
    const object *owner = draft->looks.owner;
    const uint32_t *corners = owner->corners.items + 3 * triangle;
    if (paint.length && draft->looks.file->project.filament_count > 0)
        return add_painted_face(draft, corners, paint, filament);
    const triangle_properties stated = properties_of(owner, triangle);
    if (stated.group == NO_INDEX)
        return add_printed_face(draft, corners, filament);
    corner_look looks[3];
    for (int k = 0; k < 3; k++)
        if (k > 0 && stated.indices[k] == stated.indices[0])
            looks[k] = looks[0];
        else
            TRY(ph_look_of_property(&draft->looks, stated.group, stated.indices[k], &looks[k]));
    return add_face(draft, corners, looks);
}

/* The volume that holds a triangle, or NULL. Both come in order, and *next moves along. */
static const volume *volume_at(const sliced_object *sliced, size_t *next, size_t triangle) {
    for (; sliced && *next < sliced->volumes.count; ++*next) {
        const volume *run = &sliced->volumes.items[*next];
        if (triangle <= run->last)
            return triangle >= run->first ? run : NULL;
    }
    return NULL;
}

static phong_status add_triangles(mesh_draft *draft, uint32_t filament) {
    const document *file = draft->looks.file;
    const object *owner = draft->looks.owner;
    const sliced_object *sliced =
        owner->part == file->root ? ph_slicer_object(&file->project, owner->id) : NULL;
    NEED(APPEND(draft->positions, owner->positions.items, owner->positions.count));
    NEED(MAKE_ROOM(draft->corners, owner->corners.count));
    size_t next_volume = 0, next_painted = 0, next_code = 0;
    for (size_t triangle = 0; triangle < owner->corners.count / 3; triangle++) {
        word paint = {0};
        if (next_painted < owner->painted.count && owner->painted.items[next_painted] == triangle) {
            paint = word_of(owner->paint.items + next_code);
            next_painted++;
            next_code += paint.length + 1;
        }
        const volume *run = volume_at(sliced, &next_volume, triangle);
        if (!run || !run->hidden)
            TRY(add_triangle(draft, triangle, paint,
                             run && run->filament ? run->filament : filament));
    }
    return PHONG_OK;
}

/* Takes over the draft's arrays. */
static mesh_source source_of(const mesh_draft *draft) {
    free(draft->pieces.items);
    return (mesh_source){.position_count = draft->positions.count / 3,
                         .positions = draft->positions.items,
                         .color_count = draft->looks.colors.count / 3,
                         .colors = draft->looks.colors.items,
                         .colors_encoded = true,
                         .uv_counts = {draft->looks.uvs.count / 2},
                         .uvs = {draft->looks.uvs.items},
                         .face_count = draft->corners.count / 3,
                         .face_size = 3,
                         .corners = draft->corners.items,
                         .corner_colors = draft->corner_colors.items,
                         .corner_uvs = {draft->corner_uvs.items},
                         .material = draft->material,
                         .face_materials = draft->face_materials.items,
                         .smoothing = draft->looks.file->load->options.smoothing};
}

/* Gives NO_INDEX if every triangle is hidden. */
static phong_status make_mesh(document *file, object *owner, uint32_t filament, uint32_t *mesh) {
    model_load *load = file->load;
    mesh_draft draft = {.looks = {file, owner, (uint32_t)file->meshes.count + 1}};
    phong_status status = add_triangles(&draft, filament);
    mesh_source source = source_of(&draft);
    if (file->project.filament_count <= 1) /* then it is never made again */
        ph_object_free_geometry(owner);
    *mesh = NO_INDEX;
    if (status == PHONG_OK && source.face_count > 0)
        status = ph_scene_make_mesh(load->scene, &source, load->file.name, load->workers, mesh,
                                    load->error);
    ph_source_free(&source);
    return status;
}

phong_status ph_mesh_of_object(document *file, object *owner, uint32_t filament, uint32_t *mesh) {
    if (filament == 0 || filament > file->project.filament_count)
        filament = 1;
    const uint32_t key[3] = {owner->part->entry, owner->id, filament};
    const size_t *known = ph_map_find(&file->meshes, KEY_OF(key));
    if (known) {
        *mesh = (uint32_t)*known;
        return PHONG_OK;
    }
    if (owner->has_mesh) /* a digit of paint makes at most one triangle */
        file->copied_triangles +=
            MAX(owner->corners.count, owner->positions.count) / 3 + owner->paint.count;
    if (file->copied_triangles > MAX_COPIED_TRIANGLES)
        return FAIL(file->load->error, PHONG_ERROR_LIMIT,
                    "%s: past the limit of %d triangles repeated in other filaments",
                    file->load->file.name, MAX_COPIED_TRIANGLES);
    owner->has_mesh = true;
    TRY(make_mesh(file, owner, filament, mesh));
    NEED(ph_map_add(&file->meshes, KEY_OF(key), *mesh));
    return PHONG_OK;
}
