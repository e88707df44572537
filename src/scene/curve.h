/* A mesh's primitives in the order of a space-filling curve, with those that are drawn alike
 * together. */
#ifndef PHONG_SCENE_CURVE_H
#define PHONG_SCENE_CURVE_H

#include "scene/draft.h"

/* A primitive's number in the low half, and its place on the curve in the high half. */
typedef uint64_t curve_item;

/* It is also listed wound the other way. */
static const curve_item HAS_TWIN = (curve_item)1 << 63;

static inline uint32_t style_of(const mesh *owner, curve_item item) {
    const part *run = part_of(owner, (uint32_t)item);
    return 2 * (run->material * PRIMITIVE_KINDS + run->kind) + (item >= HAS_TWIN);
}

/* Smaller clusters fit the tiles better where triangles are large. The least meshes are often
 * repeated, and then small. Points take their size from their clusters. */
static inline size_t largest_cluster(const mesh *owner) {
    const size_t count = owner->primitive_count;
    return count > 1 << 9 && count < 1 << 15 && owner->drawn[POINTS] == 0 ? CLUSTER_SIZE / 2
                                                                          : CLUSTER_SIZE;
}

/* Of the primitives that are drawn, for free(). Those in a cell of the curve that holds no more
 * than half a cluster may stay in the file's order. NULL when memory runs out. */
curve_item *ph_sort_along_curve(draft *work, size_t *count);

#endif
