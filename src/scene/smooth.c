/* Vertex normals from the polygons round each vertex.
 *
 * Each vertex has one place in the array of normals, and a crease adds more at its end. So a
 * mesh with no crease needs no indices of its own for them. */
#include "scene/draft.h"
#include "scene/fan.h"

#include <string.h>

enum { BLOCK = 256 }; /* added normals that a task claims at a time */

typedef struct smooth_job {
    draft *work;
    crease_test crease;
    const uint32_t *corners;
    uint32_t *corner_faces; /* NULL if all faces have one size */
    uint32_t *last_corner;  /* of each vertex, or NO_INDEX */
    uint32_t *links;        /* for each corner: the one before at its vertex, and then its normal */
    const uint32_t *given; /* for each corner: the file's normal or NO_INDEX; NULL if it has none */
    float *normals;
    size_t first_normal; /* the place of vertex 0's */
    atomic_size_t normal_count;
} smooth_job;

typedef struct smooth_task {
    smooth_job *job;
    wedge *wedges;
    size_t capacity;
    size_t next_added, past_added;
} smooth_task;

/* atan2 from 0 to 2 pi, to a relative 1e-6 and several times as fast. */
static double angle_of(double sine, double cosine) {
    const double across = fabs(sine), along = fabs(cosine);
    const double t = MIN(across, along) / MAX(MAX(across, along), 1e-300), s = t * t;
    const double high = (0.00800690609 * s - 0.0374429989) * s + 0.0843541132;
    const double low = (0.198873216 * s - 0.333270134) * s + 0.999999417;
    double angle = t * ((high * s - 0.135121772) * (s * s * s) + low);
    angle = M_PI_4 + copysign(M_PI_4 - angle, across - along);
    angle = M_PI_2 - copysign(M_PI_2 - angle, cosine);
    return sine < 0 ? 2 * M_PI - angle : angle;
}

static double wedge_weight(const draft *work, const wedge *at, uint32_t vertex, double area) {
    const phong_normals weighing = work->source->smoothing.normals;
    if (weighing == PHONG_NORMALS_UNIFORM)
        return 1;
    if (weighing == PHONG_NORMALS_AREA)
        return area;
    const dvec3 position = mesh_position(work->mesh, vertex);
    const dvec3 out = dsub(mesh_position(work->mesh, at->next), position);
    const dvec3 back = dsub(mesh_position(work->mesh, at->previous), position);
    const double angle = angle_of(ddot(dcross(out, back), at->normal), ddot(out, back));
    return weighing == PHONG_NORMALS_ANGLE ? angle : angle * area;
}

/* The vertex of the next corner round a face that is not at the same place. */
static uint32_t next_vertex(const uint32_t *face, uint32_t size, uint32_t at) {
    const uint32_t vertex = face[at];
    do
        at = at + 1 < size ? at + 1 : 0;
    while (face[at] == vertex);
    return face[at];
}

static void describe_wedge(const smooth_job *job, uint32_t corner, wedge *result) {
    const mesh_source *source = job->work->source;
    const uint32_t face =
        job->corner_faces ? job->corner_faces[corner] : corner / source->face_size;
    const uint32_t first = face_start(job->work, face),
                   size = face_start(job->work, face + 1) - first;
    const uint32_t *vertices = job->corners + first, at = corner - first, vertex = vertices[at];
    const face_plane *plane = &job->work->planes[face];
    result->corner = corner;
    result->normal = dvec3_from(plane->normal);
    result->group = source->face_groups ? source->face_groups[face] : 1;
    result->previous = vertices[at > 0 ? at - 1 : size - 1];
    result->next = vertex;
    result->weight = 0;
    if (size < 3)
        result->group = 0;
    if (plane->area > 0 && result->previous != vertex) { /* a repeated corner counts once */
        result->next = next_vertex(vertices, size, at);
        result->weight = wedge_weight(job->work, result, vertex, plane->area);
    } else {
        result->previous = vertex;
    }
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
            wedges[first].smoothed = wedges[first].normal;
            continue;
        }
        while (past < count && wedges[past].group == wedges[first].group)
            past++;
        ph_smooth_fan(wedges + first, past - first, crease);
    }
}

static size_t add_normal(smooth_task *task) {
    if (task->next_added == task->past_added) {
        task->next_added = atomic_fetch_add(&task->job->normal_count, BLOCK);
        task->past_added = task->next_added + BLOCK;
        memset(task->job->normals + 3 * task->next_added, 0, 3 * sizeof(float[BLOCK]));
    }
    return task->next_added++;
}

static bool same_normal(dvec3 a, dvec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

/* Wedges with equal normals share one, as far as a short look back can tell. */
static void store_normals(smooth_task *task, size_t vertex, size_t count) {
    enum { LOOK_BACK = 8 };
    const smooth_job *job = task->job;
    const wedge *wedges = task->wedges;
    for (size_t i = 0; i < count; i++) {
        size_t twin = i - MIN(i, LOOK_BACK);
        while (twin < i && !same_normal(wedges[twin].smoothed, wedges[i].smoothed))
            twin++;
        if (twin < i) {
            job->links[wedges[i].corner] = job->links[wedges[twin].corner];
            continue;
        }
        const size_t index = i == 0 ? job->first_normal + vertex : add_normal(task);
        dvec3_store(wedges[i].smoothed, job->normals + 3 * index);
        job->links[wedges[i].corner] = (uint32_t)index;
    }
    for (size_t i = 0; job->given && i < count; i++)
        if (job->given[wedges[i].corner] != NO_INDEX)
            job->links[wedges[i].corner] = job->given[wedges[i].corner];
}

static void smooth_vertices(void *context, size_t begin, size_t end) {
    smooth_job *job = context;
    smooth_task task = {.job = job};
    memset(job->normals + 3 * (job->first_normal + begin), 0, (end - begin) * sizeof(float[3]));
    for (size_t vertex = begin; vertex < end; vertex++) {
        size_t count = 0;
        for (uint32_t at = job->last_corner[vertex]; at != NO_INDEX; at = job->links[at]) {
            if (!RESERVE(task.wedges, task.capacity, count + 1)) {
                job->work->out_of_memory = true;
                break;
            }
            describe_wedge(job, at, &task.wedges[count++]);
        }
        smooth_groups(task.wedges, count, job->crease);
        store_normals(&task, vertex, count);
    }
    free(task.wedges);
}

static void link_corners(const smooth_job *job) {
    const draft *work = job->work;
    memset(job->last_corner, 0xff, work->mesh->position_count * sizeof(uint32_t));
    for (size_t corner = 0; corner < work->corner_count; corner++) {
        job->links[corner] = job->last_corner[job->corners[corner]];
        job->last_corner[job->corners[corner]] = (uint32_t)corner;
    }
    for (size_t face = 0; job->corner_faces && face < work->source->face_count; face++)
        for (uint32_t corner = face_start(work, face); corner < face_start(work, face + 1);
             corner++)
            job->corner_faces[corner] = (uint32_t)face;
}

static double crease_degrees(const mesh_source *source) {
    if (source->smoothing.has_crease)
        return source->smoothing.crease;
    return source->join_by_index ? 180 : 40;
}

bool ph_draft_smooth(draft *work, size_t given_count) {
    enum { VERTEX_GRAIN = GRAIN / 2 };
    attribute *normals = draft_attribute(work, NORMALS),
              *positions = draft_attribute(work, POSITIONS);
    const size_t vertices = work->mesh->position_count;
    /* Room for the worst case, which costs nothing until it is touched. */
    const size_t room =
        given_count + vertices + work->corner_count + (vertices / VERTEX_GRAIN + 1) * BLOCK;
    smooth_job job = {
        .work = work,
        .crease = ph_crease_test(crease_degrees(work->source)),
        .corners = positions->indices,
        .corner_faces =
            work->source->face_starts ? ph_alloc(work->corner_count, sizeof(uint32_t)) : NULL,
        .last_corner = ph_alloc(vertices, sizeof(uint32_t)),
        .links = ph_alloc(work->corner_count, sizeof(uint32_t)),
        .given = normals->indices,
        .first_normal = given_count,
        .normal_count = given_count + vertices,
    };
    const bool allocated = job.last_corner && job.links &&
                           (job.corner_faces || !work->source->face_starts) && room < NO_INDEX &&
                           RESIZE(normals->values, 3 * room + RECORD_PADDING);
    if (allocated) {
        job.normals = normals->values;
        link_corners(&job);
        ph_pool_run_ranges(work->workers, vertices, VERTEX_GRAIN, smooth_vertices, &job);
        memset(normals->values + 3 * job.normal_count, 0, RECORD_PADDING * sizeof(float));
        (void)RESIZE(normals->values, 3 * job.normal_count + RECORD_PADDING);
    }
    const bool one_for_each_vertex = job.normal_count == vertices && !job.given;
    ph_replace_indices(work->mesh, NORMALS, one_for_each_vertex ? positions->indices : job.links);
    if (one_for_each_vertex)
        free(job.links);
    free(job.corner_faces);
    free(job.last_corner);
    return allocated && !work->out_of_memory;
}
