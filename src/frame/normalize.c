/* Brings a scene to a standard place, size and up axis. */
#include "frame/camera.h"
#include "scene/reach.h"

/* By a rotation, a shift and one scale. */
static void move_scene(phong_scene *scene, const affine *move, double scale) {
    for (size_t i = 0; i < scene->instance_count; i++)
        scene->instances[i].to_world = affine_compose(move, &scene->instances[i].to_world);
    for (size_t i = 0; i < scene->light_count; i++) {
        phong_light *light = &scene->lights[i];
        light->position = affine_point(move, light->position);
        light->direction = affine_vector(move, light->direction);
        light->attenuation[1] /= scale;
        light->attenuation[2] /= scale * scale;
    }
    ph_scene_forget_homes(scene);
    mark_changed(scene);
}

phong_status phong_scene_normalize(phong_scene *scene, double transform[16], phong_error *error) {
    if (!scene)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "no scene was given");
    TRY(ph_scene_complete(scene, NULL, error));
    const affine axes = ph_scene_axes(scene->up);
    const affine upright = {{axes.rows[0], dscale(axes.rows[2], -1), axes.rows[1]}};
    const dbox box = ph_scene_box(scene, &upright);
    const double side = 2 * dlargest(dbox_half(box)), scale = side > 0 ? 1 / side : 1;
    const affine fit = affine_scaling(scale, dscale(dbox_centre(box), -scale)),
                 move = affine_compose(&fit, &upright);
    move_scene(scene, &move, scale);
    scene->bounds = (dbox){dscale(dbox_half(box), -scale), dscale(dbox_half(box), scale)};
    scene->up = (dvec3){0, 0, 1};
    scene->up_is_chosen = true;
    if (transform)
        affine_store_matrix(&move, transform);
    return PHONG_OK;
}
