/* Vertex normals in the making: what normals.c, smooth.c, means.c and creases.c share. Each of them
 * leaves the harder cases to the next. */
#ifndef PHONG_SCENE_SMOOTHING_H
#define PHONG_SCENE_SMOOTHING_H

#include "scene/draft.h"
#include "scene/fan.h"

/* Each vertex has a normal at first_normal plus its index, and creases add more. In a faceted mesh,
 * each face has one instead. */
typedef struct smoothing {
    draft *work;
    crease_test crease;
    atomic_uchar *rough; /* for each vertex: one normal may not do */
    size_t first_normal; /* the file's own come before */
    size_t normal_count;
} smoothing;

static inline float *computed_normals(const smoothing *state) {
    return draft_attribute(state->work, NORMALS)->values + 3 * state->first_normal;
}

/* 0 for a face that is smoothed with no other. */
static inline uint32_t smoothing_group(const draft *work, size_t face) {
    if (size_of_face(faces_of(work), face) < 3)
        return 0;
    return work->source->face_groups ? work->source->face_groups[face] : 1;
}

/* The dot product of a plane's normal with the normal at each corner of a triangle. */
static inline float4 agreements(const face_plane *plane, const float *normals,
                                const uint32_t at[3]) {
    const float4 own = plane_normal(plane);
    return fsums(own * triple_at(normals, at[0]), own * triple_at(normals, at[1]),
                 own * triple_at(normals, at[2]));
}

/* Fills in the normals that are NO_INDEX, or all of them if there are no indices yet. */
bool ph_draft_smooth(draft *work, size_t given_count);
/* Sizes the array for count normals and its padding. */
bool ph_fit_normals(const draft *work, size_t count);

/* Gives each vertex the weighted mean of its polygons' normals. */
void ph_find_means(smoothing *state);
/* Gives each corner's normal, for free(), and lengthens the mesh's. NULL when memory runs out. */
uint32_t *ph_split_at_creases(smoothing *state);

#endif
