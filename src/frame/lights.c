#include "frame/lights.h"

#include "base/gamma.h"
#include "base/memory.h"
#include "scene/material.h"

static const double MAX_STRENGTH = 1e18;

phong_light phong_default_light(phong_light_kind kind) {
    return (phong_light){.kind = kind,
                         .color = {1, 1, 1},
                         .intensity = PHONG_AUTO_INTENSITY,
                         .attenuation = {0, 0, 1},
                         .inner = 20,
                         .outer = 30};
}

phong_status ph_check_gamma(float gamma, phong_error *error) {
    if (gamma == PHONG_GAMMA_SRGB || (gamma >= 0.1F && gamma <= 10))
        return PHONG_OK;
    return FAIL(error, PHONG_ERROR_ARGUMENT, "the gamma must be from 0.1 to 10");
}

dvec3 ph_linear_color(phong_color color, float gamma) {
    if (!color.encoded)
        return (dvec3){color.r, color.g, color.b};
    return (dvec3){gamma_decode(color.r, gamma), gamma_decode(color.g, gamma),
                   gamma_decode(color.b, gamma)};
}

void ph_store_color(dvec3 color, float result[3]) {
    dvec3_store((dvec3){fmin(color.x, MAX_STRENGTH), fmin(color.y, MAX_STRENGTH),
                        fmin(color.z, MAX_STRENGTH)},
                result);
}

typedef struct rig_light {
    dvec3 from; /* right, up and back: of the camera, or of the scene for the fixed rig */
    double intensity;
} rig_light;

/* A key light, a fill and a rim. From the default angle, a box's three faces differ plainly, and
 * none of a white one is as white as the page. */
static const rig_light STUDIO[] = {
    {{-0.56, 0.52, 0.64}, 0.75}, {{0.75, -0.05, 0.66}, 0.2}, {{0.55, 0.55, -0.62}, 0.4}};
static const rig_light FIXED[] = {{{-0.1, 0.85, 0.52}, 0.68},
                                  {{-0.95, 0.2, 0.1}, 0.16},
                                  {{0.5, 0.2, -0.84}, 0.42},
                                  {{-0.3, -0.5, -0.8}, 0.18},
                                  {{0.3, -0.8, 0.5}, 0.24}};
/* A key, a fill by the camera that lifts its shadows and rounds off outlines, and a top light. */
static const rig_light SOFT[] = {
    {{-0.55, 0.66, 0.51}, 0.64}, {{0.3, 0, 0.95}, 0.26}, {{0.4, 0.8, -0.45}, 0.14}};
static const rig_light HEAD[] = {{{0, 0, 1}, 0.9}};

size_t ph_rig_lights(phong_rig rig, dvec3 up, phong_light lights[MAX_RIG_LIGHTS]) {
    static const struct {
        const rig_light *lights;
        size_t count;
    } rigs[PHONG_RIG_SOFT + 1] = {[PHONG_RIG_STUDIO] = {STUDIO, COUNT_OF(STUDIO)},
                                  [PHONG_RIG_FIXED] = {FIXED, COUNT_OF(FIXED)},
                                  [PHONG_RIG_SOFT] = {SOFT, COUNT_OF(SOFT)},
                                  [PHONG_RIG_HEAD] = {HEAD, COUNT_OF(HEAD)}};
    const bool in_world = rig == PHONG_RIG_FIXED;
    const affine axes = in_world ? ph_scene_axes(up) : affine_scaling(1, (dvec3){0});
    for (size_t i = 0; i < rigs[rig].count; i++) {
        lights[i] = phong_default_light(PHONG_DIRECTIONAL);
        lights[i].space = in_world ? PHONG_WORLD : PHONG_CAMERA;
        lights[i].direction = dscale(affine_transposed(&axes, rigs[rig].lights[i].from), -1);
        lights[i].intensity = rigs[rig].lights[i].intensity;
    }
    return rigs[rig].count;
}

static phong_status check_light(const phong_light *light, phong_error *error) {
    const dvec3 falloff = {light->attenuation[0], light->attenuation[1], light->attenuation[2]};
    TRY(ph_check_color(light->color, "light's", error));
    if (light->kind > PHONG_SPOT || light->space > PHONG_CAMERA)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "unknown kind of light or space");
    if (!dfinite(light->position) || !dfinite(light->direction))
        return FAIL(error, PHONG_ERROR_ARGUMENT, "a light's position and direction must be finite");
    if (!isfinite(light->intensity) ||
        (light->intensity < 0 && light->intensity != PHONG_AUTO_INTENSITY))
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "a light's intensity must be finite and not negative");
    if (light->kind == PHONG_DIRECTIONAL)
        return dzero(light->direction)
                   ? FAIL(error, PHONG_ERROR_ARGUMENT, "a directional light needs a direction")
                   : PHONG_OK;
    if (!dfinite(falloff) || dzero(falloff) || falloff.x < 0 || falloff.y < 0 || falloff.z < 0)
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "a light's attenuation must be finite, not negative, and not all zero");
    if (light->kind == PHONG_SPOT &&
        !(light->inner >= 0 && light->inner <= light->outer && light->outer <= 180))
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "a spot light needs 0 <= inner <= outer <= 180 degrees");
    return PHONG_OK;
}

/* The intensity that delivers 1 at a scene's centre, or at half its radius if that is further. */
static double unit_intensity(const phong_light *light, dvec3 position, dvec3 centre,
                             double radius) {
    const double d = fmax(dlength(dsub(position, centre)), radius / 2), *k = light->attenuation;
    return light->kind == PHONG_DIRECTIONAL || radius == 0 ? 1 : k[0] + k[1] * d + k[2] * d * d;
}

double ph_file_light_gain(const phong_scene *scene) {
    double sum = 0, strongest = 0;
    for (const phong_light *light = scene->lights; light < scene->lights + scene->light_count;
         light++) {
        const double delivered =
            dlargest(ph_linear_color(light->color, PHONG_GAMMA_SRGB)) * light->intensity /
            unit_intensity(light, light->position, scene->centre, scene->radius);
        sum += delivered;
        strongest = fmax(strongest, delivered);
    }
    /* No surface faces them all: about half of many lights reach any one. */
    return sum > 0 ? 2 / (sum + strongest) : 0;
}

/* Scales the attenuation so that its terms sum to 1 in view space, and gives that factor. */
static double prepare_falloff(const phong_light *light, double unit, light_constants *result) {
    const dvec3 in_view = {light->attenuation[0], light->attenuation[1] * unit,
                           light->attenuation[2] * unit * unit};
    const double sum = in_view.x + in_view.y + in_view.z;
    dvec3_store(dscale(in_view, 1 / sum), result->attenuation);
    return 1 / sum;
}

light_source ph_light_source(const phong_light *light, const stage *where) {
    dvec3 position = light->position;
    dvec3 direction = dscale(light->direction, 1 / power_of_two_near(dlargest(light->direction)));
    if (light->space == PHONG_CAMERA) {
        position = affine_point(&where->camera_to_world, position);
        direction = affine_vector(&where->camera_to_world, direction);
    }
    if (dzero(direction))
        direction = dsub(where->centre, position);
    return (light_source){light->kind, position, direction, light->outer};
}

phong_status ph_prepare_light(const phong_light *light, const stage *where, light_constants *result,
                              phong_error *error) {
    TRY(check_light(light, error));
    const light_source source = ph_light_source(light, where);
    const dvec3 position = source.position, direction = source.direction;

    if (dzero(direction) && light->kind == PHONG_SPOT)
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "a spot light at the scene's centre needs a direction");

    const double inner = 1 - cos(radians(light->inner)), outer = 1 - cos(radians(light->outer));
    *result = (light_constants){.kind = light->kind,
                                .outer_versine = (float)outer,
                                .cone_scale = (float)(1 / fmax(outer - inner, 1e-30))};
    dvec3_store(affine_point(&where->world_to_view, position), result->position);
    dvec3_store(dscale(dnormalize(affine_vector(&where->world_to_view, direction)), -1),
                result->backward);
    double intensity = light->intensity == PHONG_AUTO_INTENSITY
                           ? unit_intensity(light, position, where->centre, where->radius)
                           : light->intensity;
    const double gain =
        light->kind == PHONG_DIRECTIONAL ? 1 : prepare_falloff(light, where->unit, result);
    intensity *= gain;
    result->falloff_gain = (float)gain;
    ph_store_color(dscale(ph_linear_color(light->color, where->gamma), intensity), result->color);
    return PHONG_OK;
}

double ph_peak_light(const lighting_constants *lighting) {
    double sum = 0;
    for (size_t i = 0; i < lighting->light_count; i++) {
        const light_constants *light = &lighting->lights[i];
        const double divisor = light->kind == PHONG_DIRECTIONAL ? 1 : light->attenuation[0];
        sum += divisor > 0 ? dlargest(dvec3_from(light->color)) / divisor : HUGE_VAL;
    }
    return sum;
}
