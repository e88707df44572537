/* Vertex normals from the polygons round each vertex.
 *
 * Nearly everywhere the normal is simply their weighted mean. Only where some polygon is far from
 * that does a vertex need a closer look, so a mesh with no crease has no indices for its normals.
 */
#include "scene/smoothing.h"

typedef struct mean_job {
    smoothing *state;
    uint32_t *groups; /* for each vertex, that of one of its faces; NULL without groups */
    atomic_bool any_rough;
} mean_job;

static void note_groups(const mean_job *job) {
    const draft *work = job->state->work;
    const face_list faces = faces_of(work);
    for (size_t face = 0, corner = 0; face < work->source->face_count; face++)
        for (; corner < first_corner(faces, face + 1); corner++)
            job->groups[faces.vertices[corner]] = smoothing_group(work, face);
}

static void mark_rough(void *context, size_t begin, size_t end) {
    mean_job *job = context;
    const smoothing state = *job->state;
    const face_list faces = faces_of(state.work);
    const face_plane *planes = state.work->planes;
    const float *normals = computed_normals(&state), half_cosine = state.crease.half_cosine;
    const uint32_t *groups = job->groups;
    bool any_rough = false;
    for (size_t face = begin; face < end; face++) {
        const uint32_t *vertices = faces.vertices + first_corner(faces, face);
        const uint32_t size = size_of_face(faces, face);
        if (size == 3 && !groups &&
            fevery(agreements(&planes[face], normals, vertices) >= half_cosine))
            continue;
        const float least = planes[face].area > 0 ? half_cosine : 0;
        const uint32_t group = smoothing_group(state.work, face);
        for (const uint32_t *at = vertices; at < vertices + size; at++)
            if (fdot(triple_at(normals, *at), plane_normal(&planes[face])) < least || group == 0 ||
                (groups && groups[*at] != group)) {
                STORE(state.rough[*at], 1);
                any_rough = true;
            }
    }
    if (any_rough)
        job->any_rough = true;
}

typedef struct facet_job {
    const smoothing *state;
    uint32_t *indices;
} facet_job;

static void copy_planes(void *context, size_t begin, size_t end) {
    const facet_job job = *(const facet_job *)context;
    const draft *work = job.state->work;
    const face_list faces = faces_of(work);
    float *normals = computed_normals(job.state);
    for (size_t face = begin, corner = first_corner(faces, begin); face < end; face++) {
        fstore(plane_normal(&work->planes[face]), normals + 3 * face);
        for (const size_t past = first_corner(faces, face + 1); corner < past; corner++)
            job.indices[corner] = (uint32_t)(job.state->first_normal + face);
    }
}

/* These two give each corner's normal, or NULL when memory runs out. */
static uint32_t *smooth_corners(smoothing *state) {
    const draft *work = state->work;
    const size_t vertices = work->mesh->position_count;
    state->normal_count = state->first_normal + vertices;
    state->rough = ph_alloc_zeroed(vertices, 1);
    mean_job job = {state, work->source->face_groups ? ph_alloc(vertices, sizeof(uint32_t)) : NULL};
    uint32_t *indices = NULL;
    if (state->rough && (job.groups || !work->source->face_groups) &&
        ph_fit_normals(work, state->normal_count)) {
        ph_find_means(state);
        if (job.groups)
            note_groups(&job);
        ph_pool_run_ranges(work->workers, work->source->face_count, GRAIN, mark_rough, &job);
        indices = job.any_rough || draft_attribute(work, NORMALS)->indices
                      ? ph_split_at_creases(state)
                      : draft_attribute(work, POSITIONS)->indices;
    }
    free(job.groups);
    free(state->rough);
    return indices;
}

static uint32_t *facet_corners(smoothing *state) {
    const draft *work = state->work;
    state->normal_count = state->first_normal + work->source->face_count;
    if (!ph_fit_normals(work, state->normal_count))
        return NULL;
    facet_job job = {state, ph_alloc(work->corner_count + RECORD_PADDING, sizeof(uint32_t))};
    if (job.indices)
        ph_pool_run_ranges(work->workers, work->source->face_count, GRAIN, copy_planes, &job);
    return job.indices;
}

static double crease_degrees(const mesh_source *source) {
    if (source->smoothing.has_crease)
        return source->smoothing.crease;
    return source->join_by_index ? 180 : 40;
}

/* Whether no face is smoothed with another. */
static bool is_faceted(const draft *work) {
    const mesh_source *source = work->source;
    size_t ungrouped = 0;
    while (source->face_groups && ungrouped < source->face_count &&
           source->face_groups[ungrouped] == 0)
        ungrouped++;
    return !work->shares_vertices || crease_degrees(source) == 0 || ungrouped == source->face_count;
}

bool ph_draft_smooth(draft *work, size_t given_count) {
    smoothing state = {work, ph_crease_test(crease_degrees(work->source)),
                       .first_normal = given_count};
    uint32_t *indices = is_faceted(work) ? facet_corners(&state) : smooth_corners(&state);
    const uint32_t *given = draft_attribute(work, NORMALS)->indices;
    for (size_t corner = 0; indices && given && corner < work->corner_count; corner++)
        indices[corner] = given[corner] != NO_INDEX ? given[corner] : indices[corner];
    ph_replace_indices(work->mesh, NORMALS, indices);
    return indices && ph_fit_normals(work, state.normal_count);
}
