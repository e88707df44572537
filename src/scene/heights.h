/* Turns a bump map's heights into a normal map. A texel's height is its grey, from 0 to 1. */
#ifndef PHONG_SCENE_HEIGHTS_H
#define PHONG_SCENE_HEIGHTS_H

#include "scene/texture.h"

bool ph_looks_like_normals(const mip_level *level);

/* The greatest difference in height across two texels, and at least one level. */
float ph_steepest_fall(const mip_level *heights, pool *workers);

/* The steepest fall takes the whole range of a byte, so that gentle ones survive. */
void ph_heights_to_normals(const mip_level *heights, float steepest, uint32_t *normals,
                           pool *workers);

#endif
