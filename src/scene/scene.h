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

/* One mesh in one place. Several may make up an instance as users count them. */
typedef struct instance {
    affine to_world; /* from the mesh's stored positions */
    uint32_t mesh;
    uint32_t number, first_face; /* in the id pass */
    /* Primitives and clusters are numbered through the whole scene, instance after instance. */
    uint32_t first_id, first_cluster;
} instance;

/* A scene is broken if memory ran out while it was being completed. */
typedef enum scene_state { SCENE_CHANGED, SCENE_COMPLETE, SCENE_BROKEN } scene_state;

struct phong_scene {
    mesh *meshes;
    size_t mesh_count, mesh_capacity;
    instance *instances;
    size_t instance_count, instance_capacity;
    name_list instance_names;
    uint32_t next_face; /* of the last of those */
    scene_material *materials;
    size_t material_count, material_capacity;
    name_list material_names; /* of all but DEFAULT_MATERIAL */
    texture *textures;        /* number 1 comes first */
    size_t texture_capacity;
    name_list texture_names; /* which counts them */

    phong_light *lights;
    size_t light_count, light_capacity;
    name_list warnings, inputs;
    dbox bounds; /* of the finite positions that faces use */
    dvec3 up;
    bool up_is_chosen; /* by the user */
    int load_threads;  /* the most that any load had */

    /* What only drawing needs is made when it is first needed, under the lock. */
    pthread_mutex_t lock;
    _Atomic scene_state state;
    /* For those who keep what they derive from it: no other scene or state of it has this number.
     */
    uint64_t revision;
    size_t cluster_count; /* of all instances */
    dvec3 centre;         /* of the box round what is drawn */
    double radius;        /* half that box's diagonal, or 1 if it has no size */
};

/* Call it before reading clusters, geometry, the centre or the radius. Threads may at once. Without
 * workers, it uses as many threads as the loads had. */
phong_status ph_scene_complete(const phong_scene *scene, pool *workers, phong_error *error);

#endif
