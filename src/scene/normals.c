/* The normal of each face, and which of a file's vertex normals to keep. */
#include "scene/face_lanes.h"

#include <string.h>

static void find_planes(void *context, size_t begin, size_t end) {
    const draft *work = context;
    for (size_t face = begin; face < end; face += LANES) {
        const face_lanes faces = faces_from(work, face, end);
        const vvec3 start = corner_positions(work, &faces, 0);
        vvec3 edge = sub(corner_positions(work, &faces, 1), start);
        vvec3 sum = scale(edge, splat(0)); /* NaN unless both ends are finite */
        for (uint32_t corner = 2; corner < faces.largest; corner++) {
            const vvec3 next = sub(corner_positions(work, &faces, corner), start);
            sum = add(sum, cross(edge, next));
            edge = next;
        }
        const vfloat squared = dot(sum, sum);
        const vmask has_area = less(splat(1e-37F), squared) & less(squared, splat(HUGE_VALF));
        const vfloat length = square_root(squared);
        const vvec4 planes = {keep(has_area, sum.x / length), keep(has_area, sum.y / length),
                              keep(has_area, sum.z / length),
                              keep(has_area, 0.5F * length) + 0 * squared};
        float values[4][LANES];
        memcpy(values, &planes, sizeof values);
        for (size_t lane = 0; lane < faces.count; lane++)
            work->planes[face + lane] =
                (face_plane){{values[0][lane], values[1][lane], values[2][lane]}, values[3][lane]};
    }
}

bool ph_draft_planes(draft *work) {
    work->planes = ph_alloc(work->source->face_count, sizeof *work->planes);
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
    return index == NO_INDEX ? (float4){0} : fload(job->normals->values + 3 * index);
}

static bool is_missing(float4 normal) { return fdot(normal, normal) == 0; }

/* Mending points a missing normal at NO_INDEX, and an opposed one at its negated copy. */
static void check_faces(void *context, size_t begin, size_t end) {
    given_normals *job = context;
    bool any_missing = false, any_opposed = false;
    for (size_t face = begin; face < end; face++) {
        const uint32_t first = face_start(job->work, face), past = face_start(job->work, face + 1);
        const float4 winding = fload(job->work->planes[face].normal);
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
        if (!ph_own_indices(work, NORMALS))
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
