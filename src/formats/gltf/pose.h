/* Morph targets and skins, as they stand with no animation. */
#ifndef PHONG_FORMATS_GLTF_POSE_H
#define PHONG_FORMATS_GLTF_POSE_H

#include "formats/gltf/meshes.h"
#include "formats/gltf/nodes.h"

typedef struct skin {
    /* Skinned vertices are kept near the first joint, and as mirrored as that is, so that floats
     * hold them and their faces keep their front. */
    affine to_world;
    affine *joints; /* from a mesh's positions to there; NULL until the skin is read */
    size_t joint_count;
} skin;

typedef struct pose {
    item first_weight;
    const skin *skin; /* or NULL */
    bool is_shared;   /* it is the mesh's own, and not the node's */
} pose;

phong_status ph_pose_read(document *doc, const placement *where, pose *result);

static inline bool is_skinned(const pose *given, const primitive *shape) {
    return given->skin && shape->attributes[JOINTS] && shape->attributes[WEIGHTS];
}

/* What ph_primitive_build reads and makes, in numbers. */
double ph_primitive_cost(document *doc, const primitive *shape, const pose *given);
/* Adds a mesh to the scene, even if it has nothing to draw. */
phong_status ph_primitive_build(document *doc, const primitive *shape, const pose *given);

/* Adds the weighted targets of one attribute to its values. */
phong_status ph_morph(document *doc, const primitive *shape, const pose *given, slot which,
                      const vertex_set *vertices, float *values);
/* Moves a source's positions and normals with the joints. */
phong_status ph_skin(document *doc, const primitive *shape, const skin *bones,
                     const vertex_set *vertices, mesh_source *source);

/* Steps through the morph targets, and their weights. */
typedef struct target_cursor {
    item target, weight;
} target_cursor;

static inline target_cursor first_target(document *doc, const primitive *shape, const pose *given) {
    return (target_cursor){ph_json_first(doc, shape->place, "targets"), given->first_weight};
}
static inline bool has_target(target_cursor at) { return at.target.json && at.weight.json; }
static inline target_cursor next_target(target_cursor at) {
    return (target_cursor){next_after(at.target), next_after(at.weight)};
}

#endif
