#include "base/memory.h"
#include "scene/scene.h"

#include <string.h>

void ph_texture_free(texture *picture) {
    free((void *)picture->full.texels);
    for (built_mipmap *each = picture->built, *next; each; each = next) {
        next = each->next;
        free(each);
    }
}

phong_status ph_scene_declare_texture(phong_scene *scene, const char *name, uint32_t *number,
                                      phong_error *error) {
    const size_t count = scene->texture_names.count;
    if (!RESERVE(scene->textures, scene->texture_capacity, count + 1) ||
        !ph_names_add(&scene->texture_names, name))
        return FAIL_MEMORY(error);
    scene->textures[count] = (texture){0};
    *number = (uint32_t)count + 1;
    return PHONG_OK;
}

bool ph_scene_uses_texture(const phong_scene *scene, uint32_t number) {
    return scene->textures[number - 1].is_used;
}

void ph_scene_fill_texture(phong_scene *scene, uint32_t number, phong_image image) {
    const size_t count = (size_t)image.width * (size_t)image.height;
    const uint32_t *texels = (const uint32_t *)(void *)image.pixels;
    memset(image.pixels + 4 * count, 0, TEXTURE_PADDING);
    uint32_t common = UINT32_MAX;
    for (size_t i = 0; i < count; i++)
        common &= texels[i];
    scene->textures[number - 1].full = (mip_level){texels, image.width, image.height};
    scene->textures[number - 1].has_alpha = common >> 24 != 255;
}

phong_status phong_scene_add_texture(phong_scene *scene, const phong_image *image, uint32_t *number,
                                     phong_error *error) {
    if (!scene || !image || !image->pixels || !number || image->width <= 0 || image->height <= 0)
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "a texture needs a scene, an image and a place for its number");
    if (MAX(image->width, image->height) > PHONG_MAX_TEXTURE_SIZE)
        return FAIL(error, PHONG_ERROR_LIMIT, "past the limit of %d texels a side",
                    PHONG_MAX_TEXTURE_SIZE);
    const size_t row = 4 * (size_t)image->width, stride = image->stride ? image->stride : row;
    if (stride < row)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "the image's stride is less than a row of pixels");
    const phong_image copy = {ph_alloc(row * (size_t)image->height + TEXTURE_PADDING, 1),
                              image->width, image->height};
    if (!copy.pixels || ph_scene_declare_texture(scene, "", number, error) != PHONG_OK) {
        free(copy.pixels);
        return FAIL_MEMORY(error);
    }
    for (size_t y = 0; y < (size_t)image->height; y++)
        memcpy(copy.pixels + y * row, image->pixels + y * stride, row);
    ph_scene_fill_texture(scene, *number, copy);
    return PHONG_OK;
}

static texture *picture_of(const phong_scene *scene, const phong_material *material,
                           phong_map_kind kind) {
    const uint32_t number = material->maps[kind].texture;
    return number && scene->textures[number - 1].full.texels ? &scene->textures[number - 1] : NULL;
}

static texture_use use_of(const phong_scene *scene, const phong_material *material,
                          phong_map_kind kind) {
    if (kind > PHONG_MAP_EMISSIVE)
        return kind == PHONG_MAP_BUMP ? AS_HEIGHTS : AS_DATA;
    const bool alpha_counts =
        kind == PHONG_MAP_DIFFUSE && material->alpha != PHONG_ALPHA_IGNORE &&
        (material->alpha == PHONG_ALPHA_DECAL || !picture_of(scene, material, PHONG_MAP_OPACITY));
    return alpha_counts && picture_of(scene, material, kind)->has_alpha ? AS_COLOR_WITH_ALPHA
                                                                        : AS_COLOR;
}

static built_mipmap *find_built(texture *picture, texture_use use, float gamma) {
    built_mipmap *each = picture->built;
    while (each && (each->use != use || each->gamma != gamma))
        each = each->next;
    return each;
}

static const built_mipmap *find_or_build(const phong_scene *scene, texture *picture,
                                         texture_use use, float gamma, pool *workers) {
    built_mipmap *found = find_built(picture, use, gamma);
    if (found)
        return found;
    pthread_mutex_t *lock = (pthread_mutex_t *)&scene->lock;
    pthread_mutex_lock(lock);
    found = find_built(picture, use, gamma); /* another thread may have been building it */
    if (!found) {
        found = ph_mipmap_build(picture, use, gamma, workers);
        if (found) {
            found->next = picture->built;
            picture->built = found;
        }
    }
    pthread_mutex_unlock(lock);
    return found;
}

bool ph_material_mipmaps(const phong_scene *scene, const phong_material *material, float gamma,
                         pool *workers, const mipmap *found[PHONG_MAP_KINDS]) {
    for (phong_map_kind kind = 0; kind < PHONG_MAP_KINDS; kind++) {
        texture *picture = picture_of(scene, material, kind);
        found[kind] = NULL;
        if (!picture)
            continue;
        const texture_use use = use_of(scene, material, kind);
        const built_mipmap *built =
            find_or_build(scene, picture, use, use < AS_DATA ? gamma : PHONG_GAMMA_NONE, workers);
        if (!built)
            return false;
        found[kind] = &built->mipmap;
    }
    return true;
}
