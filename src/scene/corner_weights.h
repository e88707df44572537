/* How much a polygon counts toward the normal at one of its corners: a weight for its area times
 * one for its angle there. */
#ifndef PHONG_SCENE_CORNER_WEIGHTS_H
#define PHONG_SCENE_CORNER_WEIGHTS_H

#include "scene/draft.h"

/* Round a triangle, where a branch would be guessed wrong. */
static const uint8_t NEXT_OF_THREE[] = {1, 2, 0, 1};

static inline uint32_t previous_vertex(const uint32_t *vertices, uint32_t size, uint32_t at) {
    return vertices[size == 3 ? NEXT_OF_THREE[at + 1] : (at > 0 ? at : size) - 1];
}

/* The next that is another, round a face that has some area. */
static inline uint32_t next_vertex(const uint32_t *vertices, uint32_t size, uint32_t at) {
    if (size == 3)
        return vertices[NEXT_OF_THREE[at]];
    const uint32_t vertex = vertices[at];
    do
        at = at + 1 < size ? at + 1 : 0;
    while (vertices[at] == vertex);
    return vertices[at];
}

/* Both times the lengths of the corner's two sides. Both are 0 where it does not count. */
typedef struct corner_angle {
    float sine, cosine;
} corner_angle;

/* Of a polygon that has some area. A repeated corner counts once. */
static inline corner_angle angle_at(const float *positions, const uint32_t *vertices, uint32_t size,
                                    uint32_t at, const face_plane *plane) {
    const uint32_t previous = previous_vertex(vertices, size, at);
    if (previous == vertices[at])
        return (corner_angle){0};
    const float4 position = triple_at(positions, vertices[at]);
    const float4 out = triple_at(positions, next_vertex(vertices, size, at)) - position;
    const float4 back = triple_at(positions, previous) - position;
    /* A thin triangle's own sine could round to below zero. */
    return (corner_angle){size == 3 ? 2 * plane->area
                                    : fdot(fcross(out, back), plane_normal(plane)),
                          fdot(out, back)};
}

static inline float area_weight(phong_normals weighing, float area) {
    return weighing == PHONG_NORMALS_AUTO || weighing == PHONG_NORMALS_AREA ? area : 1;
}

enum { ANGLE_BATCH = 192 };

/* It starts zeroed. Each array has room for a vector after its last number. */
typedef struct angle_batch {
    float sines[ANGLE_BATCH + 4], cosines[ANGLE_BATCH + 4], weights[ANGLE_BATCH + 4];
} angle_batch;

/* Gives the first count their weights, which are 0 where the angle is. */
void ph_weigh_angles(angle_batch *batch, size_t count, phong_normals weighing);

#endif
