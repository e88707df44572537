/* The normals at vertices that a crease or a smoothing group may split. */
#ifndef PHONG_SCENE_CREASES_H
#define PHONG_SCENE_CREASES_H

#include "scene/draft.h"
#include "scene/fan.h"

/* Vertex normals in the making. Vertex v has one at first_normal + v, and creases add more. */
typedef struct smoothing {
    draft *work;
    crease_test crease;
    const float *weights; /* for each corner */
    atomic_uchar *rough;  /* for each vertex: one normal may not do */
    size_t first_normal;  /* the file's own come before */
    size_t normal_count;
} smoothing;

/* Gives each corner's normal, for free(), and lengthens the mesh's. NULL when memory runs out. */
uint32_t *ph_split_at_creases(smoothing *state);

#endif
