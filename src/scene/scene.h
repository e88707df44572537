/* The scene as the renderer reads it. */
#ifndef PHONG_SCENE_SCENE_H
#define PHONG_SCENE_SCENE_H

#include "base/names.h"
#include "scene/mesh.h"
#include "scene/texture.h"

#include <pthread.h>

typedef struct scene_material {
    phong_material material;
    bool has_color; /* otherwise the view chooses the diffuse colour */
    bool is_used;   /* by a mesh that is placed */
} scene_material;

static inline bool is_invisible(const scene_material *stored) {
    return stored->material.transparency >= 1;
}

/* One mesh in one place. Several may make up an instance as users count them. */
typedef struct instance {
    affine to_world; /* from the mesh's stored positions */
    uint32_t mesh;
    uint32_t number, first_face; /* in the id pass */
    /* Primitives and clusters are numbered through the whole scene, instance after instance. */
    uint32_t first_id, first_cluster;
} instance;

typedef struct index_range {
    size_t first, count;
} index_range;

/* What one call added. It has an instance at least. */
typedef struct object {
    index_range instances, names, lights;
    affine motion;
    /* Where it was added; NULL until that is needed. */
    affine *homes; /* for each instance, from its source's positions to the world */
    phong_light *home_lights;
} object;

/* A scene is broken if memory ran out while it was being completed. */
typedef enum scene_state { SCENE_CHANGED, SCENE_COMPLETE, SCENE_BROKEN } scene_state;

struct phong_scene {
    mesh *meshes;
    size_t mesh_count, mesh_capacity;
    instance *instances;
    size_t instance_count, instance_capacity;
    name_list instance_names;
    uint32_t next_face; /* of the last of those */
    object *objects;
    size_t object_count, object_capacity;
    scene_material *materials;
    size_t material_count, material_capacity;
    name_list material_names; /* of all but those that are built in */
    texture *textures;        /* number 1 comes first */
    size_t texture_capacity;
    name_list texture_names; /* which counts them */

    phong_light *lights;
    size_t light_count, light_capacity;
    name_list warnings, inputs;
    dbox bounds;    /* of the finite positions that faces use */
    bool has_moved; /* so the bounds wait until the scene is complete */
    dvec3 up;
    bool up_is_chosen; /* by the user */
    int load_threads;  /* the most that any load had */

    /* What only drawing needs is made when it is first needed, under the lock. */
    pthread_mutex_t lock;
    _Atomic scene_state state;
    uint64_t revision;    /* for caches: no other scene, or state of this one, has the same */
    size_t cluster_count; /* of all instances */
    dvec3 centre;         /* of the box round what shows */
    double radius;        /* half that box's diagonal, or 1 if it has no size */
    double outer_radius;  /* from the centre, of a ball that also holds fully transparent faces */
    bool nothing_shows;   /* so those, and faces with next to no area, count as if they did */
};

/* Call it before reading clusters, geometry, the centre or the radius. Threads may at once. Without
 * workers, it uses as many threads as the loads had. */
phong_status ph_scene_complete(const phong_scene *scene, pool *workers, phong_error *error);

static inline void mark_changed(phong_scene *scene) {
    if (scene->state == SCENE_COMPLETE)
        scene->state = SCENE_CHANGED;
}

/* Fills in its first id. */
phong_status ph_scene_add_instance(phong_scene *scene, instance placed, phong_error *error);
phong_status ph_check_coordinates(const affine *to_world, phong_error *error);
/* Objects then move from where they stand now. */
void ph_scene_forget_homes(phong_scene *scene);

/* One of the caller's row-major 4 x 4 matrices. */
phong_status ph_read_transform(const double *matrices, size_t index, affine *transform,
                               phong_error *error);
/* Begins a mesh that has the given positions and normals, and all else from the pattern. */
phong_status ph_mesh_from_pattern(mesh *result, const mesh_source *pattern, const phong_mesh *given,
                                  phong_error *error);

#endif
