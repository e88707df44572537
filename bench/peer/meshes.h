/* Closed, bumpy meshes that hide parts of themselves, at any level of detail. Y is up, and they
 * reach about one unit from the origin. */
#ifndef PHONG_PEER_MESHES_H
#define PHONG_PEER_MESHES_H

#include "base/vector.h"

typedef enum mesh_shape {
    MESH_POT,   /* modelled: a fluted body, a spout and a handle, which run into each other */
    MESH_CORAL, /* scanned: one lump with deep lobes */
    MESH_KNOT   /* scanned: a thick, scaly trefoil */
} mesh_shape;

typedef struct triangle_mesh {
    size_t vertex_count, triangle_count;
    float *positions, *normals, *uvs;
    float *colors; /* optional */
    uint32_t *indices;
} triangle_mesh;

/* Makes about that many triangles. Call mesh_free afterwards, even if it fails. */
phong_status mesh_generate(mesh_shape shape, size_t triangles, triangle_mesh *mesh,
                           phong_error *error);
void mesh_free(triangle_mesh *mesh);

/* Adds a copy without colours, scaled and then moved. False if memory runs out. */
bool mesh_append(triangle_mesh *mesh, const triangle_mesh *more, double scale, dvec3 offset);

dbox mesh_bounds(const triangle_mesh *mesh);

#endif
