/* The public calls that evaluate the reflection model, with no picture. */
#include "base/memory.h"
#include "cpu/isa.h"
#include "frame/lights.h"
#include "frame/materials.h"
#include "scene/material.h"

/* The caller's lighting, reduced to floats round some points. */
typedef struct model {
    const backend *code;
    stage where;
    dvec3 eye;
    light_constants *lights; /* owned */
    lighting_constants lighting;
    material_constants material;
} model;

static phong_status find_stage(const phong_lighting *given, const phong_vec3 *positions,
                               const phong_vec3 *normals, size_t count, stage *where,
                               phong_error *error) {
    dbox box = dbox_empty();
    for (size_t i = 0; i < count; i++) {
        if (!dfinite(positions[i]) || !dfinite(normals[i]))
            return FAIL(error, PHONG_ERROR_ARGUMENT, "point %zu or its normal is not finite", i);
        box = dbox_with(box, positions[i]);
    }
    const dvec3 centre = count > 0 ? dbox_centre(box) : given->eye;
    const double reach = count > 0 ? dlargest(dbox_half(box)) : 0;
    const double unit = power_of_two_near(reach > 0 ? reach : dlargest(dsub(given->eye, centre)));
    *where = (stage){.world_to_view = affine_scaling(1 / unit, dscale(centre, -1 / unit)),
                     .unit = unit,
                     .centre = centre,
                     .gamma = given->gamma};
    return PHONG_OK;
}

/* The caller frees result->lights, also on failure. */
static phong_status prepare_model(const phong_lighting *given, const phong_vec3 *positions,
                                  const phong_vec3 *normals, size_t count, model *result,
                                  phong_error *error) {
    if (!given || (given->light_count > 0 && !given->lights) || !dfinite(given->eye))
        return FAIL(error, PHONG_ERROR_ARGUMENT, "lighting needs its lights and a finite eye");
    TRY(ph_check_material(&given->material, error));
    TRY(ph_check_color(given->ambient, "ambient", error));
    TRY(ph_check_gamma(given->gamma, error));
    TRY(ph_choose_backend(NULL, &result->code, error));
    TRY(find_stage(given, positions, normals, count, &result->where, error));
    result->lights = ph_alloc(given->light_count, sizeof *result->lights);
    if (!result->lights)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < given->light_count; i++) {
        if (given->lights[i].space != PHONG_WORLD)
            return FAIL(error, PHONG_ERROR_ARGUMENT,
                        "with no camera, lights must be in world space");
        TRY(ph_prepare_light(&given->lights[i], &result->where, &result->lights[i], error));
    }
    result->eye = given->eye;
    result->lighting =
        (lighting_constants){.lights = result->lights, .light_count = given->light_count};
    const exposure light = {ph_linear_color(given->ambient, given->gamma), given->gamma, 0};
    ph_prepare_classic(&given->material, &light, &result->material);
    return PHONG_OK;
}

static probe probe_at(const model *lit, dvec3 position, dvec3 normal) {
    probe result = {0};
    dvec3_store(affine_point(&lit->where.world_to_view, position), result.position);
    dvec3_store(dnormalize(normal), result.normal);
    dvec3_store(dnormalize(dsub(lit->eye, position)), result.toward_eye);
    return result;
}

phong_status phong_light_points(const phong_lighting *lighting, const phong_vec3 *positions,
                                const phong_vec3 *normals, size_t count, phong_terms *terms,
                                phong_error *error) {
    enum { AT_A_TIME = 256 };
    if (count > 0 && (!positions || !normals || !terms))
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "lighting points needs positions, normals and terms");
    model lit = {0};
    const phong_status status = prepare_model(lighting, positions, normals, count, &lit, error);
    for (size_t first = 0; status == PHONG_OK && first < count; first += AT_A_TIME) {
        probe probes[AT_A_TIME];
        const size_t taken = MIN(count - first, AT_A_TIME);
        for (size_t i = 0; i < taken; i++)
            probes[i] = probe_at(&lit, positions[first + i], normals[first + i]);
        lit.code->light_points(&lit.lighting, &lit.material, probes, taken, terms + first);
    }
    free(lit.lights);
    return status;
}

phong_status phong_light_quad(const phong_lighting *lighting, const phong_vec3 corners[4],
                              const phong_vec3 normals[4], phong_vec3 point,
                              phong_quad_point *result, phong_error *error) {
    if (!corners || !normals || !result || !dfinite(point))
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "lighting a quad needs corners, normals, a finite point and a result");
    if (!is_convex_quad(corners))
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "the quad must be convex, with its corners in order");
    model lit = {0};
    const phong_status status = prepare_model(lighting, corners, normals, 4, &lit, error);
    if (status == PHONG_OK) {
        probe quad[4], at = probe_at(&lit, point, (dvec3){0});
        for (int k = 0; k < 4; k++)
            quad[k] = probe_at(&lit, corners[k], normals[k]);
        float uv[2] = {0};
        const bool inside = lit.code->locate_on_quad(quad, &at, uv);
        *result = (phong_quad_point){.inside = inside, .u = uv[0], .v = uv[1]};
        if (inside)
            lit.code->light_points(&lit.lighting, &lit.material, &at, 1, &result->terms);
    }
    free(lit.lights);
    return status;
}
