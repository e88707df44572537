#include "formats/gltf/materials.h"

#include <stdio.h>

static const double MAX_EMISSION = 1e12;

static float clamped(double value, double most) { return (float)fmin(fmax(value, 0), most); }

static float read_fraction(document *doc, item object, const char *key, double fallback) {
    return clamped(ph_json_number(doc, object, key, fallback), 1);
}

static phong_color read_color(document *doc, item object, const char *key, double fallback,
                              double gain) {
    double rgb[3] = {fallback, fallback, fallback};
    (void)ph_json_numbers(doc, object, key, rgb, 3);
    return (phong_color){clamped(rgb[0] * gain, MAX_EMISSION), clamped(rgb[1] * gain, MAX_EMISSION),
                         clamped(rgb[2] * gain, MAX_EMISSION)};
}

/* A cut-out's test leaves out the material's own alpha, so that moves the threshold instead. */
static void read_alpha(document *doc, item place, item color, phong_material *into) {
    const double given = cJSON_GetNumberValue(cJSON_GetArrayItem(color.json, 3));
    const float alpha = isnan(given) ? 1 : clamped(given, 1);
    const word mode = word_of(ph_json_string(doc, place, "alphaMode", "OPAQUE"));
    const float cutoff = clamped(ph_json_number(doc, place, "alphaCutoff", 0.5), 2);
    const bool is_mask = word_is(mode, "mask") && cutoff > 0;
    into->alpha = PHONG_ALPHA_IGNORE;
    if (word_is(mode, "blend")) {
        into->alpha = PHONG_ALPHA_BLEND;
        into->transparency = 1 - alpha;
    } else if (is_mask && alpha < cutoff) {
        into->transparency = 1;
    } else if (is_mask) {
        into->alpha = PHONG_ALPHA_CUT_OUT;
        into->alpha_cutoff = cutoff / alpha;
    }
}

/* These three also name the textureInfo of each map. */
static void read_metal(document *doc, item place, phong_material *into, item *maps) {
    const item pbr = ph_json_typed(doc, place, "pbrMetallicRoughness", cJSON_Object);
    into->workflow = PHONG_METALLIC_ROUGHNESS;
    into->diffuse = read_color(doc, pbr, "baseColorFactor", 1, 1);
    into->metallic = read_fraction(doc, pbr, "metallicFactor", 1);
    into->roughness = read_fraction(doc, pbr, "roughnessFactor", 1);
    read_alpha(doc, place, ph_json_member(pbr, "baseColorFactor"), into);
    maps[PHONG_MAP_DIFFUSE] = ph_json_member(pbr, "baseColorTexture");
    maps[PHONG_MAP_METALLIC_ROUGHNESS] = ph_json_member(pbr, "metallicRoughnessTexture");
}

static void read_gloss(document *doc, item place, item pbr, phong_material *into, item *maps) {
    into->workflow = PHONG_SPECULAR_GLOSSINESS;
    into->diffuse = read_color(doc, pbr, "diffuseFactor", 1, 1);
    into->specular = read_color(doc, pbr, "specularFactor", 1, 1);
    into->roughness = 1 - read_fraction(doc, pbr, "glossinessFactor", 1);
    read_alpha(doc, place, ph_json_member(pbr, "diffuseFactor"), into);
    maps[PHONG_MAP_DIFFUSE] = ph_json_member(pbr, "diffuseTexture");
    maps[PHONG_MAP_SPECULAR] = ph_json_member(pbr, "specularGlossinessTexture");
}

static void read_lit(document *doc, item place, phong_material *into, item *maps) {
    const item glow = ph_json_extension(place, "KHR_materials_emissive_strength");
    const item glass = ph_json_extension(place, "KHR_materials_transmission");
    into->emissive = read_color(doc, place, "emissiveFactor", 0,
                                ph_json_number(doc, glow, "emissiveStrength", 1));
    into->transmission = read_fraction(doc, glass, "transmissionFactor", 0);
    if (into->emissive.r + into->emissive.g + into->emissive.b > 0)
        maps[PHONG_MAP_EMISSIVE] = ph_json_member(place, "emissiveTexture");

    /* A phong_map's strength of 0 means 1, so such maps are left out. */
    const item normal = ph_json_member(place, "normalTexture");
    const item occlusion = ph_json_member(place, "occlusionTexture");
    const float scale = (float)fmin(fmax(ph_json_number(doc, normal, "scale", 1), -1e6), 1e6);
    if ((into->maps[PHONG_MAP_NORMAL].strength = scale) != 0)
        maps[PHONG_MAP_NORMAL] = normal;
    const float strength = read_fraction(doc, occlusion, "strength", 1);
    if ((into->maps[PHONG_MAP_OCCLUSION].strength = strength) != 0)
        maps[PHONG_MAP_OCCLUSION] = occlusion;
}

static phong_status add_material(document *doc, item place, material *into) {
    phong_material result = {.highlight = PHONG_HIGHLIGHT_BLINN,
                             .single_sided = !ph_json_flag(doc, place, "doubleSided", false),
                             .unlit = ph_json_extension(place, "KHR_materials_unlit").json != NULL};
    item maps[PHONG_MAP_KINDS] = {0};
    const item gloss = ph_json_extension(place, "KHR_materials_pbrSpecularGlossiness");
    if (gloss.json)
        read_gloss(doc, place, gloss, &result, maps);
    else
        read_metal(doc, place, &result, maps);
    if (!result.unlit)
        read_lit(doc, place, &result, maps);
    for (int kind = 0; kind < (result.unlit ? PHONG_MAP_DIFFUSE + 1 : PHONG_MAP_KINDS); kind++)
        TRY(ph_read_map(doc, maps[kind], into, &result.maps[kind]));
    into->uses_alpha = result.alpha != PHONG_ALPHA_IGNORE;

    char number[32];
    (void)snprintf(number, sizeof number, "material %u", place.index);
    const char *name = ph_json_string(doc, place, "name", "");
    return in_file(doc, ph_scene_add_material(doc->load->scene, *name ? name : number, &result,
                                              true, &into->scene_index, doc->load->error));
}

phong_status ph_material_of(document *doc, item primitive, material *found) {
    *found = (material){DEFAULT_MATERIAL};
    item place;
    if (is_none(primitive, "material"))
        return PHONG_OK;
    TRY(follow(doc, primitive, "material", MATERIALS, &place));
    if (doc->materials[place.index].scene_index == DEFAULT_MATERIAL)
        TRY(add_material(doc, place, &doc->materials[place.index]));
    *found = doc->materials[place.index];
    return PHONG_OK;
}
