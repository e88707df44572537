/* Sorts the triangles' edges by their two vertices, which brings together those that coincide. */
#include "scene/neighbours.h"

#include "scene/draft.h"

/* Wings that leave an edge within about 10 degrees of each other are one surface, listed twice. */
static const float SAME_WING = 0.985F;

/* The edge's higher vertex in the high half, and the corner that it leaves in the low half. */
typedef uint64_t half_edge;

typedef struct neighbour_job {
    const mesh *mesh, *welded;
    const uint32_t *vertices; /* of the welded one; three for each primitive */
    uint32_t *starts;         /* for each lower vertex, where its edges start */
    half_edge *edges;
    uint32_t *neighbours;
} neighbour_job;

static uint32_t next_corner(uint32_t corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }

static uint32_t far_vertex(const mesh *owner, half_edge edge) {
    return owner->geometry.attributes[POSITIONS].indices[next_corner(next_corner((uint32_t)edge))];
}

static uint32_t face_of(const neighbour_job *job, half_edge edge) {
    const uint32_t *faces = job->mesh->geometry.faces, primitive = (uint32_t)edge / 3;
    return faces ? faces[primitive] : primitive;
}

static void link_edge(const neighbour_job *job, half_edge edge, edge_role role, half_edge other) {
    job->neighbours[(uint32_t)edge] = (uint32_t)role << ROLE_SHIFT | far_vertex(job->mesh, other);
}

static void link_pair(const neighbour_job *job, half_edge first, half_edge second) {
    const bool alike = job->vertices[(uint32_t)first] != job->vertices[(uint32_t)second] &&
                       part_of(job->mesh, (uint32_t)first / 3)->material ==
                           part_of(job->mesh, (uint32_t)second / 3)->material;
    link_edge(job, first, SHARED_EDGE, second);
    link_edge(job, second, alike ? REPEATED_EDGE : SHARED_EDGE, first);
}

/* A unit vector that tells which way a triangle leaves its edge, however it is wound. */
static float4 wing_of(const neighbour_job *job, uint32_t low, half_edge edge) {
    const float *positions = job->welded->geometry.attributes[POSITIONS].values;
    const float4 start = triple_at(positions, low);
    return fnormalize(fcross(triple_at(positions, edge >> 32) - start,
                             triple_at(positions, far_vertex(job->welded, edge)) - start));
}

/* More than two triangles make one surface if they leave the edge in just two directions. */
static void link_many(const neighbour_job *job, uint32_t low, const half_edge *edges,
                      size_t count) {
    const float4 first = wing_of(job, low, edges[0]);
    size_t second = 0;
    for (size_t i = 1; i < count; i++) {
        const float4 wing = wing_of(job, low, edges[i]);
        if (fdot(wing, first) > SAME_WING)
            continue;
        if (second == 0)
            second = i;
        else if (!(fdot(wing, wing_of(job, low, edges[second])) > SAME_WING))
            return;
    }
    for (size_t i = 0; second > 0 && i < count; i++)
        link_edge(job, edges[i], SHARED_EDGE,
                  edges[fdot(wing_of(job, low, edges[i]), first) > SAME_WING ? second : 0]);
}

static void link_coinciding(const neighbour_job *job, uint32_t low, const half_edge *edges,
                            size_t count) {
    if (count == 2)
        link_pair(job, edges[0], edges[1]);
    else if (count > 2)
        link_many(job, low, edges, count);
    for (size_t i = 1; i < count; i++)
        if (face_of(job, edges[i - 1]) == face_of(job, edges[i])) {
            link_edge(job, edges[i - 1], DIAGONAL_EDGE, edges[i]);
            link_edge(job, edges[i], DIAGONAL_EDGE, edges[i - 1]);
        }
}

static int compare_edges(const void *a, const void *b) {
    const half_edge first = *(const half_edge *)a, second = *(const half_edge *)b;
    return (first > second) - (first < second);
}

/* Most vertices have about six, for which a call to qsort would take most of the time. */
static void sort_edges(half_edge *edges, size_t count) {
    if (count > 32) {
        qsort(edges, count, sizeof *edges, compare_edges);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        const half_edge moved = edges[i];
        size_t to = i;
        for (; to > 0 && edges[to - 1] > moved; to--)
            edges[to] = edges[to - 1];
        edges[to] = moved;
    }
}

static void link_vertices(void *context, size_t begin, size_t end) {
    const neighbour_job *job = context;
    for (size_t low = begin; low < end; low++) {
        half_edge *edges = job->edges + job->starts[low];
        const size_t count = job->starts[low + 1] - job->starts[low];
        sort_edges(edges, count);
        for (size_t first = 0, next = 0; first < count; first = next) {
            while (next < count && edges[next] >> 32 == edges[first] >> 32)
                next++;
            link_coinciding(job, (uint32_t)low, edges + first, next - first);
        }
    }
}

/* Counts each vertex's edges two places on, or with those counts summed, puts the edges in place.
 * Points, lines and collapsed triangles repeat a vertex, and have none to draw. */
static void deal_edges(const neighbour_job *job, bool counting) {
    for (uint32_t first = 0; first < 3 * job->mesh->primitive_count; first += 3) {
        const uint32_t *at = job->vertices + first;
        const bool collapsed = at[0] == at[1] || at[1] == at[2] || at[2] == at[0];
        for (uint32_t k = 0; k < 3; k++) {
            const uint32_t from = at[k], to = at[next_corner(k)];
            if (collapsed)
                link_edge(job, first + k, DIAGONAL_EDGE, first + k);
            else if (counting)
                job->starts[MIN(from, to) + 2]++;
            else
                job->edges[job->starts[MIN(from, to) + 1]++] =
                    (half_edge)MAX(from, to) << 32 | (first + k);
        }
    }
}

/* Polygons meet wherever positions are equal, even in a mesh that keeps them apart for its seams.
 */
static bool weld_copy(const mesh *owner, pool *workers, mesh *copy) {
    const attribute *given = &owner->geometry.attributes[POSITIONS];
    attribute *own = &copy->geometry.attributes[POSITIONS];
    draft work = {&(mesh_source){.face_size = 3}, copy, workers, 3 * owner->primitive_count};
    copy->position_count = owner->position_count;
    own->values =
        ph_alloc_copy(given->values, 3 * owner->position_count + RECORD_PADDING, sizeof(float));
    own->indices = ph_alloc_copy(given->indices, work.corner_count, sizeof(uint32_t));
    const bool done = own->values && own->indices && ph_draft_weld(&work);
    free(work.scratch);
    return done;
}

static uint32_t *find_neighbours(const mesh *owner, pool *workers) {
    mesh welded = {0};
    const bool is_welded = weld_copy(owner, workers, &welded);
    const size_t corners = 3 * owner->primitive_count, vertices = welded.position_count;
    neighbour_job job = {owner,
                         &welded,
                         welded.geometry.attributes[POSITIONS].indices,
                         ph_alloc_zeroed(vertices + 2, sizeof *job.starts),
                         ph_alloc(corners, sizeof *job.edges),
                         ph_alloc_zeroed(corners + RECORD_PADDING, sizeof *job.neighbours)};
    if (is_welded && job.starts && job.edges && job.neighbours) {
        deal_edges(&job, true);
        for (size_t i = 2; i < vertices + 2; i++)
            job.starts[i] += job.starts[i - 1];
        deal_edges(&job, false);
        ph_pool_run_ranges(workers, vertices, GRAIN, link_vertices, &job);
    } else {
        free(job.neighbours);
        job.neighbours = NULL;
    }
    free(job.starts);
    free(job.edges);
    ph_mesh_free(&welded);
    return job.neighbours;
}

bool ph_scene_find_neighbours(const phong_scene *scene, pool *workers) {
    phong_scene *changed = (phong_scene *)scene; /* only in what callers cannot see */
    bool found = true;
    pthread_mutex_lock(&changed->lock);
    for (mesh *each = changed->meshes; found && each < scene->meshes + scene->mesh_count; each++)
        if (each->is_placed && each->drawn[TRIANGLES] > 0 && !each->neighbours) {
            each->neighbours = find_neighbours(each, workers);
            found = each->neighbours != NULL;
        }
    pthread_mutex_unlock(&changed->lock);
    return found;
}
