#include "frame/effects.h"

#include "base/memory.h"
#include "frame/ground.h"
#include "frame/passes.h"

#include <string.h>

static int round_up(double length, int multiple) {
    return ((int)ceil(length) + multiple - 1) / multiple * multiple;
}

void ph_open_window(map_plan *plan, const map_window *window) {
    const double texel = window->texel;
    const int sides = 2 * window->border;
    plan->faces = 1;
    plan->width = round_up((window->right - window->left) / texel, window->multiple) + sides;
    plan->height = round_up((window->top - window->bottom) / texel, window->multiple) + sides;
    plan->camera.spans[0] = plan->width * texel;
    plan->camera.spans[1] = plan->height * texel;
    plan->camera.axis_at[0] = (window->border - window->left / texel) / plan->width;
    plan->camera.axis_at[1] = (window->border + window->top / texel) / plan->height;
}

depth_map ph_map_constants(const frame *color, const map_plan *plan) {
    const pose *camera = &plan->camera;
    const view_space own = ph_view_space(color->scene, camera),
                     seen = ph_view_space(color->scene, &color->camera);
    affine to_world = affine_transpose(&color->camera.axes);
    to_world.offset = dscale(dsub(seen.eye, own.eye), 1 / own.unit);
    const affine to_map = affine_compose(&camera->axes, &to_world);
    depth_map map = {.width = plan->width,
                     .height = plan->height,
                     .texel =
                         (float)(camera->spans[0] / plan->width / (camera->ortho ? own.unit : 1)),
                     .far = (float)own.far,
                     .centre = {(float)(camera->axis_at[0] * plan->width - 0.5),
                                (float)(camera->axis_at[1] * plan->height - 0.5)},
                     .ortho = camera->ortho,
                     .cube = plan->faces == CUBE_FACES};
    ph_store_affine(map.from_view, &to_map, 1);
    return map;
}

#define XYZ(v) (v).x, (v).y, (v).z

static void identify(map_plan *plan, const phong_scene *scene, const phong_view *view) {
    const pose *camera = &plan->camera;
    const double opacity =
        view->material_fields & PHONG_SET_OPACITY ? 1 - view->material.transparency : -1;
    /* clang-format off */
    const double identity[MAP_IDENTITY] = {
        (double)scene->revision, view->cull, view->gamma, opacity, view->quads, view->shading,
        plan->width, plan->height, plan->faces, camera->ortho, camera->near, camera->far,
        XYZ(camera->eye), XYZ(camera->axes.rows[0]), XYZ(camera->axes.rows[2]),
        camera->spans[0], camera->spans[1], camera->axis_at[0], camera->axis_at[1], scene->radius};
    /* clang-format on */
    memcpy(plan->identity, identity, sizeof identity);
}

bool ph_same_map(const map_plan *a, const map_plan *b) {
    bool same = true;
    for (int i = 0; i < MAP_IDENTITY; i++)
        same &= a->identity[i] == b->identity[i];
    return same;
}

void ph_use_map(const effect_plans *planned, frame *color, size_t index, const float *texels) {
    if (index == OCCLUSION_MAP)
        color->view.effects.occlusion.keys = texels;
    else if (index == GROUND_MAP)
        color->view.effects.ground.darkness = texels;
    else
        planned->shadows[index - FIRST_SHADOW_MAP].map.keys = texels;
}

bool ph_effects_plan(effect_plans *planned, frame *color, const phong_view *view) {
    const size_t lights = view->shadows ? color->view.lighting.light_count : 0;
    planned->map_count = 0;
    if (!(lights > 0 || view->occlusion || view->ground) || color->scene->cluster_count == 0)
        return true;
    if (!RESERVE(planned->maps, planned->map_capacity, FIRST_SHADOW_MAP + lights) ||
        !RESERVE(planned->shadows, planned->shadow_capacity, lights) ||
        !RESERVE(planned->search, planned->search_capacity, (size_t)view->occlusion))
        return false;
    planned->map_count = FIRST_SHADOW_MAP + lights;
    memset(planned->maps, 0, planned->map_count * sizeof *planned->maps);
    if (lights > 0)
        ph_plan_shadows(planned, color);
    if (view->occlusion)
        ph_plan_occlusion(planned, color);
    if (view->ground)
        ph_plan_ground(planned, color);
    for (size_t i = 0; i < planned->map_count; i++)
        identify(&planned->maps[i], color->scene, view);
    return true;
}

/* As choose_face has them. */
static affine cube_axes(int face) {
    const affine world = affine_scaling(1, (dvec3){0});
    const int axis = face / 2;
    const double sign = face % 2 ? 1 : -1;
    return (affine){{world.rows[(axis + 1) % 3], dscale(world.rows[(axis + 2) % 3], sign),
                     dscale(world.rows[axis], sign)}};
}

bool ph_effects_frame(effect_plans *planned, const frame *color, const map_plan *plan, int face,
                      pool *workers) {
    const phong_scene *scene = color->scene;
    frame *drawing = &planned->drawing;
    if (face == 0 && !ph_copy_solid_materials(drawing, color))
        return false;
    for (size_t i = 0; face == 0 && plan->two_sided && i < scene->material_count; i++)
        drawing->materials[i].culled = false;
    drawing->scene = scene;
    drawing->camera = plan->camera;
    if (plan->faces == CUBE_FACES)
        drawing->camera.axes = cube_axes(face);
    /* Points and lines get no size, and so hide nothing. */
    drawing->view = (view_constants){.width = plan->width,
                                     .height = plan->height,
                                     .shading = color->view.shading,
                                     .quads = color->view.quads,
                                     .gamma = color->view.gamma};
    ph_place_samples(&drawing->view, 1);
    return ph_frame_project(drawing, workers);
}

void ph_effects_free(effect_plans *planned) {
    free(planned->maps);
    free(planned->shadows);
    free(planned->search);
    ph_frame_free(&planned->drawing);
}
