#include "scene/draft.h"

void ph_source_free(mesh_source *source) {
    void *arrays[] = {source->positions,      source->float_positions, source->normals,
                      source->colors,         source->face_starts,     source->corners,
                      source->corner_normals, source->corner_colors,   source->face_materials,
                      source->face_groups,    source->alphas,          source->uvs[0],
                      source->uvs[1],         source->corner_uvs[0],   source->corner_uvs[1]};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    *source = (mesh_source){0};
}

static bool shares_indices(const mesh *owner, attribute_name name) {
    const attribute *all = owner->geometry.attributes;
    for (attribute_name other = 0; other < ATTRIBUTES; other++)
        if (other != name && all[other].indices == all[name].indices)
            return true;
    return false;
}

void ph_replace_indices(mesh *owner, attribute_name name, uint32_t *indices) {
    if (!shares_indices(owner, name))
        free(owner->geometry.attributes[name].indices);
    owner->geometry.attributes[name].indices = indices;
}

bool ph_own_indices(draft *work, attribute_name name) {
    if (!shares_indices(work->mesh, name))
        return true;
    attribute *shared = draft_attribute(work, name);
    uint32_t *copy = ph_alloc_copy(shared->indices, work->corner_count, sizeof *copy);
    if (copy)
        shared->indices = copy;
    return copy != NULL;
}

void ph_mesh_free(mesh *built) {
    for (attribute_name name = 0; name < ATTRIBUTES; name++) {
        ph_replace_indices(built, name, NULL);
        free(built->geometry.attributes[name].values);
    }
    for (attribute_name name = 0; name < UVS; name++)
        free(built->geometry.face_values[name]);
    free(built->geometry.partners);
    free(built->geometry.faces);
    free(built->parts);
    free(built->clusters);
    free(built->columns);
    *built = (mesh){0};
}

/* Takes a source as far as the normal of each corner. */
static phong_status begin_draft(draft *work, phong_error *error) {
    const mesh_source *source = work->source;
    const phong_smoothing *smoothing = &source->smoothing;
    if (smoothing->normals > PHONG_NORMALS_AREA)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "unknown way of weighing normals");
    if (smoothing->has_crease && !(smoothing->crease >= 0 && smoothing->crease <= 180))
        return FAIL(error, PHONG_ERROR_ARGUMENT, "the crease angle must be from 0 to 180 degrees");
    work->corner_count = source->face_starts ? source->face_starts[source->face_count]
                                             : source->face_count * source->face_size;
    if (MAX(work->corner_count, source->position_count) > MAX_CORNERS)
        return FAIL(error, PHONG_ERROR_LIMIT, "past the limit of %d corners in a mesh",
                    MAX_CORNERS);
    const bool done = ph_draft_attributes(work) && (source->join_by_index || ph_draft_weld(work)) &&
                      ph_draft_planes(work) && ph_draft_normals(work);
    return done ? PHONG_OK : FAIL_MEMORY(error);
}

static void release_source(draft *work) {
    free(work->planes);
    work->planes = NULL;
    ph_source_free(work->source);
}

phong_status ph_mesh_build(mesh *result, mesh_source *source, pool *workers, phong_error *error) {
    *result = (mesh){0};
    draft work = {.source = source, .mesh = result, .workers = workers};
    phong_status status = begin_draft(&work, error);
    if (status == PHONG_OK && !ph_draft_primitives(&work))
        status = FAIL_MEMORY(error);
    release_source(&work);
    if (status == PHONG_OK && !(ph_draft_surfaces(&work) && ph_draft_clusters(&work)))
        status = FAIL_MEMORY(error);
    free(work.surfaces);
    if (status != PHONG_OK)
        ph_mesh_free(result);
    return status;
}

phong_status ph_corner_normals(mesh_source *source, float *normals, phong_error *error) {
    mesh partial = {0};
    draft work = {.source = source, .mesh = &partial};
    const phong_status status = begin_draft(&work, error);
    const attribute *found = draft_attribute(&work, NORMALS);
    for (size_t corner = 0; status == PHONG_OK && corner < work.corner_count; corner++)
        for (size_t axis = 0; axis < 3; axis++)
            normals[3 * corner + axis] =
                found->values ? found->values[3 * (size_t)found->indices[corner] + axis] : 0;
    release_source(&work);
    ph_mesh_free(&partial);
    return status;
}
