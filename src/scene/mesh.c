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

bool ph_shares_indices(const mesh *owner, attribute_name name) {
    const attribute *all = owner->geometry.attributes;
    for (attribute_name other = 0; other < ATTRIBUTES; other++)
        if (other != name && all[other].indices == all[name].indices)
            return true;
    return false;
}

void ph_replace_indices(mesh *owner, attribute_name name, uint32_t *indices) {
    if (!ph_shares_indices(owner, name))
        free(owner->geometry.attributes[name].indices);
    owner->geometry.attributes[name].indices = indices;
}

/* Fresh pages cost as much as most steps do, so it is never less than the columns will need. */
void *ph_draft_scratch(draft *work, size_t count, size_t size) {
    const size_t columns = COLUMNS * work->mesh->primitive_count + CLUSTER_PADDING,
                 bytes = MAX(count * size, columns * sizeof(uint32_t));
    if (bytes > work->scratch_bytes) { /* there is nothing to copy */
        free(work->scratch);
        work->scratch = NULL;
    }
    if (bytes != work->scratch_bytes && !ph_resize(&work->scratch, bytes, 1))
        return NULL;
    work->scratch_bytes = bytes;
    return work->scratch;
}

static void destroy_source(mesh_source *source) {
    if (source)
        ph_source_free(source);
    free(source);
}

static void release_source(mesh *owner) {
    destroy_source(owner->source);
    free(owner->used);
    owner->source = NULL;
    owner->used = NULL;
}

void ph_mesh_free(mesh *built) {
    release_source(built);
    destroy_source(built->pattern);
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
    free(built->blocks);
    free(built->columns);
    free(built->neighbours);
    *built = (mesh){0};
}

static phong_status check_source(const mesh_source *source, phong_error *error) {
    const phong_smoothing *smoothing = &source->smoothing;
    if (smoothing->normals > PHONG_NORMALS_AREA)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "unknown way of weighing normals");
    if (smoothing->has_crease && !(smoothing->crease >= 0 && smoothing->crease <= 180))
        return FAIL(error, PHONG_ERROR_ARGUMENT, "the crease angle must be from 0 to 180 degrees");
    const size_t values =
        MAX(MAX(source->position_count, source->normal_count),
            MAX(source->color_count, MAX(source->uv_counts[0], source->uv_counts[1])));
    if (MAX(source_corner_count(source), values) > MAX_CORNERS)
        return FAIL(error, PHONG_ERROR_LIMIT, "past the limit of %d corners in a mesh",
                    MAX_CORNERS);
    return PHONG_OK;
}

phong_status ph_mesh_begin(mesh *result, mesh_source *source, pool *workers, phong_error *error) {
    *result = (mesh){.source = ph_alloc_copy(source, 1, sizeof *source)};
    if (!result->source) {
        ph_source_free(source);
        return FAIL_MEMORY(error);
    }
    *source = (mesh_source){0};
    phong_status status = check_source(result->source, error);
    if (status == PHONG_OK && !ph_mesh_survey(result, workers))
        status = FAIL_MEMORY(error);
    if (status != PHONG_OK)
        ph_mesh_free(result);
    return status;
}

static bool draft_as_far_as_normals(draft *work) {
    return ph_draft_attributes(work) && (work->source->join_by_index || ph_draft_weld(work)) &&
           ph_draft_planes(work) && ph_draft_normals(work);
}

bool ph_mesh_complete(mesh *owner, pool *workers) {
    draft work = {owner->source, owner, workers, source_corner_count(owner->source)};
    bool done = draft_as_far_as_normals(&work) && ph_draft_primitives(&work);
    release_source(owner);
    work.source = NULL;
    done = done && ph_draft_clusters(&work);
    free(work.scratch);
    return done;
}

phong_status ph_corner_normals(mesh_source *source, float *normals, phong_error *error) {
    mesh partial;
    TRY(ph_mesh_begin(&partial, source, NULL, error));
    draft work = {partial.source, &partial, NULL, source_corner_count(partial.source)};
    const bool done = draft_as_far_as_normals(&work);
    const attribute *found = draft_attribute(&work, NORMALS);
    for (size_t corner = 0; done && corner < work.corner_count; corner++)
        fstore(found->values ? triple_at(found->values, found->indices[corner]) : (float4){0},
               normals + 3 * corner);
    free(work.scratch);
    ph_mesh_free(&partial);
    return done ? PHONG_OK : FAIL_MEMORY(error);
}
