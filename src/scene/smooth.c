/* Vertex normals from the polygons round each vertex.
 *
 * Nearly everywhere the normal is simply their weighted mean. Only where some polygon is far from
 * that does a vertex need a closer look, so a mesh with no crease has no indices for its normals.
 */
#include "scene/creases.h"

typedef struct mean_job {
    smoothing *state;
    uint32_t *groups; /* for each vertex, that of one of its faces; NULL without groups */
    atomic_bool any_rough;
} mean_job;

static float *mean_normals(const smoothing *state) {
    return draft_attribute(state->work, NORMALS)->values + 3 * state->first_normal;
}

/* On one thread, so that the sums round alike on any number. */
static void add_up_faces(const mean_job *job) {
    const draft *work = job->state->work;
    const uint32_t *corners = draft_attribute(work, POSITIONS)->indices;
    const float *weights = job->state->weights;
    float *sums =
        memset(mean_normals(job->state), 0, work->mesh->position_count * sizeof(float[3]));
    uint32_t corner = 0;
    for (size_t face = 0; face < work->source->face_count; face++) {
        const float4 normal = fload(work->planes[face].normal);
        for (const uint32_t past = face_start(work, face + 1); corner < past; corner++) {
            const float4 share = weights[corner] * normal;
            for (size_t axis = 0; axis < 3; axis++)
                sums[3 * (size_t)corners[corner] + axis] += share[axis];
            if (job->groups)
                job->groups[corners[corner]] = smoothing_group(work, face);
        }
    }
}

static void normalize_sums(void *context, size_t begin, size_t end) {
    const mean_job *job = context;
    float *normals = mean_normals(job->state);
    for (size_t vertex = begin; vertex < end; vertex++)
        fstore(fnormalize(
                   (float4){normals[3 * vertex], normals[3 * vertex + 1], normals[3 * vertex + 2]}),
               normals + 3 * vertex);
}

static void mark_rough(void *context, size_t begin, size_t end) {
    mean_job *job = context;
    const smoothing *state = job->state;
    const draft *work = state->work;
    const uint32_t *corners = draft_attribute(work, POSITIONS)->indices;
    const float *normals = mean_normals(state);
    bool any_rough = false;
    for (size_t face = begin; face < end; face++) {
        const float4 normal = fload(work->planes[face].normal);
        const float least = work->planes[face].area > 0 ? (float)state->crease.half_cosine : 0;
        const uint32_t group = smoothing_group(work, face), past = face_start(work, face + 1);
        for (uint32_t corner = face_start(work, face); corner < past; corner++) {
            const size_t vertex = corners[corner];
            if (fdot(fload(normals + 3 * vertex), normal) < least || group == 0 ||
                (job->groups && job->groups[vertex] != group)) {
                STORE(state->rough[vertex], 1);
                any_rough = true;
            }
        }
    }
    if (any_rough)
        job->any_rough = true;
}

static bool find_means(smoothing *state, bool *any_rough) {
    const draft *work = state->work;
    const size_t vertices = work->mesh->position_count;
    mean_job job = {state, work->source->face_groups ? ph_alloc(vertices, sizeof(uint32_t)) : NULL};
    const bool allocated =
        (job.groups || !work->source->face_groups) && ph_fit_normals(work, state->normal_count);
    if (allocated) {
        add_up_faces(&job);
        ph_pool_run_ranges(work->workers, vertices, GRAIN, normalize_sums, &job);
        ph_pool_run_ranges(work->workers, work->source->face_count, GRAIN, mark_rough, &job);
    }
    *any_rough = job.any_rough;

    free(job.groups);
    return allocated;
}

static bool index_normals(smoothing *state, bool any_rough) {
    const draft *work = state->work;
    const uint32_t *given = draft_attribute(work, NORMALS)->indices;
    uint32_t *indices = draft_attribute(work, POSITIONS)->indices;
    if (any_rough || given)
        indices = ph_split_at_creases(state);
    for (size_t corner = 0; indices && given && corner < work->corner_count; corner++)
        indices[corner] = given[corner] != NO_INDEX ? given[corner] : indices[corner];
    ph_replace_indices(work->mesh, NORMALS, indices);
    return indices && ph_fit_normals(work, state->normal_count);
}

static double crease_degrees(const mesh_source *source) {
    if (source->smoothing.has_crease)
        return source->smoothing.crease;
    return source->join_by_index ? 180 : 40;
}

bool ph_draft_smooth(draft *work, size_t given_count) {
    const size_t vertices = work->mesh->position_count;
    float *weights = ph_corner_weights(work);
    smoothing state = {work,        ph_crease_test(crease_degrees(work->source)),
                       weights,     ph_alloc_zeroed(vertices, 1),
                       given_count, given_count + vertices};
    bool any_rough;
    const bool done = weights && state.rough && find_means(&state, &any_rough) &&
                      index_normals(&state, any_rough);
    free(weights);
    free(state.rough);
    return done;
}
