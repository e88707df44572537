/* From 3MF's properties to colours, texture coordinates and materials of the scene. */
#include "formats/3mf/document.h"

#include "base/gamma.h"
#include "formats/number.h"
#include "formats/textures.h"

#include <stdio.h>

/* What the layers of a property come to: a colour, and perhaps a texture on it. */
typedef struct layers {
    bool has_color;
    double rgb[3]; /* linear */
    group *texture;
    const double *uv;
    bool texture_multiplies;
} layers;

static group *find_group(const model_part *part, uint32_t id) {
    const size_t *place = ph_map_find(&part->group_ids, KEY_OF(id));
    return place ? &part->groups.items[*place] : NULL;
}

/* NULL if the group has no such property, or its colour was unreadable. */
static const double *values_of(const group *owner, double index) {
    if (!owner || !is_whole_below(index, (double)owner->properties.count))
        return NULL;
    const double *values = owner->values.items + (size_t)index * owner->width;
    return isnan(values[0]) ? NULL : values;
}

static bool mix_composite(const model_part *part, const group *composites, const double *shares,
                          double rgb[3]) {
    const group *bases = find_group(part, composites->source);
    double total = 0;
    for (size_t i = 0; i < composites->width; i++)
        total += shares[i];
    rgb[0] = rgb[1] = rgb[2] = 0;
    for (size_t i = 0; i < composites->width; i++) {
        const double *base = values_of(bases, composites->members.items[i]);
        if (!base || bases->kind != BASE_MATERIALS)
            return false;
        const double share = total > 0 ? shares[i] / total : 1 / (double)composites->width;
        for (int c = 0; c < 3; c++)
            rgb[c] += share * gamma_decode(base[c], PHONG_GAMMA_SRGB);
    }
    return true;
}

/* The lowest layer is opaque. */
static void add_color(layers *sum, const double rgb[3], double alpha, bool multiplies) {
    if (!sum->has_color && !sum->texture)
        alpha = 1;
    for (int c = 0; c < 3; c++) {
        const double below = sum->has_color ? sum->rgb[c] : 1;
        sum->rgb[c] = multiplies ? below * rgb[c] : below + alpha * (rgb[c] - below);
    }
    sum->has_color = true;
    if (multiplies)
        sum->texture_multiplies = true;
    else if (alpha == 1)
        sum->texture = NULL;
}

/* False if the property is not defined. */
static bool add_layer(const model_part *part, layers *sum, const group *owner, double index,
                      bool multiplies) {
    const double *values = values_of(owner, index);
    double rgb[3];
    if (!values || owner->kind == MULTIPROPERTIES)
        return false;
    if (owner->kind == TEXTURE_COORDINATES) {
        sum->texture = find_group(part, owner->source);
        sum->uv = values;
        sum->texture_multiplies = multiplies;
        return sum->texture && sum->texture->kind == TEXTURE;
    }
    if (owner->kind == COMPOSITES && !mix_composite(part, owner, values, rgb))
        return false;
    for (int c = 0; owner->kind != COMPOSITES && c < 3; c++)
        rgb[c] = gamma_decode(values[c], PHONG_GAMMA_SRGB);
    add_color(sum, rgb, owner->kind == COLOR_GROUP ? values[3] : 1, multiplies);
    return true;
}

static bool add_layers(const object *owner, const group *stated, uint32_t index, layers *sum) {
    const model_part *part = owner->part;
    if (stated->kind == TEXTURE_COORDINATES) /* the object's own colour shows through */
        (void)add_layer(part, sum, find_group(part, owner->group), owner->index, false);
    if (stated->kind != MULTIPROPERTIES)
        return add_layer(part, sum, stated, index, false);
    const double *indices = values_of(stated, index);
    for (size_t i = 0; i < stated->width; i++)
        if (!add_layer(part, sum, find_group(part, stated->members.items[i]), indices[i],
                       stated->multiplying_layers >> i & 1))
            return false;
    return true;
}

static phong_status add_plain_material(model_load *load, const char *name, const double rgb[3],
                                       double opacity, uint32_t *index) {
    phong_material material = phong_default_material();
    material.diffuse = (phong_color){(float)rgb[0], (float)rgb[1], (float)rgb[2], true};
    material.transparency = (float)(1 - opacity);
    return ph_scene_add_material(load->scene, name, &material, true, index, load->error);
}

static phong_status material_of_base(model_load *load, group *bases, uint32_t index,
                                     uint32_t *material) {
    uint32_t *known = &bases->properties.items[index].material;
    const double *rgba = values_of(bases, index);
    if (*known == DEFAULT_MATERIAL) /* no exporter means to hide a surface by an alpha of 0 */
        TRY(add_plain_material(load, bases->names.items[index], rgba, rgba[3] > 0 ? rgba[3] : 1,
                               known));
    *material = *known;
    return PHONG_OK;
}

phong_status ph_material_of_filament(document *file, uint32_t number, uint32_t *material) {
    const size_t place = number > 0 && number <= file->project.filament_count ? number - 1 : 0;
    spool *used = &file->project.filaments[place];
    if (used->has_color && used->material == DEFAULT_MATERIAL) {
        char name[32];
        (void)snprintf(name, sizeof name, "filament %zu", place + 1);
        TRY(add_plain_material(file->load, name, used->rgba, 1, &used->material));
    }
    *material = used->material;
    return PHONG_OK;
}

/* Leaves the number alone if the picture is missing. */
static phong_status declare_texture(document *file, const char *path, uint32_t *number) {
    const uint32_t entry = ph_package_find(&file->zip, path);
    if (entry == NO_INDEX)
        return ph_load_warn(file->load, 0, "texture \"%.*s\" is missing", SHOWN(word_of(path)));
    uint32_t *known = &file->uses[entry].texture;
    if (!*known) {
        byte_list bytes = {0};
        const phong_status status = ph_entry_read_all(&file->zip, entry, &bytes);
        if (status != PHONG_OK) {
            free(bytes.items);
            return status;
        }
        TRY(ph_texture_of_bytes(file->load, path, bytes.items, bytes.count, known));
    }
    *number = *known;
    return PHONG_OK;
}

/* The colour beneath the texture comes from the corners. */
static phong_status material_of_texture(document *file, const layers *sum, uint32_t *index) {
    uint32_t *known = &sum->texture->materials[sum->texture_multiplies];
    if (*known == DEFAULT_MATERIAL) {
        const char *path = sum->texture->names.items[0];
        phong_material material = phong_default_material();
        material.alpha = sum->texture_multiplies ? PHONG_ALPHA_IGNORE : PHONG_ALPHA_DECAL;
        material.maps[PHONG_MAP_DIFFUSE] = sum->texture->map;
        TRY(declare_texture(file, path, &material.maps[PHONG_MAP_DIFFUSE].texture));
        TRY(ph_scene_add_material(file->load->scene, path, &material, false, known,
                                  file->load->error));
    }
    *index = *known;
    return PHONG_OK;
}

static phong_status store_layers(palette *mesh, const layers *sum, corner_look *look) {
    if (sum->has_color) {
        look->color = (uint32_t)(mesh->colors.count / 3);
        for (int c = 0; c < 3; c++)
            NEED(PUSH(mesh->colors, (float)gamma_encode(sum->rgb[c], PHONG_GAMMA_SRGB)));
    }
    if (!sum->texture)
        return PHONG_OK;
    look->uv = (uint32_t)(mesh->uvs.count / 2);
    NEED(append_as_floats(&mesh->uvs, sum->uv, 2));
    return material_of_texture(mesh->file, sum, &look->material);
}

static phong_status warn_undefined(model_load *load, uint32_t group_id) {
    return ph_load_warn(load, 0, "a colour or material of group %u is not defined", group_id);
}

phong_status ph_look_of_property(palette *mesh, uint32_t group_id, uint32_t index,
                                 corner_look *look) {
    model_load *load = mesh->file->load;
    group *stated = find_group(mesh->owner->part, group_id);
    *look = (corner_look){NO_INDEX, NO_INDEX, DEFAULT_MATERIAL};
    if (!values_of(stated, index))
        return warn_undefined(load, group_id);
    if (stated->kind == BASE_MATERIALS)
        return material_of_base(load, stated, index, &look->material);
    property *known = &stated->properties.items[index];
    if (known->mesh != mesh->mesh) {
        layers sum = {0};
        if (!add_layers(mesh->owner, stated, index, &sum))
            return warn_undefined(load, group_id);
        TRY(store_layers(mesh, &sum, look));
        *known = (property){.mesh = mesh->mesh, .look = *look};
    }
    *look = known->look;
    return PHONG_OK;
}
