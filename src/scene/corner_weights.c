/* How much each corner's polygon counts toward the normal of its vertex. */
#include "scene/face_lanes.h"

/* atan2 from 0 to 2 pi, to a relative 1e-6. */
KERNEL vfloat angles_of(vfloat sine, vfloat cosine) {
    static const float fit[] = {0.00800690609F, -0.0374429989F, 0.0843541132F, -0.135121772F,
                                0.198873216F,   -0.333270134F,  0.999999417F};
    const vfloat across = absolute(sine), along = absolute(cosine);
    const vfloat t = minimum(across, along) / (maximum(across, along) + 1e-37F);
    vfloat angle = t * polynomial(t * t, fit, 7);
    angle = absolute(keep(less(along, across), splat((float)M_PI_2)) - angle);
    angle = absolute(keep(less(cosine, splat(0)), splat((float)M_PI)) - angle);
    return absolute(keep(less(sine, splat(0)), splat((float)(2 * M_PI))) - angle);
}

KERNEL vfloat weights_of(phong_normals weighing, vfloat angle, vfloat area) {
    const bool by_angle = weighing == PHONG_NORMALS_AUTO || weighing == PHONG_NORMALS_ANGLE;
    const bool by_area = weighing == PHONG_NORMALS_AUTO || weighing == PHONG_NORMALS_AREA;
    return keep(less(splat(0), angle) & less(splat(0), area),
                (by_angle ? angle : splat(1)) * (by_area ? area : splat(1)));
}

typedef struct weights_job {
    const draft *work;
    float *weights;
} weights_job;

/* A corner in each lane. A repeated corner counts once, so the others get 0. */
static void weigh_polygon(const weights_job *job, size_t face, uint32_t start, uint32_t size) {
    const draft *work = job->work;
    const face_plane *plane = &work->planes[face];
    const uint32_t *vertices = draft_attribute(work, POSITIONS)->indices + start;
    for (uint32_t first = 0; first < size; first += LANES) {
        float sines[LANES] = {0}, cosines[LANES] = {0}, weights[LANES];
        for (uint32_t at = first; plane->area > 0 && at < MIN(first + LANES, size); at++) {
            const uint32_t previous = previous_vertex(vertices, size, at);
            if (previous == vertices[at])
                continue;
            const float4 position = stored_position(work->mesh, vertices[at]);
            const float4 out =
                stored_position(work->mesh, next_vertex(vertices, size, at)) - position;
            const float4 back = stored_position(work->mesh, previous) - position;
            sines[at - first] = fdot(fcross(out, back), fload(plane->normal));
            cosines[at - first] = fdot(out, back);
        }
        store(weights, weights_of(work->source->smoothing.normals,
                                  angles_of(load(sines), load(cosines)), splat(plane->area)));
        memcpy(job->weights + start + first, weights, MIN(size - first, LANES) * sizeof(float));
    }
}

/* A triangle in each lane. Every corner of one spans twice its area. */
KERNEL void weigh_triangles(const draft *work, size_t face, const face_lanes *faces,
                            float weights[3][LANES]) {
    const float *planes[LANES];
    for (size_t lane = 0; lane < LANES; lane++)
        planes[lane] = (const float *)&work->planes[face + MIN(lane, faces->count - 1)];
    const vfloat area = load_records(planes).w;
    const vvec3 a = corner_positions(work, faces, 0), b = corner_positions(work, faces, 1),
                c = corner_positions(work, faces, 2);
    const vvec3 edges[3] = {sub(b, a), sub(c, b), sub(a, c)};
    UNROLLED
    for (size_t k = 0; k < 3; k++)
        store(weights[k],
              weights_of(work->source->smoothing.normals,
                         angles_of(2 * area, -dot(edges[(k + 2) % 3], edges[k])), area));
}

static void weigh_faces(void *context, size_t begin, size_t end) {
    const weights_job *job = context;
    for (size_t face = begin; face < end; face += LANES) {
        const face_lanes faces = faces_from(job->work, face, end);
        float weights[3][LANES];
        weigh_triangles(job->work, face, &faces, weights);
        for (size_t lane = 0; lane < faces.count; lane++) {
            if (faces.size[lane] != 3)
                weigh_polygon(job, face + lane, faces.first[lane], faces.size[lane]);
            else
                for (size_t k = 0; k < 3; k++)
                    job->weights[faces.first[lane] + k] = weights[k][lane];
        }
    }
}

float *ph_corner_weights(const draft *work) {
    weights_job job = {work, ph_alloc(work->corner_count, sizeof(float))};
    if (job.weights)
        ph_pool_run_ranges(work->workers, work->source->face_count, GRAIN, weigh_faces, &job);
    return job.weights;
}
