/* A mesh that is ready to draw, and the steps that make one from a source. */
#ifndef PHONG_SCENE_MESH_H
#define PHONG_SCENE_MESH_H

#include "kernel/geometry.h"
#include "scene/builder.h"

enum {
    CLUSTER_SIZE = 64,   /* primitives, at most */
    CLUSTER_PADDING = 16 /* the widest vector may run this far past an array's end */
};

/* A run of primitives, in the file's order, that are drawn alike. */
typedef struct part {
    uint32_t first, material;
    primitive_kind kind;
} part;

/* Primitives that lie close together and are drawn alike, to be culled as one. */
typedef struct cluster {
    float centre[3], radius;
    float half[3]; /* of its box */
    float spread;  /* sine of the widest angle from axis to a face's normal; over 1 past 90° */
    float axis[3];
    uint32_t part;         /* one of those that it draws from */
    uint32_t first, count; /* among the primitives of all the mesh's clusters */
} cluster;

/* Each cluster has these arrays of its primitives, one after another. */
enum {
    CORNER_COLUMN, /* three of them: where each corner's position starts, in floats */
    NUMBER_COLUMN = CORNER_COLUMN + 3, /* in the file's order */
    SURFACE_COLUMN,                    /* equal where primitives may share a shading */
    COLUMNS
};

typedef struct mesh {
    geometry geometry;
    affine to_file; /* from the stored positions to the source's */
    size_t position_count, primitive_count;
    size_t polygon_count, drawn[PRIMITIVE_KINDS], dropped_faces;
    float point_spacing; /* between neighbouring points, in stored units */

    bool is_placed;
    part *parts; /* and one more, which starts past the end */
    size_t part_count;
    cluster *clusters;
    size_t cluster_count;
    uint32_t *columns;
} mesh;

/* Frees the source, also on failure. A mesh with nothing to draw has no clusters. */
phong_status ph_mesh_build(mesh *result, mesh_source *source, pool *workers, phong_error *error);
void ph_mesh_free(mesh *built);

/* As phong_vertex_normals. Frees the source. */
phong_status ph_corner_normals(mesh_source *source, float *normals, phong_error *error);

static inline uint32_t *cluster_column(const mesh *owner, const cluster *group, size_t column) {
    return owner->columns + COLUMNS * (size_t)group->first + column * group->count;
}

/* The part that holds a primitive. */
static inline const part *part_of(const mesh *owner, uint32_t primitive) {
    const part *found = owner->parts;
    for (size_t left = owner->part_count; left > 1; left -= left / 2)
        found += found[left / 2].first <= primitive ? left / 2 : 0;
    return found;
}

static inline dvec3 mesh_position(const mesh *owner, uint32_t index) {
    return dvec3_from(owner->geometry.attributes[POSITIONS].values + 3 * (size_t)index);
}

#endif
