/* Sends a material, and the pictures that it names. */
#include "importer.h"

#include <assimp/material.h>

/* The first of Assimp's kinds that a material has fills the map. */
static const struct {
    phong_map_kind kind;
    enum aiTextureType type;
} MAP_SOURCES[] = {{PHONG_MAP_DIFFUSE, aiTextureType_DIFFUSE},
                   {PHONG_MAP_DIFFUSE, aiTextureType_BASE_COLOR},
                   {PHONG_MAP_SPECULAR, aiTextureType_SPECULAR},
                   {PHONG_MAP_EMISSIVE, aiTextureType_EMISSIVE},
                   {PHONG_MAP_EMISSIVE, aiTextureType_EMISSION_COLOR},
                   {PHONG_MAP_OPACITY, aiTextureType_OPACITY},
                   {PHONG_MAP_NORMAL, aiTextureType_NORMALS},
                   {PHONG_MAP_NORMAL, aiTextureType_NORMAL_CAMERA},
                   {PHONG_MAP_BUMP, aiTextureType_HEIGHT}};

static const char *without_folders(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\')
        name--;
    return name;
}

/* The file may store a picture under another folder than the one that its material names. */
static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *path) {
    const struct aiTexture *found = NULL;
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        const struct aiTexture *each = scene->mTextures[i];
        if (each->mHeight > 0) /* raw texels, which these formats never give */
            continue;
        if (strcmp(each->mFilename.data, path) == 0)
            return each;
        if (!found && strcmp(without_folders(each->mFilename.data), without_folders(path)) == 0)
            found = each;
    }
    return found;
}

/* Returns 0 if the path names nothing. */
static uint32_t send_picture(model *source, const char *path) {
    const size_t *known = ph_map_find(&source->picture_numbers, word_of(path));
    if (known)
        return (uint32_t)*known;
    const struct aiTexture *embedded = find_embedded(source->scene, path);
    const uint64_t size = embedded ? embedded->mWidth : 0;
    if (!*path && size == 0)
        return 0;
    const wire_name name = ph_name_of(*path ? path : "embedded texture");
    ph_send_record(RECORD_PICTURE, &name, sizeof name);
    ph_send(&size, sizeof size);
    if (embedded)
        ph_send(embedded->pcData, size);
    require(ph_map_add(&source->picture_numbers, word_of(path), source->picture_numbers.count + 1));
    return (uint32_t)source->picture_numbers.count;
}

static phong_wrap wrap_of(const struct aiMaterial *material, const char *key, unsigned type,
                          unsigned index) {
    int mode = aiTextureMapMode_Wrap;
    (void)aiGetMaterialIntegerArray(material, key, type, index, &mode, NULL);
    if (mode == aiTextureMapMode_Clamp || mode == aiTextureMapMode_Decal)
        return PHONG_CLAMP;
    return mode == aiTextureMapMode_Mirror ? PHONG_MIRROR : PHONG_REPEAT;
}

/* Assimp's transform scales, turns round the picture's centre, and then shifts. */
static void read_transform(const struct aiMaterial *material, enum aiTextureType type,
                           float transform[6]) {
    enum { SHIFT_U, SHIFT_V, SCALE_U, SCALE_V, ANGLE, FIELDS };
    ai_real stated[FIELDS] = {[SCALE_U] = 1, [SCALE_V] = 1};
    (void)aiGetMaterialFloatArray(material, AI_MATKEY_UVTRANSFORM(type, 0), stated,
                                  &(unsigned){FIELDS});
    const float c = cosf(stated[ANGLE]), s = sinf(stated[ANGLE]);
    const float rows[6] = {
        c * stated[SCALE_U], -s * stated[SCALE_V], (1 - c + s) / 2 + stated[SHIFT_U],
        s * stated[SCALE_U], c * stated[SCALE_V],  (1 - c - s) / 2 + stated[SHIFT_V]};
    memcpy(transform, rows, sizeof rows);
}

static void read_map(model *source, const struct aiMaterial *material, enum aiTextureType type,
                     wire_map *map) {
    struct aiString path;
    if (aiGetMaterialString(material, AI_MATKEY_TEXTURE(type, 0), &path) != aiReturn_SUCCESS)
        return;
    int uv_set = 0;
    (void)aiGetMaterialIntegerArray(material, AI_MATKEY_UVWSRC(type, 0), &uv_set, NULL);
    *map = (wire_map){send_picture(source, path.data),
                      wrap_of(material, AI_MATKEY_MAPPINGMODE_U(type, 0)),
                      wrap_of(material, AI_MATKEY_MAPPINGMODE_V(type, 0)), uv_set == 1};
    read_transform(material, type, map->transform);
}

static void read_maps(model *source, const struct aiMaterial *material, wire_map *maps) {
    for (size_t i = 0; i < COUNT_OF(MAP_SOURCES); i++)
        if (!maps[MAP_SOURCES[i].kind].picture)
            read_map(source, material, MAP_SOURCES[i].type, &maps[MAP_SOURCES[i].kind]);
    /* That is how exporters ask for the diffuse map's alpha, which counts anyway. */
    if (maps[PHONG_MAP_OPACITY].picture == maps[PHONG_MAP_DIFFUSE].picture)
        maps[PHONG_MAP_OPACITY] = (wire_map){0};
}

static float number_or(float otherwise, const struct aiMaterial *material, const char *key,
                       unsigned type, unsigned index) {
    ai_real value = otherwise;
    (void)aiGetMaterialFloatArray(material, key, type, index, &value, NULL);
    return value;
}

/* A map replaces the colour. False if there is neither. */
static bool read_color(float rgb[3], const wire_map *map, const struct aiMaterial *material,
                       const char *key, unsigned type, unsigned index) {
    struct aiColor4D color = {1, 1, 1};
    if (!map->picture && aiGetMaterialColor(material, key, type, index, &color) != aiReturn_SUCCESS)
        return false;
    memcpy(rgb, (float[]){color.r, color.g, color.b}, sizeof(float[3]));
    return true;
}

/* Assimp fills in colours that a shading model does not have. */
static void read_colors(const struct aiMaterial *material, wire_material *result) {
    const wire_map *maps = result->maps;
    int shading = aiShadingMode_Phong;
    (void)aiGetMaterialIntegerArray(material, AI_MATKEY_SHADING_MODEL, &shading, NULL);
    result->is_unlit = shading == aiShadingMode_NoShading;
    result->is_blinn = shading == aiShadingMode_Blinn;
    result->has_color =
        (result->is_unlit && !maps[PHONG_MAP_DIFFUSE].picture) ||
        read_color(result->diffuse, &maps[PHONG_MAP_DIFFUSE], material, AI_MATKEY_COLOR_DIFFUSE);
    (void)read_color(result->emissive, &maps[PHONG_MAP_EMISSIVE], material,
                     AI_MATKEY_COLOR_EMISSIVE);
    if (result->is_unlit || shading == aiShadingMode_Gouraud)
        return;
    (void)read_color(result->specular, &maps[PHONG_MAP_SPECULAR], material,
                     AI_MATKEY_COLOR_SPECULAR);
    for (int c = 0; c < 3; c++)
        result->specular[c] *= fminf(number_or(1, material, AI_MATKEY_SHININESS_STRENGTH), 1);
    result->shininess = number_or(0, material, AI_MATKEY_SHININESS);
}

const sent_material *ph_send_material(model *source, unsigned index) {
    const struct aiMaterial *material = source->scene->mMaterials[index];
    sent_material *sent = &source->materials[index];
    struct aiString name = {0};
    (void)aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    const bool is_made_up =
        strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0 || strcmp(name.data, "%%%DEFAULT") == 0;
    if (sent->number || (is_made_up && !aiGetMaterialTextureCount(material, aiTextureType_DIFFUSE)))
        return sent;
    wire_material result = {.name = ph_name_of(name.data),
                            .opacity = number_or(1, material, AI_MATKEY_OPACITY),
                            .is_linear = source->has_linear_colors};
    read_maps(source, material, result.maps);
    read_colors(material, &result);
    ph_send_record(RECORD_MATERIAL, &result, sizeof result);
    sent->number = ++source->materials_sent;
    for (size_t kind = 0; kind < PHONG_MAP_KINDS; kind++)
        if (result.maps[kind].picture)
            sent->uv_sets = MAX(sent->uv_sets, result.maps[kind].uv_set + 1);
    return sent;
}
