/* A mesh of a scene. It begins as a source that has been counted, and is completed when it is first
 * drawn. */
#ifndef PHONG_SCENE_MESH_H
#define PHONG_SCENE_MESH_H

#include "kernel/cluster.h"
#include "scene/builder.h"

#include <stdatomic.h>

enum { BLOCK_CLUSTERS = 64 };

typedef struct mesh {
    /* Known from the start. */
    dbox bounds;    /* of the finite positions that faces use, in the source's coordinates */
    affine to_file; /* from the stored positions to the source's */
    size_t vertex_count, face_count, primitive_count, polygon_count, drawn[PRIMITIVE_KINDS],
        dropped_faces;
    part *parts; /* and one more, which starts past the end */
    size_t part_count;
    bool is_placed;
    mesh_source *pattern; /* if it deforms: its source, less positions and normals */

    /* Until it is complete. */
    mesh_source *source;
    atomic_uchar *used; /* for each position; NULL if they all count */

    /* Once it is complete. */
    uint64_t revision; /* as the scene's */
    geometry geometry;
    size_t position_count;
    cluster *clusters;
    size_t cluster_count;
    dbox box;     /* round them all */
    dbox *blocks; /* round each BLOCK_CLUSTERS of them */
    uint32_t *columns;
    float point_spacing;  /* between neighbouring points, in stored units */
    uint32_t *neighbours; /* as scene/neighbours.h has them; NULL until edges are drawn */
} mesh;

/* Checks and counts a source, and takes it over, also on failure. */
phong_status ph_mesh_begin(mesh *result, mesh_source *source, pool *workers, phong_error *error);
/* A box that holds others and the transformed mesh, which is not yet complete. */
dbox ph_mesh_bounds(const mesh *owner, const affine *transform, dbox others);
/* Welds it, and makes its normals and clusters. If memory runs out, it can only be freed. */
bool ph_mesh_complete(mesh *owner, pool *workers);
void ph_mesh_free(mesh *built);

/* As phong_vertex_normals. Frees the source. */
phong_status ph_corner_normals(mesh_source *source, float *normals, phong_error *error);

static inline uint32_t *cluster_column(const mesh *owner, const cluster *group, size_t column) {
    return owner->columns + COLUMNS * (size_t)group->first + column * group->count;
}

/* The part that holds a primitive. */
static inline const part *part_of(const mesh *owner, uint32_t primitive) {
    return find_part(owner->parts, owner->part_count, primitive);
}

static inline dvec3 mesh_position(const mesh *owner, uint32_t index) {
    return dvec3_from(owner->geometry.attributes[POSITIONS].values + 3 * (size_t)index);
}

#endif
