/* How much each corner's polygon counts toward the normal of its vertex. */
#include "scene/draft.h"

/* atan2 from 0 to 2 pi, to a relative 1e-6. */
static float4 angles_of(float4 sine, float4 cosine) {
    const float4 across = fabs4(sine), along = fabs4(cosine);
    const float4 t = fminimum4(across, along) / (fmaximum4(across, along) + 1e-37F), s = t * t;
    const float4 high = (0.00800690609F * s - 0.0374429989F) * s + 0.0843541132F;
    const float4 low = (0.198873216F * s - 0.333270134F) * s + 0.999999417F;
    float4 angle = t * ((high * s - 0.135121772F) * (s * s * s) + low);
    angle = fchoose(across > along, (float)M_PI_2 - angle, angle);
    angle = fchoose(cosine < 0, (float)M_PI - angle, angle);
    return fchoose(sine < 0, (float)(2 * M_PI) - angle, angle);
}

/* Every corner of a triangle spans twice its area. */
static float4 triangle_angles(const mesh *owner, const uint32_t vertices[3], float area) {
    const float4 a = stored_position(owner, vertices[0]), b = stored_position(owner, vertices[1]),
                 c = stored_position(owner, vertices[2]);
    const float4 ab = b - a, bc = c - b, ca = a - c;
    return angles_of(2 * area + (float4){0},
                     -(float4){fdot(ca, ab), fdot(ab, bc), fdot(bc, ca), 1});
}

/* Of up to four corners from first on. A repeated corner counts once, so the others get 0. */
static float4 polygon_angles(const mesh *owner, const uint32_t *vertices, uint32_t size,
                             uint32_t first, float4 normal) {
    float sines[4] = {0}, cosines[4] = {0};
    for (uint32_t at = first; at < MIN(first + 4, size); at++) {
        const uint32_t previous = previous_vertex(vertices, size, at);
        if (previous == vertices[at])
            continue;
        const float4 position = stored_position(owner, vertices[at]);
        const float4 out = stored_position(owner, next_vertex(vertices, size, at)) - position;
        const float4 back = stored_position(owner, previous) - position;
        sines[at - first] = fdot(fcross(out, back), normal);
        cosines[at - first] = fdot(out, back);
    }
    return angles_of((float4){sines[0], sines[1], sines[2], sines[3]},
                     (float4){cosines[0], cosines[1], cosines[2], cosines[3]});
}

typedef struct weights_job {
    const draft *work;
    float *weights;
} weights_job;

static void weigh_faces(void *context, size_t begin, size_t end) {
    const weights_job *job = context;
    const draft *work = job->work;
    const phong_normals weighing = work->source->smoothing.normals;
    const bool by_angle = weighing == PHONG_NORMALS_AUTO || weighing == PHONG_NORMALS_ANGLE;
    const bool by_area = weighing == PHONG_NORMALS_AUTO || weighing == PHONG_NORMALS_AREA;
    for (size_t face = begin; face < end; face++) {
        const uint32_t start = face_start(work, face), size = face_start(work, face + 1) - start;
        const uint32_t *vertices = draft_attribute(work, POSITIONS)->indices + start;
        const face_plane *plane = &work->planes[face];
        if (!(plane->area > 0)) {
            memset(job->weights + start, 0, size * sizeof(float));
            continue;
        }
        for (uint32_t first = 0; first < size; first += 4) {
            const float4 angles =
                size == 3 ? triangle_angles(work->mesh, vertices, plane->area)
                          : polygon_angles(work->mesh, vertices, size, first, fload(plane->normal));
            const float4 weights =
                (by_angle ? angles : fchoose(angles > 0, 1 + (float4){0}, angles)) *
                (by_area ? plane->area : 1);
            if (size == 3)
                fstore(weights, job->weights + start);
            else
                memcpy(job->weights + start + first, &weights,
                       MIN(size - first, 4) * sizeof(float));
        }
    }
}

float *ph_corner_weights(const draft *work) {
    weights_job job = {work, ph_alloc(work->corner_count, sizeof(float))};
    if (job.weights)
        ph_pool_run_ranges(work->workers, work->source->face_count, GRAIN, weigh_faces, &job);
    return job.weights;
}
