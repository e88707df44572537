#include "scene/material.h"

#include <math.h>

phong_color phong_hex(uint32_t rrggbb) {
    return (phong_color){(float)(rrggbb >> 16 & 255) / 255, (float)(rrggbb >> 8 & 255) / 255,
                         (float)(rrggbb & 255) / 255, true};
}

phong_material phong_default_material(void) {
    return (phong_material){
        .diffuse = phong_hex(0xcdd1d8), .specular = {0.2F, 0.2F, 0.2F}, .shininess = 12};
}

static bool is_amount(float value) { return isfinite(value) && value >= 0; }

static bool is_fraction(float value) { return value >= 0 && value <= 1; }

phong_status ph_check_color(phong_color color, const char *name, phong_error *error) {
    if (is_amount(color.r) && is_amount(color.g) && is_amount(color.b))
        return PHONG_OK;
    return FAIL(error, PHONG_ERROR_ARGUMENT, "the %s colour must be finite and not negative", name);
}

phong_status ph_check_material(const phong_material *material, phong_error *error) {
    TRY(ph_check_color(material->ambient, "ambient", error));
    TRY(ph_check_color(material->diffuse, "diffuse", error));
    TRY(ph_check_color(material->specular, "specular", error));
    TRY(ph_check_color(material->emissive, "emissive", error));
    if (!is_amount(material->shininess))
        return FAIL(error, PHONG_ERROR_ARGUMENT, "the shininess must be finite and not negative");
    if (!is_amount(material->alpha_cutoff))
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "the alpha cut-off must be finite and not negative");
    if (!is_fraction(material->transparency))
        return FAIL(error, PHONG_ERROR_ARGUMENT, "the opacity must be from 0 to 1");
    if (!is_fraction(material->transmission) || !is_fraction(material->metallic) ||
        !is_fraction(material->roughness))
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "transmission, metallic and roughness must be from 0 to 1");
    if (material->highlight > PHONG_HIGHLIGHT_BLINN ||
        material->workflow > PHONG_SPECULAR_GLOSSINESS || material->alpha > PHONG_ALPHA_DECAL)
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "unknown highlight, workflow or alpha in a material");
    return PHONG_OK;
}

phong_material ph_override_material(phong_material base, const phong_material *changes,
                                    unsigned fields) {
    if (fields & PHONG_SET_AMBIENT) {
        base.ambient = changes->ambient;
        base.has_ambient = true;
    }
    if (fields & PHONG_SET_DIFFUSE)
        base.diffuse = changes->diffuse;
    if (fields & PHONG_SET_SPECULAR)
        base.specular = changes->specular;
    if (fields & PHONG_SET_EMISSIVE)
        base.emissive = changes->emissive;
    if (fields & PHONG_SET_SHININESS)
        base.shininess = changes->shininess;
    if (fields & PHONG_SET_HIGHLIGHT)
        base.highlight = changes->highlight;
    if (fields & PHONG_SET_OPACITY)
        base.transparency = changes->transparency;
    return base;
}
