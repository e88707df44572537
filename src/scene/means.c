/* The weighted mean of the polygons' normals at each vertex.
 *
 * Each thread takes a range of the vertices and adds up their faces in the file's order, so the
 * sums round alike on any number of threads. */
#include "scene/corner_weights.h"
#include "scene/smoothing.h"

enum {
    FACES_AT_ONCE = ANGLE_BATCH / 3,
    MAX_SHARES = 16 /* each of which looks through all the indices */
};

/* Corners that wait to be weighed together. */
typedef struct corner_batch {
    angle_batch angles;
    float4 normals[ANGLE_BATCH]; /* times the weight of their area */
    uint32_t vertices[ANGLE_BATCH];
} corner_batch;

typedef struct vertex_share {
    uint32_t first, count;
    float *sums; /* of all vertices */
    phong_normals weighing;
} vertex_share;

static inline bool holds(vertex_share share, uint32_t vertex) {
    return vertex - share.first < share.count;
}

static bool holds_any(vertex_share share, const uint32_t *vertices, size_t count) {
    uint32_t found = 0;
    for (size_t i = 0; i < count; i++)
        found |= holds(share, vertices[i]);
    return found;
}

static void add_batch(vertex_share share, corner_batch *batch, size_t count) {
    ph_weigh_angles(&batch->angles, count, share.weighing);
    for (size_t i = 0; i < count; i++)
        if (holds(share, batch->vertices[i]))
            fadd_to(share.sums + 3 * (size_t)batch->vertices[i],
                    batch->angles.weights[i] * batch->normals[i]);
}

/* As angle_at, for all three corners at once. */
static inline void list_triangle(const float *positions, const uint32_t at[3], float area,
                                 float4 normal, corner_batch *batch, size_t place) {
    const float4 a = triple_at(positions, at[0]), b = triple_at(positions, at[1]),
                 c = triple_at(positions, at[2]), ab = b - a, bc = c - b, ca = a - c;
    const float4 sines = 2 * area - (float4){0}, cosines = -fsums(ca * ab, ab * bc, bc * ca);
    memcpy(batch->angles.sines + place, &sines, sizeof sines);
    memcpy(batch->angles.cosines + place, &cosines, sizeof cosines);
    memcpy(batch->vertices + place, at, sizeof(uint32_t[3]));
    for (size_t k = 0; k < 3; k++)
        batch->normals[place + k] = normal;
}

/* Where vertices are in no order, loads that wait for each other would take most of the time. */
static bool is_scattered(const uint32_t *vertices, size_t count) {
    const uint32_t far = 1 << 14;
    return vertices[0] - vertices[count / 2] + far >= 2 * far;
}

static void add_faces(const draft *work, vertex_share share, corner_batch *batch, size_t begin,
                      size_t end) {
    const face_list faces = faces_of(work);
    const float *positions = draft_attribute(work, POSITIONS)->values;
    const face_plane *planes = work->planes;
    const uint32_t *first = faces.vertices + first_corner(faces, begin),
                   *past = faces.vertices + first_corner(faces, end);
    for (const uint32_t *at = is_scattered(first, (size_t)(past - first)) ? first : past; at < past;
         at++) {
        __builtin_prefetch(positions + 3 * (size_t)*at);
        __builtin_prefetch(share.sums + 3 * (size_t)(holds(share, *at) ? *at : share.first));
    }
    size_t count = 0;
    for (size_t face = begin; face < end; face++) {
        const face_plane *plane = &planes[face];
        if (!(plane->area > 0))
            continue;
        const uint32_t *vertices = faces.vertices + first_corner(faces, face);
        const uint32_t size = size_of_face(faces, face);
        const float4 normal = plane_normal(plane) * area_weight(share.weighing, plane->area);
        if (size == 3 && count + 3 <= ANGLE_BATCH) {
            list_triangle(positions, vertices, plane->area, normal, batch, count);
            count += 3;
            continue;
        }
        for (uint32_t at = 0; at < size; at++, count++) {
            if (count == ANGLE_BATCH) {
                add_batch(share, batch, count);
                count = 0;
            }
            const corner_angle angle = angle_at(positions, vertices, size, at, plane);
            batch->angles.sines[count] = angle.sine;
            batch->angles.cosines[count] = angle.cosine;
            batch->vertices[count] = vertices[at];
            batch->normals[count] = normal;
        }
    }
    add_batch(share, batch, count);
}

static void find_share(void *context, size_t begin, size_t end) {
    const smoothing *state = context;
    const draft *work = state->work;
    const face_list faces = faces_of(work);
    const vertex_share share = {(uint32_t)begin, (uint32_t)(end - begin), computed_normals(state),
                                work->source->smoothing.normals};
    corner_batch batch = {0};
    memset(share.sums + 3 * begin, 0, share.count * sizeof(float[3]));
    for (size_t face = 0, past; face < work->source->face_count; face = past) {
        past = MIN(face + FACES_AT_ONCE, work->source->face_count);
        const uint32_t first = first_corner(faces, face);
        if (holds_any(share, faces.vertices + first, first_corner(faces, past) - first))
            add_faces(work, share, &batch, face, past);
    }
    for (float *sum = share.sums + 3 * begin; sum < share.sums + 3 * end; sum += 3)
        fstore(fnormalize((float4){sum[0], sum[1], sum[2]}), sum);
}

void ph_find_means(smoothing *state) {
    const draft *work = state->work;
    const size_t vertices = work->mesh->position_count,
                 shares = MIN((size_t)ph_pool_threads(work->workers), MAX_SHARES);
    ph_pool_run_ranges(work->workers, vertices, MAX(vertices / shares + 1, GRAIN), find_share,
                       state);
}
