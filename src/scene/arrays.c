/* Meshes from the caller's arrays. */
#include "base/memory.h"
#include "scene/material.h"
#include "scene/scene.h"
#include "scene/source.h"

static phong_status count_corners(const phong_mesh *given, size_t *corners, phong_error *error) {
    const size_t size = given->face_size ? given->face_size : 3;
    *corners = given->face_sizes ? 0 : MIN(given->face_count, MAX_CORNERS + 1U) * size;
    for (size_t face = 0; given->face_sizes && face < given->face_count; face++) {
        if (given->face_sizes[face] == 0)
            return FAIL(error, PHONG_ERROR_ARGUMENT, "mesh: face %zu has no corners", face);
        *corners += given->face_sizes[face];
    }
    if (MAX(*corners, given->vertex_count) > MAX_CORNERS)
        return FAIL(error, PHONG_ERROR_LIMIT, "mesh: past the limit of %d corners", MAX_CORNERS);
    return PHONG_OK;
}

static phong_status check_arrays(const phong_mesh *given, phong_error *error) {
    size_t corners;
    TRY(count_corners(given, &corners, error));
    for (size_t corner = 0; corner < corners; corner++) {
        const size_t vertex = given->indices ? given->indices[corner] : corner;
        if (vertex >= given->vertex_count)
            return FAIL(error, PHONG_ERROR_ARGUMENT,
                        "mesh: corner %zu uses vertex %zu, but there are %zu", corner, vertex,
                        given->vertex_count);
    }
    return PHONG_OK;
}

static void *copy_optional(const void *items, size_t count, size_t size, bool *copied) {
    void *copy = items ? ph_alloc_copy(items, count, size) : NULL;
    *copied &= copy || !items;
    return copy;
}

/* A pattern is a source without positions and normals. On failure, the copy is left empty. */
static bool copy_pattern(const mesh_source *pattern, mesh_source *copy) {
    const size_t vertices = pattern->position_count;
    bool copied = true;
    *copy = *pattern;
    copy->positions = NULL;
    copy->float_positions = copy->normals = NULL;
    copy->colors = copy_optional(pattern->colors, vertices, sizeof(float[3]), &copied);
    for (int set = 0; set < 2; set++)
        copy->uvs[set] = copy_optional(pattern->uvs[set], vertices, sizeof(float[2]), &copied);
    copy->corners =
        copy_optional(pattern->corners, source_corner_count(pattern), sizeof(uint32_t), &copied);
    copy->face_starts =
        copy_optional(pattern->face_starts, pattern->face_count + 1, sizeof(uint32_t), &copied);
    if (!copied)
        ph_source_free(copy);
    return copied;
}

static phong_status read_pattern(const phong_mesh *given, mesh_source *source, phong_error *error) {
    TRY(check_arrays(given, error));
    uint32_t *starts =
        given->face_sizes ? ph_alloc_zeroed(given->face_count + 1, sizeof *starts) : NULL;
    if (given->face_sizes && !starts)
        return FAIL_MEMORY(error);
    for (size_t face = 0; starts && face < given->face_count; face++)
        starts[face + 1] = starts[face] + given->face_sizes[face];
    const size_t vertices = given->vertex_count;
    const mesh_source borrowed = {.position_count = vertices,
                                  .normal_count = vertices,
                                  .color_count = vertices,
                                  .colors = (float *)given->colors,
                                  .uv_counts = {vertices, vertices},
                                  .uvs = {(float *)given->uvs[0], (float *)given->uvs[1]},
                                  .face_count = given->face_count,
                                  .face_size = given->face_size ? given->face_size : 3,
                                  .face_starts = starts,
                                  .corners = (uint32_t *)given->indices,
                                  .join_by_index = true,
                                  .smoothing = given->smoothing};
    const bool copied = copy_pattern(&borrowed, source);
    free(starts);
    return copied ? PHONG_OK : FAIL_MEMORY(error);
}

/* Frees the source on failure. */
static phong_status copy_vertices(const phong_mesh *given, mesh_source *source,
                                  phong_error *error) {
    const size_t vertices = source->position_count;
    if (!given->positions == !given->double_positions) {
        ph_source_free(source);
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "mesh: needs either positions or double_positions");
    }
    bool copied = true;
    source->positions =
        copy_optional(given->double_positions, vertices, sizeof(double[3]), &copied);
    source->float_positions = copy_optional(given->positions, vertices, sizeof(float[3]), &copied);
    source->normals = copy_optional(given->normals, vertices, sizeof(float[3]), &copied);
    if (!copied)
        ph_source_free(source);
    return copied ? PHONG_OK : FAIL_MEMORY(error);
}

phong_status ph_mesh_from_pattern(mesh *result, const mesh_source *pattern, const phong_mesh *given,
                                  phong_error *error) {
    if (given->vertex_count != pattern->position_count)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "mesh: it has %zu vertices, not %zu",
                    pattern->position_count, given->vertex_count);
    mesh_source source;
    if (!copy_pattern(pattern, &source))
        return FAIL_MEMORY(error);
    TRY(copy_vertices(given, &source, error));
    return ph_mesh_begin(result, &source, NULL, error);
}

static bool keep_pattern(mesh *owner) {
    owner->pattern = ph_alloc(1, sizeof *owner->pattern);
    return owner->pattern && copy_pattern(owner->source, owner->pattern);
}

phong_status ph_read_transform(const double *matrices, size_t index, affine *transform,
                               phong_error *error) {
    const double *m = matrices + 16 * index;
    *transform = affine_of_matrix(m);
    const bool is_affine = m[12] == 0 && m[13] == 0 && m[14] == 0 && m[15] == 1;
    if (is_affine && dfinite(affine_point(transform, (dvec3){1, 1, 1})))
        return PHONG_OK;
    return FAIL(error, PHONG_ERROR_ARGUMENT,
                "transform %zu must be finite and row-major, with a last row of 0 0 0 1", index);
}

static phong_status place_instances(phong_scene *scene, uint32_t index, const phong_mesh *given,
                                    phong_error *error) {
    if (given->instance_count > 0 && !given->transforms)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "mesh: instances need transforms");
    for (size_t i = 0; i < MAX(given->instance_count, 1); i++) {
        affine transform = affine_scaling(1, (dvec3){0});
        if (given->instance_count > 0)
            TRY(ph_read_transform(given->transforms, i, &transform, error));
        TRY(ph_scene_begin_instance(scene, "", error));
        TRY(ph_scene_place(scene, index, &transform, error));
    }
    return PHONG_OK;
}

static phong_status check_maps(const phong_scene *scene, const phong_material *material,
                               phong_error *error) {
    for (const phong_map *map = material->maps; map < material->maps + PHONG_MAP_KINDS; map++) {
        if (map->texture > scene->texture_names.count)
            return FAIL(error, PHONG_ERROR_ARGUMENT, "a map uses texture %u, but there are %zu",
                        map->texture, scene->texture_names.count);
        const bool finite = dfinite(dvec3_from(map->transform)) &&
                            dfinite(dvec3_from(map->transform + 3)) && isfinite(map->strength);
        if (map->wrap_u > PHONG_MIRROR || map->wrap_v > PHONG_MIRROR || !finite)
            return FAIL(error, PHONG_ERROR_ARGUMENT,
                        "a map needs known wrap modes, and a finite transform and strength");
    }
    return PHONG_OK;
}

static phong_status add_mesh(phong_scene *scene, const phong_mesh *given, phong_error *error) {
    const scene_mark mark = ph_scene_mark(scene);
    uint32_t material = DEFAULT_MATERIAL, index;
    if (given->material) {
        TRY(ph_check_material(given->material, error));
        TRY(check_maps(scene, given->material, error));
        TRY(ph_scene_add_material(scene, "", given->material, true, &material, error));
    }
    mesh_source source;
    TRY(read_pattern(given, &source, error));
    TRY(copy_vertices(given, &source, error));
    source.material = material;
    TRY(ph_scene_make_mesh(scene, &source, "mesh", NULL, &index, error));
    if (given->deforms && !keep_pattern(&scene->meshes[index]))
        return FAIL_MEMORY(error);
    TRY(place_instances(scene, index, given, error));
    return ph_scene_require_drawn(scene, mark, "mesh", error);
}

phong_status phong_scene_add_mesh(phong_scene *scene, const phong_mesh *given, phong_error *error) {
    if (!scene || !given)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "adding a mesh needs a scene and a mesh");
    const scene_mark mark = ph_scene_mark(scene);
    return ph_scene_conclude(scene, mark, add_mesh(scene, given, error), error);
}

phong_status phong_vertex_normals(const phong_mesh *given, float *normals, phong_error *error) {
    if (!given || !normals)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "vertex normals need a mesh and an array");
    mesh_source source;
    TRY(read_pattern(given, &source, error));
    TRY(copy_vertices(given, &source, error));
    return ph_corner_normals(&source, normals, error);
}
