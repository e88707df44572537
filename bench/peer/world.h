/* Meshes and their textures, as both renderers take them. */
#ifndef PHONG_PEER_WORLD_H
#define PHONG_PEER_WORLD_H

#include "peer/meshes.h"

enum { WORLD_MAX_PARTS = 8 };

typedef struct world_part {
    triangle_mesh arrays;
    phong_material material; /* of its maps, only how the diffuse one wraps and enlarges counts */
    phong_image texture;     /* the diffuse map, if it has pixels */
} world_part;

typedef struct world {
    world_part parts[WORLD_MAX_PARTS];
    size_t count;
} world;

/* Frees the arrays and the textures. */
void world_free(world *all);

/* A new scene, or NULL on failure. */
phong_scene *world_scene(const world *all, phong_error *error);

#endif
