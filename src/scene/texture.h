/* A scene's pictures, and the mip-maps that views need of them. */
#ifndef PHONG_SCENE_TEXTURE_H
#define PHONG_SCENE_TEXTURE_H

#include "base/pool.h"
#include "kernel/mipmap.h"
#include "phong.h"

/* One picture may serve in several ways, and each is averaged differently. Heights become normals.
 */
typedef enum texture_use { AS_COLOR, AS_COLOR_WITH_ALPHA, AS_DATA, AS_HEIGHTS } texture_use;

/* One block, for free(). It borrows the picture's own texels. */
typedef struct built_mipmap {
    mipmap mipmap;
    texture_use use;
    float gamma; /* that decodes its colours */
    struct built_mipmap *next;
} built_mipmap;

typedef struct texture {
    mip_level full; /* owns its texels, which are NULL if there is no picture */
    bool has_alpha, is_used;
    built_mipmap *_Atomic built; /* a list, which grows under the scene's lock */
} texture;

static inline size_t rows_per_task(const mip_level *level) {
    return (1 << 14) / ((size_t)level->width + 1) + 1;
}

void ph_texture_free(texture *picture);

/* Finds a material's mip-maps, and builds those that no view has needed yet. Each is NULL if there
 * is no such map, or it has no picture. False when memory runs out. */
bool ph_material_mipmaps(const phong_scene *scene, const phong_material *material, float gamma,
                         pool *workers, const mipmap *found[PHONG_MAP_KINDS]);

/* NULL when memory runs out. */
built_mipmap *ph_mipmap_build(const texture *picture, texture_use use, float gamma, pool *workers);

#endif
