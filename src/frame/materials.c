#include "frame/materials.h"

#include "frame/lights.h"
#include "kernel/microfacet.h"
#include "scene/material.h"

static dvec3 product(dvec3 a, dvec3 b) { return (dvec3){a.x * b.x, a.y * b.y, a.z * b.z}; }

/* For a highlight whose Ks is at most peak, and whose exponent is at least shininess. */
static void limit_highlight(highlight_constants *gloss, double peak, double shininess,
                            const exposure *light) {
    /* Solves Ks (1 - versine)^n = faintest. Below 2^-60 the kernel has nothing to add anyway. */
    const double ratio = fmax(light->faintest / peak, 0x1p-60);
    gloss->reach = 0;
    if (peak > 0 && ratio < 1)
        gloss->reach = shininess > 0 ? (float)-expm1(log(ratio) / shininess) : 1;
    /* The angle from R to V is at most twice that from N to H. */
    const float cosine = 1 - gloss->reach;
    gloss->least_R_dot_V =
        (gloss->kind == PHONG_HIGHLIGHT_BLINN ? 2 * cosine * cosine - 1 : cosine) - 4e-6F;
}

void ph_prepare_classic(const phong_material *material, const exposure *light,
                        material_constants *result) {
    *result = (material_constants){.gloss = {material->highlight, material->shininess},
                                   .opacity = 1 - material->transparency,
                                   .body_opacity = 1 - 0.75F * material->transmission,

                                   .unlit = material->unlit,
                                   .takes_occlusion = !material->unlit};
    const dvec3 specular = ph_linear_color(material->specular, light->gamma);
    ph_store_color(ph_linear_color(material->emissive, light->gamma), result->emissive);
    ph_store_color(ph_linear_color(material->diffuse, light->gamma), result->diffuse);
    ph_store_color(specular, result->specular);
    ph_store_color(ph_linear_color(material->ambient, light->gamma), result->ambient);
    result->has_own_ambient = material->has_ambient && !material->unlit;
    if (material->unlit)
        ph_store_color((dvec3){1, 1, 1}, result->diffuse_ambient);
    else if (material->has_ambient)
        ph_store_color(product(ph_linear_color(material->ambient, light->gamma), light->ambient),
                       result->own_ambient);
    else
        ph_store_color(light->ambient, result->diffuse_ambient);
    limit_highlight(&result->gloss, dlargest(specular), material->shininess, light);
}

/* The kernel's v runs down the picture. */
static map_constants prepare_map(const phong_map *map, const mipmap *levels) {
    static const float unchanged[6] = {1, 0, 0, 0, 1, 0};
    bool given = false;
    for (int i = 0; i < 6; i++)
        given |= map->transform[i] != 0;
    const float *m = given ? map->transform : unchanged;
    return (map_constants){levels,
                           {m[0], m[1], m[2], -m[3], -m[4], 1 - m[5]},
                           map->strength != 0 ? map->strength : 1,
                           map->wrap_u,
                           map->wrap_v,
                           map->second_uvs,
                           map->nearest};
}

static void prepare_maps(const mipmap *const mipmaps[PHONG_MAP_KINDS],
                         const phong_material *material, material_constants *result) {
    for (phong_map_kind kind = 0; kind < PHONG_MAP_KINDS; kind++) {
        const mipmap *levels = mipmaps[kind];
        /* Heights have become normals. */
        map_constants *map = &result->maps[kind == PHONG_MAP_BUMP ? PHONG_MAP_NORMAL : kind];
        if (!levels || map->mipmap || (material->unlit && kind == PHONG_MAP_OCCLUSION))
            continue;
        *map = prepare_map(&material->maps[kind], levels);
        result->follows_uvs[map->uv_set] = true;
    }
    const mipmap *diffuse = result->maps[PHONG_MAP_DIFFUSE].mipmap;
    result->maps_alpha = result->maps[PHONG_MAP_OPACITY].mipmap || (diffuse && diffuse->has_alpha);
    result->alpha = material->alpha;
    result->alpha_cutoff = material->alpha_cutoff;
}

/* What the view sets by hand is not derived. */
static void prepare_workflow(const phong_material *original, const phong_view *view,
                             const exposure *light, material_constants *result) {
    if (original->workflow == PHONG_CLASSIC || original->unlit)
        return;
    result->workflow = original->workflow;
    result->metallic = original->metallic;
    result->roughness = original->roughness;
    ph_store_color(ph_linear_color(original->specular, view->gamma), result->reflectance);
    result->derives_specular = !(view->material_fields & PHONG_SET_SPECULAR);
    result->derives_shininess = !(view->material_fields & PHONG_SET_SHININESS);
    if (!(view->material_fields & PHONG_SET_HIGHLIGHT))
        result->gloss.kind = PHONG_HIGHLIGHT_BLINN;
    if (result->derives_shininess)
        result->gloss.shininess = blinn_exponent(original->roughness);
    /* Only a map of glossiness can widen the highlight. */
    const bool widens = result->derives_shininess &&
                        original->workflow != PHONG_METALLIC_ROUGHNESS &&
                        result->maps[PHONG_MAP_SPECULAR].mipmap;
    const double peak =
        result->derives_specular ? BRIGHTEST_HIGHLIGHT : dlargest(dvec3_from(result->specular));
    limit_highlight(&result->gloss, peak, widens ? blinn_exponent(1) : result->gloss.shininess,
                    light);
}

bool ph_prepare_material(const phong_scene *scene, const scene_material *stored,
                         const phong_view *view, const exposure *light, pool *workers,
                         material_constants *result) {
    phong_material material = stored->material;
    const mipmap *mipmaps[PHONG_MAP_KINDS];
    if (!ph_material_mipmaps(scene, &material, light->gamma, workers, mipmaps))
        return false;
    const bool lost_color = material.maps[PHONG_MAP_DIFFUSE].texture &&
                            !mipmaps[PHONG_MAP_DIFFUSE] && material.alpha != PHONG_ALPHA_DECAL;
    const bool has_color = stored->has_color && !lost_color;
    if (!has_color)
        material.diffuse = view->color ? *view->color : phong_default_material().diffuse;
    if (material.maps[PHONG_MAP_EMISSIVE].texture && !mipmaps[PHONG_MAP_EMISSIVE])
        material.emissive = (phong_color){0};
    material = ph_override_material(material, &view->material, view->material_fields);
    ph_prepare_classic(&material, light, result);
    prepare_maps(mipmaps, &material, result);
    prepare_workflow(&stored->material, view, light, result);
    result->culled =
        view->cull == PHONG_CULL_BACK || (view->cull == PHONG_CULL_AUTO && material.single_sided);
    result->takes_vertex_colors = !has_color && stored != &scene->materials[UNPAINTED_MATERIAL] &&
                                  !(view->material_fields & PHONG_SET_DIFFUSE);
    return true;
}
