/* The normals at vertices that a crease or a smoothing group may split. */
#ifndef PHONG_SCENE_CREASES_H
#define PHONG_SCENE_CREASES_H

#include "scene/draft.h"
#include "scene/fan.h"

/* Vertex normals in the making. Vertex v has one at first_normal + v, and creases add more. */
typedef struct smoothing {
    draft *work;
    crease_test crease;

    atomic_uchar *rough; /* for each vertex: one normal may not do */
    size_t first_normal; /* the file's own come before */
    size_t normal_count;
} smoothing;

/* Those after the file's. */
static inline float *own_normals(const smoothing *state) {
    return draft_attribute(state->work, NORMALS)->values + 3 * state->first_normal;
}

/* Gives each vertex the weighted mean of its polygons' normals. */
void ph_find_means(smoothing *state);

/* Gives each corner's normal, for free(), and lengthens the mesh's. NULL when memory runs out. */
uint32_t *ph_split_at_creases(smoothing *state);

#endif
