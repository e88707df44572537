/* Materials and their textures, which enter the scene when a primitive first uses them. */
#ifndef PHONG_FORMATS_GLTF_MATERIALS_H
#define PHONG_FORMATS_GLTF_MATERIALS_H

#include "formats/gltf/json.h"

typedef struct material {
    uint32_t scene_index; /* DEFAULT_MATERIAL until it is used */
    uint32_t uv_sets[2];  /* the numbers of the TEXCOORD attributes that its maps follow */
    uint32_t uv_set_count;
    bool uses_alpha;
} material;

/* The material of a primitive; zeroed if it has none. */
phong_status ph_material_of(document *doc, item primitive, material *found);

/* Makes every image file one of the scene's inputs. */
phong_status ph_images_find(document *doc);
/* Fills in a map from a textureInfo, which may be left out, and adds its coordinates to owner's. */
phong_status ph_read_map(document *doc, item info, material *owner, phong_map *map);

#endif
