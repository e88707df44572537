/* The scene as the renderer reads it. */
#ifndef PHONG_SCENE_SCENE_H
#define PHONG_SCENE_SCENE_H

#include "base/names.h"
#include "scene/mesh.h"
#include "scene/texture.h"

typedef struct scene_material {
    phong_material material;
    bool has_color; /* otherwise the view chooses the diffuse colour */
    bool is_used;   /* by a mesh that is placed */
} scene_material;

typedef struct instance {
    affine to_world; /* from the mesh's stored positions */
    uint32_t mesh;
    /* Primitives and clusters are numbered through the whole scene, instance after instance. */
    uint32_t first_id, first_cluster;
} instance;

struct phong_scene {
    mesh *meshes;
    size_t mesh_count, mesh_capacity;
    instance *instances;
    size_t instance_count, instance_capacity;
    scene_material *materials;
    size_t material_count, material_capacity;
    name_list material_names; /* of all but DEFAULT_MATERIAL */
    texture *textures;        /* number 1 comes first */
    size_t texture_capacity;
    name_list texture_names; /* which counts them */
    phong_light *lights;
    size_t light_count, light_capacity;
    name_list warnings, inputs;
    dbox bounds;
    dvec3 up;
    bool up_is_chosen; /* by the user */
};

/* The clusters of all instances. */
size_t ph_scene_cluster_count(const phong_scene *scene);

static inline dvec3 scene_centre(const phong_scene *scene) {
    return scene->instance_count ? dbox_centre(scene->bounds) : (dvec3){0};
}

/* Half the diagonal of the bounds, or 1 where they have no size. */
static inline double scene_radius(const phong_scene *scene) {
    const double radius = scene->instance_count ? dlength(dbox_half(scene->bounds)) : 0;
    return radius > 0 ? radius : 1;
}

#endif
