/* The normals at vertices that a crease or a smoothing group may split. */
#include "scene/corner_weights.h"
#include "scene/smoothing.h"

enum {
    VERTEX_GRAIN = GRAIN / 2,
    BLOCK = 256 /* added normals that a task claims at a time */
};

typedef struct crease_job {
    const smoothing *state;

    uint32_t *corner_faces; /* NULL if all faces have one size */
    uint32_t *last_corner;  /* of each rough vertex, or NO_INDEX */
    uint32_t *links;        /* for each corner: the one before at its vertex, and then its normal */
    float *normals;
    atomic_size_t normal_count;
} crease_job;

typedef struct crease_task {
    crease_job *job;
    wedge *wedges;
    size_t capacity;
    angle_batch angles;
    size_t next_added, past_added;
} crease_task;

/* Its weight is only that of its area so far. Gives its angle. */
static inline corner_angle fill_wedge(const crease_job *job, face_list faces, uint32_t corner,
                                      wedge *fresh) {
    const draft *work = job->state->work;
    const uint32_t face = faces.starts ? job->corner_faces[corner] : corner / faces.size;
    const uint32_t first = first_corner(faces, face), size = size_of_face(faces, face);
    const uint32_t *vertices = faces.vertices + first, at = corner - first;
    const face_plane *plane = &work->planes[face];
    const bool counts = plane->area > 0 && previous_vertex(vertices, size, at) != vertices[at];

    memcpy(fresh->normal, plane->normal, sizeof fresh->normal);
    fresh->weight = counts ? area_weight(work->source->smoothing.normals, plane->area) : 0;
    fresh->previous = counts ? previous_vertex(vertices, size, at) : vertices[at];
    fresh->next = counts ? next_vertex(vertices, size, at) : vertices[at];
    fresh->corner = corner;
    fresh->group = smoothing_group(work, face);
    return counts ? angle_at(draft_attribute(work, POSITIONS)->values, vertices, size, at, plane)
                  : (corner_angle){0};
}

/* Gives the number of wedges at a vertex, or as many as there is memory for. */
static size_t list_wedges(crease_task *task, size_t vertex) {
    const crease_job *job = task->job;
    draft *work = job->state->work;
    const face_list faces = faces_of(work);
    size_t count = 0;
    for (uint32_t at = job->last_corner[vertex]; at != NO_INDEX;) {
        if (!RESERVE(task->wedges, task->capacity, count + ANGLE_BATCH)) {
            work->out_of_memory = true;
            break;
        }
        size_t fresh = 0;
        for (; at != NO_INDEX && fresh < ANGLE_BATCH; at = job->links[at], fresh++) {
            wedge *next = &task->wedges[count + fresh];
            const corner_angle angle =
                !faces.starts && faces.size == 3 /* which needs no division */
                    ? fill_wedge(job, (face_list){faces.vertices, NULL, 3}, at, next)
                    : fill_wedge(job, faces, at, next);
            task->angles.sines[fresh] = angle.sine;
            task->angles.cosines[fresh] = angle.cosine;
        }
        ph_weigh_angles(&task->angles, fresh, work->source->smoothing.normals);
        for (size_t i = 0; i < fresh; i++)
            task->wedges[count++].weight *= task->angles.weights[i];
    }
    return count;
}

static int by_group(const void *first, const void *second) {
    const wedge *a = first, *b = second;
    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    return a->corner < b->corner ? -1 : 1;
}

static void smooth_groups(wedge *wedges, size_t count, crease_test crease) {
    bool mixed = false;
    for (size_t i = 1; i < count; i++)
        mixed |= wedges[i].group != wedges[0].group;
    if (mixed)
        qsort(wedges, count, sizeof *wedges, by_group);
    for (size_t first = 0, past = 1; first < count; first = past++) {
        if (wedges[first].group == 0) {
            memcpy(wedges[first].smoothed, wedges[first].normal, sizeof wedges->normal);
            wedges[first].repeats = 0;
            continue;
        }
        while (past < count && wedges[past].group == wedges[first].group)
            past++;
        ph_smooth_fan(wedges + first, past - first, crease);
    }
}

static size_t add_normal(crease_task *task) {
    if (task->next_added == task->past_added) {
        task->next_added = atomic_fetch_add(&task->job->normal_count, BLOCK);
        task->past_added = task->next_added + BLOCK;
        memset(task->job->normals + 3 * task->next_added, 0, 3 * sizeof(float[BLOCK]));
    }
    return task->next_added++;
}

static void store_normals(crease_task *task, size_t vertex, size_t count) {
    const crease_job *job = task->job;
    for (const wedge *each = task->wedges; each < task->wedges + count; each++) {
        if (each->repeats > 0) {
            job->links[each->corner] = job->links[(each - each->repeats)->corner];
            continue;
        }
        const size_t index =
            each == task->wedges ? job->state->first_normal + vertex : add_normal(task);
        memcpy(job->normals + 3 * index, each->smoothed, sizeof each->smoothed);
        job->links[each->corner] = (uint32_t)index;
    }
}

static void split_vertices(void *context, size_t begin, size_t end) {
    crease_job *job = context;
    crease_task task = {.job = job};
    for (size_t vertex = begin; vertex < end; vertex++) {
        const size_t count = list_wedges(&task, vertex);
        if (count == 0)
            continue;
        smooth_groups(task.wedges, count, job->state->crease);
        store_normals(&task, vertex, count);
    }
    free(task.wedges);
}

/* The corners of other vertices get their normals at once. Gives the number that do not. */
static size_t link_rough_corners(const crease_job *job) {
    const draft *work = job->state->work;
    const uint32_t *vertices = faces_of(work).vertices;
    size_t linked = 0;
    memset(job->last_corner, 0xff, work->mesh->position_count * sizeof(uint32_t));
    for (size_t corner = 0; corner < work->corner_count; corner++) {
        const uint32_t vertex = vertices[corner];
        job->links[corner] = (uint32_t)job->state->first_normal + vertex;
        if (LOAD(job->state->rough[vertex])) {
            job->links[corner] = job->last_corner[vertex];
            job->last_corner[vertex] = (uint32_t)corner;
            linked++;
        }
    }
    for (size_t face = 0, corner = 0; job->corner_faces && face < work->source->face_count; face++)
        for (; corner < work->source->face_starts[face + 1]; corner++)
            job->corner_faces[corner] = (uint32_t)face;
    return linked;
}

uint32_t *ph_split_at_creases(smoothing *state) {
    draft *work = state->work;
    attribute *normals = draft_attribute(work, NORMALS);
    const size_t vertices = work->mesh->position_count;
    crease_job job = {
        .state = state,

        .corner_faces =
            work->source->face_starts ? ph_alloc(work->corner_count, sizeof(uint32_t)) : NULL,
        .last_corner = ph_alloc(vertices, sizeof(uint32_t)),
        .links = ph_alloc(work->corner_count + RECORD_PADDING, sizeof(uint32_t)),
        .normal_count = state->normal_count,
    };
    bool done = job.last_corner && job.links && (job.corner_faces || !work->source->face_starts);
    if (done) {
        /* Room for the worst case, which costs nothing until it is touched. */
        const size_t room =
            state->normal_count + link_rough_corners(&job) + (vertices / VERTEX_GRAIN + 1) * BLOCK;
        done = RESIZE(normals->values, 3 * room + RECORD_PADDING);
    }
    if (done) {
        job.normals = normals->values;
        ph_pool_run_ranges(work->workers, vertices, VERTEX_GRAIN, split_vertices, &job);
        state->normal_count = job.normal_count;
    }
    free(job.corner_faces);
    free(job.last_corner);
    if (done && !work->out_of_memory)
        return job.links;
    free(job.links);
    return NULL;
}
