/* Finds the smooth surfaces of a mesh, within which the samples of a pixel may share a shading.
 *
 * A vertex is sharp if its corners differ in any attribute or in their material. A triangle that
 * touches one is a surface by itself, so that no surface can reach round the end of a crease. */
#include "scene/draft.h"

typedef struct surface_job {
    const mesh *mesh;
    const uint32_t *vertices; /* three for each primitive */
    atomic_uchar *sharp;      /* for each vertex */
    atomic_uint *owners;      /* for each vertex: its first primitive, complemented; 0 if none */
    atomic_uint *parents;     /* for each vertex: a lower one of its surface, plus 1; 0 at a root */
    uint32_t *surfaces;
} surface_job;

static void raise_to(atomic_uint *value, uint32_t floor) {
    uint32_t held = LOAD(*value);
    while (held < floor && !atomic_compare_exchange_weak(value, &held, floor))
        continue;
}

static bool corners_match(const mesh *owner, size_t a, size_t b) {
    const attribute *all = owner->geometry.attributes;
    for (attribute_name name = NORMALS; name < ATTRIBUTES; name++) {
        const attribute *each = &all[name];
        if (!each->values || each->indices[a] == each->indices[b])
            continue;
        const size_t floats = attribute_floats(name);
        for (size_t i = 0; i < floats; i++)
            if (each->values[floats * each->indices[a] + i] !=
                each->values[floats * each->indices[b] + i])
                return false;
    }
    return true;
}

static void find_owners(void *context, size_t begin, size_t end) {
    const surface_job *job = context;
    for (size_t corner = 3 * begin; corner < 3 * end; corner++)
        raise_to(&job->owners[job->vertices[corner]], ~(uint32_t)(corner / 3));
}

static void mark_sharp(void *context, size_t begin, size_t end) {
    const surface_job *job = context;
    const part *run = part_of(job->mesh, (uint32_t)begin);
    for (size_t primitive = begin; primitive < end; primitive++) {
        run += run[1].first == primitive;
        for (size_t corner = 3 * primitive; corner < 3 * primitive + 3; corner++) {
            const uint32_t vertex = job->vertices[corner], owner = ~LOAD(job->owners[vertex]);
            const uint32_t *at = job->vertices + 3 * (size_t)owner;
            const size_t other =
                3 * (size_t)owner + (at[0] != vertex) * (size_t)(1 + (at[1] != vertex));
            const bool alike =
                owner >= run->first || part_of(job->mesh, owner)->material == run->material;
            if (run->kind != TRIANGLES || !alike || !corners_match(job->mesh, corner, other))
                STORE(job->sharp[vertex], 1);
        }
    }
}

static uint32_t find_root(const surface_job *job, uint32_t vertex) {
    for (uint32_t parent; (parent = LOAD(job->parents[vertex])) != 0;) {
        const uint32_t grandparent = LOAD(job->parents[parent - 1]);
        if (grandparent == 0)
            return parent - 1;
        STORE(job->parents[vertex], grandparent);
        vertex = grandparent - 1;
    }
    return vertex;
}

/* The higher root goes under the lower, so the result is the same on any number of threads. */
static void join(const surface_job *job, uint32_t a, uint32_t b) {
    for (;;) {
        a = find_root(job, a);
        b = find_root(job, b);
        uint32_t root = 0;
        if (a == b ||
            atomic_compare_exchange_strong(&job->parents[MAX(a, b)], &root, MIN(a, b) + 1))
            return;
    }
}

static bool is_smooth(const surface_job *job, const uint32_t at[3]) {
    return !(LOAD(job->sharp[at[0]]) | LOAD(job->sharp[at[1]]) | LOAD(job->sharp[at[2]]));
}

static void join_triangles(void *context, size_t begin, size_t end) {
    const surface_job *job = context;
    for (const uint32_t *at = job->vertices + 3 * begin; at < job->vertices + 3 * end; at += 3)
        if (is_smooth(job, at)) {
            join(job, at[0], at[1]);
            join(job, at[0], at[2]);
        }
}

static void name_surfaces(void *context, size_t begin, size_t end) {
    const surface_job *job = context;
    for (size_t vertex = begin; vertex < end; vertex++)
        job->surfaces[vertex] =
            LOAD(job->sharp[vertex]) ? NO_INDEX : find_root(job, (uint32_t)vertex);
}

static bool may_be_sharp(const mesh *owner) {
    const attribute *all = owner->geometry.attributes;
    bool possible = owner->part_count != 1 || owner->parts[0].kind != TRIANGLES;
    for (attribute_name name = NORMALS; name < ATTRIBUTES; name++)
        possible |= all[name].values && all[name].indices != all[POSITIONS].indices;
    return possible;
}

bool ph_draft_surfaces(draft *work) {
    const mesh *owner = work->mesh;
    const size_t vertices = owner->position_count, primitives = owner->primitive_count;
    surface_job job = {owner,
                       owner->geometry.attributes[POSITIONS].indices,
                       ph_alloc_zeroed(vertices, sizeof *job.sharp),
                       ph_alloc_zeroed(vertices, sizeof *job.owners),
                       ph_alloc_zeroed(vertices, sizeof *job.parents),
                       work->surfaces = ph_alloc(vertices, sizeof *job.surfaces)};
    const bool allocated = job.sharp && job.owners && job.parents && job.surfaces;
    if (allocated) {
        if (may_be_sharp(owner)) {
            ph_pool_run_ranges(work->workers, primitives, GRAIN, find_owners, &job);
            ph_pool_run_ranges(work->workers, primitives, GRAIN, mark_sharp, &job);
        }
        ph_pool_run_ranges(work->workers, primitives, GRAIN, join_triangles, &job);
        ph_pool_run_ranges(work->workers, vertices, GRAIN, name_surfaces, &job);
    }
    free(job.sharp);
    free(job.owners);
    free(job.parents);
    return allocated;
}
