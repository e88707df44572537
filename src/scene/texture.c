#include "base/memory.h"
#include "scene/scene.h"

#include <string.h>

void ph_texture_free(texture *picture) {
    free((void *)picture->full.texels);
    for (int use = 0; use < TEXTURE_USES; use++)
        free(picture->mipmaps[use]);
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
    const bool alpha_counts = kind == PHONG_MAP_DIFFUSE && material->alpha != PHONG_ALPHA_IGNORE;
    return alpha_counts && picture_of(scene, material, kind)->has_alpha ? AS_COLOR_WITH_ALPHA
                                                                        : AS_COLOR;
}

const mipmap *ph_material_mipmap(const phong_scene *scene, const phong_material *material,
                                 phong_map_kind kind) {
    const texture *picture = picture_of(scene, material, kind);
    return picture ? picture->mipmaps[use_of(scene, material, kind)] : NULL;
}

phong_status ph_scene_finish_textures(phong_scene *scene, size_t first_material, pool *workers,
                                      phong_error *error) {
    for (size_t i = first_material; i < scene->material_count; i++) {
        const phong_material *material = &scene->materials[i].material;
        for (phong_map_kind kind = 0; scene->materials[i].is_used && kind < PHONG_MAP_KINDS;
             kind++) {
            texture *picture = picture_of(scene, material, kind);
            if (!picture || ph_material_mipmap(scene, material, kind))
                continue;
            const texture_use use = use_of(scene, material, kind);
            picture->mipmaps[use] = ph_mipmap_build(picture, use, workers);
            if (!picture->mipmaps[use])
                return FAIL_MEMORY(error);
        }
    }
    return PHONG_OK;
}
