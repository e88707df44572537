/* A scene's pictures, and the mip-maps that materials need of them. */
#ifndef PHONG_SCENE_TEXTURE_H
#define PHONG_SCENE_TEXTURE_H

#include "base/pool.h"
#include "kernel/mipmap.h"
#include "phong.h"

/* One picture may serve in several ways, and each is averaged differently. */
typedef enum texture_use {
    AS_COLOR,
    AS_COLOR_WITH_ALPHA,
    AS_DATA,
    AS_HEIGHTS,
    TEXTURE_USES
} texture_use;

typedef struct texture {
    mip_level full; /* owns its texels, which are NULL if there is no picture */
    bool has_alpha, is_used;
    mipmap *mipmaps[TEXTURE_USES]; /* NULL until needed; heights become normals */
} texture;

void ph_texture_free(texture *picture);

/* NULL if the material has no such map, or its texture has no picture. */
const mipmap *ph_material_mipmap(const phong_scene *scene, const phong_material *material,
                                 phong_map_kind kind);

/* One block, for free(), that borrows the picture's texels. NULL when memory runs out. */
mipmap *ph_mipmap_build(const texture *picture, texture_use use, pool *workers);

#endif
