/* What lies across each edge of each triangle. It is found when edges are first drawn. */
#ifndef PHONG_SCENE_NEIGHBOURS_H
#define PHONG_SCENE_NEIGHBOURS_H

#include "scene/scene.h"

/* A mesh's neighbours hold one word for the edge that leaves each corner of each primitive: its
 * role in the top bits, and below them the position index of the far corner of the triangle across
 * it. */
typedef enum edge_role {
    BORDER_EDGE,   /* no one surface carries on across it */
    SHARED_EDGE,   /* between two polygons */
    REPEATED_EDGE, /* the same, and the other, which is wound and drawn alike, has it as SHARED */
    DIAGONAL_EDGE  /* within a polygon */
} edge_role;

enum { ROLE_SHIFT = 30, FAR_CORNER_MASK = (1 << ROLE_SHIFT) - 1 };

/* Gives neighbours to the placed meshes of a complete scene. Threads may at once. False when memory
 * runs out. */
bool ph_scene_find_neighbours(const phong_scene *scene, pool *workers);

#endif
