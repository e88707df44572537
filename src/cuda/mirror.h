/* The GPU's copy of the last scene that was drawn. Only what changes is sent again. */
#ifndef PHONG_CUDA_MIRROR_H
#define PHONG_CUDA_MIRROR_H

#include "cuda/card.h"
#include "cuda/launch.h"
#include "scene/scene.h"

typedef struct mirrored_mesh {
    uint64_t revision; /* 0 if the memory holds nothing */
    card_buffer memory;
} mirrored_mesh;

/* Its memory starts with the mipmap, and the texels follow. */
typedef struct mirrored_map {
    uint64_t serial;
    card_buffer memory;
    bool is_wanted;
} mirrored_map;

/* Start it at zero. */
typedef struct mirror {
    uint64_t revision; /* of the scene */
    mirrored_mesh *meshes;
    size_t mesh_count, mesh_capacity;
    mirrored_map *maps; /* by rising serial */
    size_t map_count, map_capacity;

    /* These two are on the host. */
    gpu_instance *instances;
    geometry *uses; /* for each material, the colours, alpha and quads of any mesh that has it */
    size_t instance_capacity, use_capacity;
    size_t primitive_count; /* of all instances */
} mirror;

/* The scene must be complete. */
phong_status ph_mirror_update(mirror *self, const card *gpu, const phong_scene *scene,
                              phong_error *error);
/* Points a material's maps at their copies, and makes those that are missing. */
phong_status ph_mirror_maps(mirror *self, const card *gpu, material_constants *material,
                            phong_error *error);
void ph_mirror_free(mirror *self, const card *gpu);

#endif
