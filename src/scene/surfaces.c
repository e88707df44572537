/* A vertex is sharp if its corners differ in any attribute or in their material. A triangle that
 * touches one is a surface by itself, so that no surface can reach round the end of a crease. */
#include "scene/surfaces.h"

static const uint32_t SHARP = UINT32_MAX, SHARED_LABEL = 0x80000000U, SCRAMBLE = 0x9e3779b1U;

typedef struct surface_job {
    const mesh *mesh;
    const uint32_t *vertices; /* three for each primitive */
    atomic_uint *parents;     /* for each vertex: one of its surface that is no higher, or SHARP */
    size_t grain;             /* large, so that threads seldom write to the same vertices */
    attribute_name compared;
    atomic_uint *samples; /* for each vertex: what any one of its corners has for that */
    uint32_t *labels;     /* take the place of the samples */
} surface_job;

static void stand_alone(void *context, size_t begin, size_t end) {
    atomic_uint *parents = ((const surface_job *)context)->parents;
    for (size_t vertex = begin; vertex < end; vertex++)
        STORE(parents[vertex], (uint32_t)vertex);
}

static void sample_indices(void *context, size_t begin, size_t end) {
    const surface_job job = *(const surface_job *)context;
    const uint32_t *indices = job.mesh->geometry.attributes[job.compared].indices;
    for (size_t corner = 3 * begin; corner < 3 * end; corner++)
        STORE(job.samples[job.vertices[corner]], indices[corner]);
}

static bool values_differ(const float *values, size_t floats, size_t a, size_t b) {
    bool differ = false;
    for (size_t i = 0; i < floats; i++)
        differ |= values[floats * a + i] != values[floats * b + i];
    return differ;
}

static void compare_values(void *context, size_t begin, size_t end) {
    const surface_job job = *(const surface_job *)context;
    const attribute compared = job.mesh->geometry.attributes[job.compared];
    const size_t floats = attribute_floats(job.compared);
    for (size_t corner = 3 * begin; corner < 3 * end; corner++) {
        const uint32_t vertex = job.vertices[corner], sample = LOAD(job.samples[vertex]);
        if (sample != compared.indices[corner] &&
            values_differ(compared.values, floats, sample, compared.indices[corner]))
            STORE(job.parents[vertex], SHARP);
    }
}

static void sample_materials(void *context, size_t begin, size_t end) {
    const surface_job job = *(const surface_job *)context;
    for (const part *run = part_of(job.mesh, (uint32_t)begin); run->first < end; run++)
        for (size_t corner = 3 * MAX(begin, run->first), past = 3 * MIN(end, run[1].first);
             corner < past; corner++)
            STORE(job.samples[job.vertices[corner]], run->material);
}

static void compare_materials(void *context, size_t begin, size_t end) {
    const surface_job job = *(const surface_job *)context;
    for (const part *run = part_of(job.mesh, (uint32_t)begin); run->first < end; run++)
        for (size_t corner = 3 * MAX(begin, run->first), past = 3 * MIN(end, run[1].first);
             corner < past; corner++)
            if (run->kind != TRIANGLES || LOAD(job.samples[job.vertices[corner]]) != run->material)
                STORE(job.parents[job.vertices[corner]], SHARP);
}

static void mark_sharp(surface_job *job, pool *workers) {
    const size_t primitives = job->mesh->primitive_count;
    for (job->compared = NORMALS; job->compared < ATTRIBUTES; job->compared++) {
        const attribute *compared = &job->mesh->geometry.attributes[job->compared];
        if (!compared->values || compared->indices == job->vertices)
            continue;
        ph_pool_run_ranges(workers, primitives, job->grain, sample_indices, job);
        ph_pool_run_ranges(workers, primitives, job->grain, compare_values, job);
    }
    if (job->mesh->part_count > 1) {
        ph_pool_run_ranges(workers, primitives, job->grain, sample_materials, job);
        ph_pool_run_ranges(workers, primitives, job->grain, compare_materials, job);
    }
}

/* Shortens the path on the way. */
static inline uint32_t find_root(atomic_uint *parents, uint32_t vertex) {
    for (;;) {
        const uint32_t parent = LOAD(parents[vertex]), grandparent = LOAD(parents[parent]);
        if (parent == grandparent)
            return parent;
        STORE(parents[vertex], grandparent);
        vertex = grandparent;
    }
}

/* The higher root goes under the lower, so the result is the same on any number of threads. */
static inline void join(atomic_uint *parents, uint32_t a, uint32_t b) {
    while ((a = find_root(parents, a)) != (b = find_root(parents, b))) {
        uint32_t higher = MAX(a, b);
        if (atomic_compare_exchange_strong(&parents[higher], &higher, MIN(a, b)))
            return;
    }
}

static void join_triangles(void *context, size_t begin, size_t end) {
    const surface_job job = *(const surface_job *)context;
    for (const uint32_t *at = job.vertices + 3 * begin; at < job.vertices + 3 * end; at += 3) {
        const uint32_t a = LOAD(job.parents[at[0]]), b = LOAD(job.parents[at[1]]),
                       c = LOAD(job.parents[at[2]]);
        if ((a | b | c) == SHARP)
            continue;
        if (a != b)
            join(job.parents, a, b);
        if (c != a && c != b)
            join(job.parents, a, c);
    }
}

/* Surfaces are cut wherever the colour enters another cell of a coarse grid, so the more it changes
 * within a pixel, the more often that is shaded. */
static uint32_t label_by_color(uint32_t label, const float *color) {
    enum { COLOR_STEPS = 16 };
    for (size_t i = 0; i < 3; i++)
        label = (label + (uint32_t)(COLOR_STEPS * sqrtf(color[i]))) * SCRAMBLE;
    return label;
}

static void label_primitives(void *context, size_t begin, size_t end) {
    const surface_job job = *(const surface_job *)context;
    const attribute colors = job.mesh->geometry.attributes[COLORS];
    const bool has_triangles = job.mesh->drawn[TRIANGLES] > 0;
    for (size_t primitive = begin; primitive < end; primitive++) {
        const uint32_t *at = job.vertices + 3 * primitive;
        if (!has_triangles || (LOAD(job.parents[at[0]]) | LOAD(job.parents[at[1]]) |
                               LOAD(job.parents[at[2]])) == SHARP) {
            job.labels[primitive] = (uint32_t)primitive;
            continue;
        }
        uint32_t label = find_root(job.parents, at[0]) * SCRAMBLE;
        if (colors.values)
            label =
                label_by_color(label, colors.values + 4 * (size_t)colors.indices[3 * primitive]);
        job.labels[primitive] = label | SHARED_LABEL;
    }
}

const uint32_t *ph_label_surfaces(draft *work) {
    const mesh *owner = work->mesh;
    const size_t vertices = owner->position_count, primitives = owner->primitive_count;
    surface_job job = {
        owner, owner->geometry.attributes[POSITIONS].indices,
        ph_draft_scratch(work, vertices + MAX(vertices, primitives), sizeof(uint32_t))};
    if (!job.parents)
        return NULL;
    job.grain = MAX(primitives / (8 * (size_t)ph_pool_threads(work->workers)), GRAIN);
    job.samples = job.parents + vertices;
    job.labels = (uint32_t *)job.samples;
    if (owner->drawn[TRIANGLES] > 0) {
        ph_pool_run_ranges(work->workers, vertices, 4 * (size_t)GRAIN, stand_alone, &job);
        mark_sharp(&job, work->workers);
        ph_pool_run_ranges(work->workers, primitives, job.grain, join_triangles, &job);
    }
    ph_pool_run_ranges(work->workers, primitives, job.grain, label_primitives, &job);
    return job.labels;
}
