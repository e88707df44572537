/* The tree of nodes, flattened into meshes and lights at places in the world. */
#ifndef PHONG_FORMATS_GLTF_NODES_H
#define PHONG_FORMATS_GLTF_NODES_H

#include "formats/gltf/json.h"

typedef struct node {
    affine to_world; /* where it was first reached */
    bool is_reached, is_open, has_parent;
} node;

typedef struct placement {
    item node, mesh;
    affine to_world;
} placement;

typedef LIST_OF(placement) placement_list;

/* Lists the meshes of the default scene, and adds its lights. */
phong_status ph_nodes_walk(document *doc, placement_list *placements);

/* rotation is a quaternion x, y, z, w of any length. */
affine ph_affine_of_parts(dvec3 translation, const double rotation[4], dvec3 scale);

static inline affine affine_of_columns(const double m[16]) {
    return (affine){{{m[0], m[4], m[8]}, {m[1], m[5], m[9]}, {m[2], m[6], m[10]}},
                    {m[12], m[13], m[14]}};
}

/* A scale of zero is a common way to hide something. */
static inline bool has_size(const affine *m) {
    return !dzero(m->rows[0]) || !dzero(m->rows[1]) || !dzero(m->rows[2]);
}

#endif
