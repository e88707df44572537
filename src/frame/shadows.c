/* Fits each light's shadow map to the scene. The camera has no say but in the map's size, so a map
 * serves every view for which its light stays put. */
#include "base/memory.h"
#include "frame/effects.h"

enum {
    MIN_SIDE = 32,
    MAX_SIDE = 4096,
    MAX_TEXELS = 1 << 26 /* about, for all lights together */
};

static const double MAX_TANGENT = 1.75;  /* of half a frustum's angle; past it, a cube serves */
static const double CUBE_SHARE = 0.75;   /* of the side that one map would have */
static const double SOFT_SHARE = 0.5;    /* the same, for the soft rig */
static const double DISTANT_RADII = 300; /* from here on, a light casts shadows as a sun would */

/* What one map is fitted to. */
typedef struct fitting {
    const phong_scene *scene;
    const light_source *light;
    double side; /* texels across the scene's ball */
    int border;
} fitting;

static affine looking_along(dvec3 direction) {
    const dvec3 back = dnormalize(dscale(direction, -1)), right = dperpendicular(back);
    return (affine){{right, dcross(back, right), back}};
}

/* The scene's box as the camera sees it, up to a limit; infinite if it reaches behind the eye. */
static map_window window_on_scene(const fitting *fit, const pose *camera, double limit) {
    const dbox *box = &fit->scene->bounds;
    dbox seen = dbox_empty();
    for (int i = 0; i < 8; i++) {
        const dvec3 corner = {i & 1 ? box->max.x : box->min.x, i & 2 ? box->max.y : box->min.y,
                              i & 4 ? box->max.z : box->min.z};
        const dvec3 p = affine_vector(&camera->axes, dsub(corner, camera->eye));
        if (camera->ortho || p.z < 0)
            seen = dbox_with(seen, camera->ortho ? p : dscale(p, -1 / p.z));
        else
            seen = (dbox){{-HUGE_VAL, -HUGE_VAL, 0}, {HUGE_VAL, HUGE_VAL, 0}};
    }
    return (map_window){fmax(seen.min.x, -limit), fmax(seen.min.y, -limit), fmin(seen.max.x, limit),
                        fmin(seen.max.y, limit),  .border = fit->border,    .multiple = 1};
}

static void fit_parallel(const fitting *fit, dvec3 direction, map_plan *plan) {
    const double radius = fit->scene->radius;
    plan->camera = (pose){
        .axes = looking_along(direction), .ortho = true, .far = 4 * radius, .keeps_far = true};
    plan->camera.eye = dstep(fit->scene->centre, plan->camera.axes.rows[2], 2 * radius);
    map_window window = window_on_scene(fit, &plan->camera, radius);
    window.texel = 2 * radius / fit->side;
    ph_open_window(plan, &window);
}

static double widest(const map_window *window) {
    return fmax(fmax(-window->left, window->right), fmax(-window->bottom, window->top));
}

static map_window square_window(const fitting *fit, double tangent, double texel) {
    return (map_window){-tangent, -tangent, tangent, tangent, texel, fit->border, 1};
}

/* The narrower of two frusta, round the scene and round a spot's cone; or else a cube. */
static void fit_from_point(const fitting *fit, dvec3 to_centre, map_plan *plan) {
    const light_source *light = fit->light;
    const double radius = fit->scene->radius, distance = dlength(to_centre);
    pose *camera = &plan->camera;
    *camera = (pose){.eye = light->position,
                     .axes = looking_along(distance > 0 ? to_centre : (dvec3){0, 0, -1}),
                     .far = distance + 2 * radius,
                     .keeps_far = true};
    const double ball = distance > radius ? tan(asin(radius / distance)) : HUGE_VAL;
    const double cone =
        light->kind == PHONG_SPOT && light->outer < 90 ? tan(radians(light->outer)) : HUGE_VAL;
    map_window window = window_on_scene(fit, camera, ball);
    const double finest = 2 * radius / fmax(distance, radius) / fit->side;
    if (fmin(cone, widest(&window)) > MAX_TANGENT) {
        camera->axes = affine_scaling(1, (dvec3){0});
        window = square_window(fit, 1, 2 / ceil(CUBE_SHARE * fit->side));
        ph_open_window(plan, &window);
        plan->faces = CUBE_FACES;
        return;
    }
    if (cone < widest(&window)) {
        camera->axes = looking_along(light->direction);
        window = square_window(fit, cone, 0);
    }
    window.texel = fmax(2 * widest(&window) / fit->side, finest / 2);
    ph_open_window(plan, &window);
}

static void fit_map(const fitting *fit, map_plan *plan) {
    const dvec3 to_centre = dsub(fit->scene->centre, fit->light->position);
    if (fit->light->kind == PHONG_DIRECTIONAL)
        fit_parallel(fit, fit->light->direction, plan);
    else if (dlength(to_centre) > DISTANT_RADII * fit->scene->radius)
        fit_parallel(fit, to_centre, plan);
    else
        fit_from_point(fit, to_centre, plan);
}

/* How many times finer a map should be, because the picture shows only a part of the scene. */
static double close_up_factor(const frame *color) {
    const pose *camera = &color->camera;
    const double distance = camera->ortho ? 1 : dlength(dsub(camera->eye, color->scene->centre));
    const double shown = fmax(camera->spans[0], camera->spans[1]) * distance / color->scene->radius;
    if (shown < 0.35)
        return 4;
    return shown < 0.7 ? 2 : 1;
}

/* A rig stands outside the model, so from within, its shadows would leave nothing lit. The soft
 * rig's lights are wide, and only its first is strong enough to show one. */
static shadow_kind kind_of_shadow(const frame *color, size_t light) {
    const dvec3 eye = color->camera.eye;
    if (light >= color->rig_light_count)
        return SHADOW_SHARP;
    if (dbox_holds(color->scene->bounds, (dbox){eye, eye}))
        return SHADOW_OF_OCCLUSION;
    if (color->rig != PHONG_RIG_SOFT)
        return SHADOW_SHARP;
    return light == 0 ? SHADOW_SOFT : SHADOW_OF_OCCLUSION;
}

void ph_plan_shadows(effect_plans *planned, frame *color) {
    const size_t count = color->view.lighting.light_count;
    double faces = 0;
    for (size_t i = 0; i < count; i++)
        faces +=
            color->sources[i].kind == PHONG_DIRECTIONAL ? 1 : CUBE_FACES * CUBE_SHARE * CUBE_SHARE;
    const double picture = sqrt((double)color->view.width * color->view.height),
                 most = fmin(sqrt(MAX_TEXELS / faces), MAX_SIDE);
    for (size_t i = 0; i < count; i++) {
        shadow_constants *shadow = &planned->shadows[i];
        map_plan *plan = &planned->maps[FIRST_SHADOW_MAP + i];
        *shadow = (shadow_constants){kind_of_shadow(color, i)};
        if (shadow->kind == SHADOW_OF_OCCLUSION)
            continue;
        const bool soft = shadow->kind == SHADOW_SOFT;
        const double side = picture * close_up_factor(color) * (soft ? SOFT_SHARE : 1);
        fit_map(&(fitting){color->scene, &color->sources[i], fmax(fmin(side, most), MIN_SIDE),
                           soft ? SOFT_FILTER : FILTER_BLOCK},
                plan);
        shadow->map = ph_map_constants(color, plan);
    }
    color->view.effects.shadows = planned->shadows;
}
