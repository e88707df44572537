/* The normal of each face, and which of a file's vertex normals to keep. */
#include "scene/baseline_lanes.h"
#include "scene/smoothing.h"

#include <string.h>

/* Twice the area times the normal; NaN unless every corner is finite. */
static inline float4 newell_sum(const float *positions, const uint32_t *vertices, uint32_t size) {
    const float4 start = triple_at(positions, vertices[0]);
    float4 edge = triple_at(positions, vertices[size > 1]) - start;
    float4 sum = 0 * edge;
    for (uint32_t corner = 2; corner < size; corner++) {
        const float4 next = triple_at(positions, vertices[corner]) - start;
        sum += fcross(edge, next);
        edge = next;
    }
    return sum;
}

/* Reads LANES sums, and writes count planes. */
static inline void store_planes(const float4 *sums, size_t count, face_plane *planes) {
    const float *records[LANES];
    for (size_t lane = 0; lane < LANES; lane++)
        records[lane] = (const float *)&sums[lane];
    const vvec3 sum = xyz(load_records(records));
    const vfloat squared = dot(sum, sum), length = square_root(squared);
    const vmask has_area = less(splat(1e-37F), squared) & less(squared, splat(HUGE_VALF));
    const vvec4 all = {keep(has_area, sum.x / length), keep(has_area, sum.y / length),
                       keep(has_area, sum.z / length), keep(has_area, 0.5F * length) + 0 * squared};
    float values[4][LANES];
    memcpy(values, &all, sizeof values);
    for (size_t lane = 0; lane < count; lane++)
        planes[lane] =
            (face_plane){{values[0][lane], values[1][lane], values[2][lane]}, values[3][lane]};
}

static void find_planes(void *context, size_t begin, size_t end) {
    enum { BATCH = 64 };
    const draft *work = context;
    const face_list faces = faces_of(work);
    const float *positions = draft_attribute(work, POSITIONS)->values;
    face_plane *planes = work->planes;
    float4 sums[BATCH] = {0};
    for (size_t first = begin; first < end; first += BATCH) {
        const size_t count = MIN(end - first, BATCH);
        for (size_t i = 0; i < count; i++) {
            const uint32_t *vertices = faces.vertices + first_corner(faces, first + i);
            const uint32_t size = size_of_face(faces, first + i);
            sums[i] = size == 3 ? newell_sum(positions, vertices, 3) /* which unrolls */
                                : newell_sum(positions, vertices, size);
        }
        size_t i = 0;
        for (; i + LANES <= count; i += LANES)
            store_planes(sums + i, LANES, planes + first + i);
        if (i < count)
            store_planes(sums + i, count - i, planes + first + i);
    }
}

bool ph_draft_planes(draft *work) {
    work->planes = ph_draft_scratch(work, work->source->face_count, sizeof *work->planes);
    if (work->planes)
        ph_pool_run_ranges(work->workers, work->source->face_count, GRAIN, find_planes, work);
    return work->planes != NULL;
}

typedef struct given_normals {
    draft *work;
    attribute *normals;
    uint32_t count;
    bool mend;                            /* rewrite the indices; otherwise only look */
    atomic_bool any_missing, any_opposed; /* what was seen */
} given_normals;

/* Unusable ones become zero. */
static void normalize_range(void *context, size_t begin, size_t end) {
    const given_normals *job = context;
    for (size_t i = begin; i < end; i++) {
        const dvec3 normal = dvec3_from(job->normals->values + 3 * i);
        dvec3_store(dfinite(normal) ? dnormalize(normal) : (dvec3){0},
                    job->normals->values + 3 * i);
    }
}

static float4 given_normal(const given_normals *job, uint32_t corner) {
    const size_t index = job->normals->indices[corner];
    return index == NO_INDEX ? (float4){0} : triple_at(job->normals->values, index);
}

static bool is_missing(float4 normal) { return fdot(normal, normal) == 0; }

/* Mending points a missing normal at NO_INDEX, and an opposed one at its negated copy. */
static void check_faces(void *context, size_t begin, size_t end) {
    given_normals *job = context;
    bool any_missing = false, any_opposed = false;
    const face_list faces = faces_of(job->work);
    const face_plane *planes = job->work->planes;
    const attribute normals = *job->normals;
    for (size_t face = begin; face < end; face++) {
        const uint32_t first = first_corner(faces, face), past = first + size_of_face(faces, face);
        const uint32_t *at = normals.indices + first;
        if (past - first == 3 && (at[0] | at[1] | at[2]) != NO_INDEX &&
            fevery(agreements(&planes[face], normals.values, at) > 0))
            continue;
        const float4 winding = plane_normal(&planes[face]);
        uint32_t missing = 0, opposed = 0;
        for (uint32_t corner = first; corner < past; corner++) {
            const float4 normal = given_normal(job, corner);
            const float agreement = fdot(normal, winding);
            missing += agreement == 0 && is_missing(normal);
            opposed += agreement < 0;
        }
        const bool negate = opposed > 0 && opposed + missing == past - first;
        any_missing |= missing > 0;
        any_opposed |= negate;
        for (uint32_t corner = first; job->mend && corner < past; corner++) {
            if (is_missing(given_normal(job, corner)))
                job->normals->indices[corner] = NO_INDEX;
            else if (negate)
                job->normals->indices[corner] += job->count;
        }
    }
    if (any_missing)
        job->any_missing = true;
    if (any_opposed)
        job->any_opposed = true;
}

bool ph_fit_normals(const draft *work, size_t count) {
    attribute *normals = draft_attribute(work, NORMALS);
    if (!RESIZE(normals->values, 3 * count + RECORD_PADDING))
        return false;
    memset(normals->values + 3 * count, 0, RECORD_PADDING * sizeof(float));
    return true;
}

static bool keep_given_normals(draft *work) {
    attribute *normals = draft_attribute(work, NORMALS);
    const size_t given = work->source->normal_count, faces = work->source->face_count;
    given_normals job = {.work = work, .normals = normals, .count = (uint32_t)given};
    if (!ph_fit_normals(work, given))
        return false;
    ph_pool_run_ranges(work->workers, given, GRAIN, normalize_range, &job);
    ph_pool_run_ranges(work->workers, faces, GRAIN, check_faces, &job);

    const size_t count = job.any_opposed ? 2 * given : given;
    if (!ph_fit_normals(work, count))
        return false;
    for (size_t i = 3 * given; i < 3 * count; i++)
        normals->values[i] = -normals->values[i - 3 * given];

    if (job.any_missing || job.any_opposed) {
        if (ph_shares_indices(work->mesh, NORMALS))
            normals->indices =
                ph_alloc_copy(normals->indices, work->corner_count, sizeof(uint32_t));
        if (!normals->indices)
            return false;
        job.mend = true;
        ph_pool_run_ranges(work->workers, faces, GRAIN, check_faces, &job);
    }
    return !job.any_missing || ph_draft_smooth(work, count);
}

bool ph_draft_normals(draft *work) {
    const mesh_source *source = work->source;
    attribute *normals = draft_attribute(work, NORMALS);
    const bool has_polygons = source->face_starts || source->face_size >= 3;
    if (normals->values && (source->smoothing.normals == PHONG_NORMALS_AUTO || !has_polygons))
        return keep_given_normals(work);
    free(normals->values);
    normals->values = NULL;
    ph_replace_indices(work->mesh, NORMALS, NULL);
    return !has_polygons || ph_draft_smooth(work, 0);
}
