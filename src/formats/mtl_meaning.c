/* What the numbers of an MTL material mean. Exporters do not all follow the specification. */
#include "formats/mtl.h"

#include "formats/textures.h"

enum { ILLUM_UNLIT, ILLUM_MATT, ILLUM_GLOSSY };

static const float MAX_EXPONENT = 1e6F;

static float stated_or(float value, float otherwise) { return isnan(value) ? otherwise : value; }

static phong_color color_of(const mtl_material *stated, const float rgb[3], float scale) {
    if (isnan(rgb[0]))
        return (phong_color){0};
    return (phong_color){rgb[0] * scale, rgb[1] * scale, rgb[2] * scale, !stated->linear};
}

static bool is_grey(phong_color color, float level) {
    return color.r == level && color.g == level && color.b == level;
}

/* Some exporters mean opacity by Tr, and none means to hide a surface. */
static float transparency_of(const mtl_material *stated) {
    if (!isnan(stated->dissolve))
        return 1 - MIN(stated->dissolve, 1);
    return stated->transparency < 1 ? stated->transparency : 0;
}

/* A map multiplies its constant. One that is left out must not hide the map, and unless the file is
 * taken literally, nor must the black that exporters write beside maps, or any Kd. */
static void reveal_maps(mtl_material *stated, bool literal) {
    const struct {
        float *values;
        size_t size;
    } constants[] = {[PHONG_MAP_DIFFUSE] = {stated->diffuse, 3},
                     [PHONG_MAP_SPECULAR] = {stated->specular, 3},
                     [PHONG_MAP_EMISSIVE] = {stated->emissive, 3},
                     [PHONG_MAP_OPACITY] = {&stated->dissolve, 1}};
    for (size_t kind = 0; kind < COUNT_OF(constants); kind++) {
        float *values = constants[kind].values, sum = 0;
        for (size_t i = 0; i < constants[kind].size; i++)
            sum += values[i];
        const bool is_replaced = !literal && (sum == 0 || kind == PHONG_MAP_DIFFUSE);
        const bool is_missing = isnan(sum) && kind != PHONG_MAP_OPACITY; /* Tr may stand for d */
        for (size_t i = 0; i < constants[kind].size; i++)
            if (stated->maps[kind].image && (is_replaced || is_missing))
                values[i] = 1;
    }
}

static phong_material as_written(const mtl_material *stated) {
    const float illumination = stated_or(stated->illumination, ILLUM_GLOSSY);
    return (phong_material){
        .diffuse = color_of(stated, stated->diffuse, 1),
        .specular = color_of(stated, stated->specular, illumination > ILLUM_MATT ? 1 : 0),
        .emissive = color_of(stated, stated->emissive, 1),
        .ambient = color_of(stated, stated->ambient, 1),
        .has_ambient = !isnan(stated->ambient[0]),
        .shininess = fminf(stated_or(stated->exponent, 0), MAX_EXPONENT),
        .highlight = PHONG_HIGHLIGHT_BLINN,
        .transparency = transparency_of(stated),
        .unlit = illumination == ILLUM_UNLIT};
}

static void follow_exporters(const mtl_material *stated, phong_material *material,
                             bool *has_color) {
    const float scale = imported_specular_scale(material->shininess);
    material->specular.r *= scale;
    material->specular.g *= scale;
    material->specular.b *= scale;
    material->has_ambient = false; /* Ka is usually all 0 or all 1, whatever the colour */
    if (is_grey(material->diffuse, 0) && !is_grey(material->ambient, 0) &&
        !is_grey(material->ambient, 1)) {
        material->diffuse = material->ambient;
        *has_color = true;
    }
    /* Naming the diffuse map again asks for its alpha, and never for its grey. */
    if (stated->maps[PHONG_MAP_OPACITY].image == stated->maps[PHONG_MAP_DIFFUSE].image)
        material->maps[PHONG_MAP_OPACITY] = (phong_map){0};
}

static phong_status add_map(mtl_library *library, model_load *load, const mtl_map *stated,
                            phong_map *map) {
    const phong_wrap wrap = stated->clamp ? PHONG_CLAMP : PHONG_REPEAT;
    const float *scale = stated->scale, *offset = stated->offset;
    *map = (phong_map){.wrap_u = wrap,
                       .wrap_v = wrap,
                       .transform = {scale[0], 0, offset[0], 0, scale[1], offset[1]},
                       .strength = stated->bump_strength};
    library->uses_maps = true;
    return ph_texture_of_file(load, stated->image, &map->texture);
}

static phong_status add_material(mtl_library *library, model_load *load, const char *name,
                                 mtl_material *stated) {
    reveal_maps(stated, load->options.literal_mtl);
    phong_material material = as_written(stated);
    for (size_t kind = 0; kind < MTL_MAPS; kind++) {
        const mtl_map *map = &stated->maps[kind];
        const bool is_level = kind >= PHONG_MAP_NORMAL && map->bump_strength == 0;
        if (map->image && !is_level)
            TRY(add_map(library, load, map, &material.maps[kind]));
    }
    bool has_color = !isnan(stated->diffuse[0]);
    if (!load->options.literal_mtl)
        follow_exporters(stated, &material, &has_color);
    return ph_scene_add_material(load->scene, name, &material, has_color, &stated->scene_index,
                                 load->error);
}

phong_status ph_mtl_use(mtl_library *library, model_load *load, const char *name, uint32_t *index) {
    const word whole = word_of(name), short_name = without_comment(whole);
    const size_t *found = ph_map_find(&library->names, whole);
    if (!found)
        found = ph_map_find(&library->names, short_name);
    if (!found)
        found = ph_map_find(&library->short_names, short_name);
    *index = DEFAULT_MATERIAL;
    if (found) {
        mtl_material *stated = &library->materials.items[*found];
        if (stated->scene_index == DEFAULT_MATERIAL)
            TRY(add_material(library, load, name, stated));
        *index = stated->scene_index;
    } else if (*name && !library->incomplete && !word_among(whole, "(null) none default")) {
        return ph_load_warn(load, 0, "material \"%.*s\" is not defined", SHOWN(whole));
    }
    return PHONG_OK;
}
