#include "peer/world.h"

#include "base/error.h"

#include <stdlib.h>

void world_free(world *all) {
    for (size_t i = 0; i < WORLD_MAX_PARTS; i++) {
        mesh_free(&all->parts[i].arrays);
        free(all->parts[i].texture.pixels);
    }
    *all = (world){0};
}

static phong_status add_part(phong_scene *scene, const world_part *part, phong_error *error) {
    phong_material material = part->material;
    if (part->texture.pixels)
        TRY(phong_scene_add_texture(scene, &part->texture,
                                    &material.maps[PHONG_MAP_DIFFUSE].texture, error));
    const phong_mesh mesh = {.vertex_count = part->arrays.vertex_count,
                             .positions = part->arrays.positions,
                             .normals = part->arrays.normals,
                             .colors = part->arrays.colors,
                             .uvs = {part->texture.pixels ? part->arrays.uvs : NULL},
                             .face_count = part->arrays.triangle_count,
                             .indices = part->arrays.indices,
                             .material = &material};
    return phong_scene_add_mesh(scene, &mesh, error);
}

phong_scene *world_scene(const world *all, phong_error *error) {
    phong_scene *scene = phong_scene_create();
    phong_status status = scene ? PHONG_OK : FAIL_MEMORY(error);
    for (size_t i = 0; i < all->count && status == PHONG_OK; i++)
        status = add_part(scene, &all->parts[i], error);
    if (status == PHONG_OK)
        return scene;
    phong_scene_destroy(scene);
    return NULL;
}
