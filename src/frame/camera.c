#include "frame/camera.h"

static const double DEFAULT_FOV = 30;

affine ph_scene_axes(dvec3 up) {
    const dvec3 right = dperpendicular(up);
    return (affine){{right, up, dcross(right, up)}};
}

static phong_status check_intrinsics(const phong_camera *camera, phong_error *error) {
    const phong_intrinsics *k = &camera->intrinsics;
    if (k->fx == 0 && k->fy == 0)
        return PHONG_OK;
    if (!is_length(k->fx) || !is_length(k->fy) || k->fx == 0 || k->fy == 0 ||
        !isfinite(k->cx + k->cy))
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "intrinsics must be finite, with positive focal lengths");
    if (k->width <= 0 || k->height <= 0)
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "intrinsics need the size of the picture that they are for");
    return camera->ortho
               ? FAIL(error, PHONG_ERROR_ARGUMENT, "an orthographic camera has no intrinsics")
               : PHONG_OK;
}

phong_status ph_check_camera(const phong_camera *camera, phong_error *error) {
    if (!dfinite(camera->eye) || !dfinite(camera->target) || !dfinite(camera->up))
        return FAIL(error, PHONG_ERROR_ARGUMENT, "the camera's eye, target and up must be finite");
    if (!(camera->fov >= 0 && camera->fov < 180))
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "the field of view must be between 0 and 180 degrees");
    if (!is_length(camera->ortho_height))
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "the orthographic height must be finite and positive");
    if (!is_length(camera->near) || !(camera->far >= 0))
        return FAIL(error, PHONG_ERROR_ARGUMENT, "the near and far distances must be positive");
    if (camera->far > 0 && camera->far <= camera->near)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "the far plane must be beyond the near plane");
    return check_intrinsics(camera, error);
}

static void find_lens(const phong_camera *camera, double distance, double aspect, pose *result) {
    const phong_intrinsics *k = &camera->intrinsics;
    double height = 2 * tan(radians(camera->fov > 0 ? camera->fov : DEFAULT_FOV) / 2);
    if (camera->ortho)
        height = camera->ortho_height > 0 ? camera->ortho_height : height * distance;
    const bool given = k->fx > 0;
    result->spans[0] = given ? k->width / k->fx : height * aspect;
    result->spans[1] = given ? k->height / k->fy : height;
    result->axis_at[0] = given ? (k->cx + 0.5) / k->width : 0.5;
    result->axis_at[1] = given ? (k->cy + 0.5) / k->height : 0.5;
}

phong_status ph_camera_pose(const phong_scene *scene, const phong_camera *camera, double aspect,
                            pose *result, phong_error *error) {
    TRY(ph_check_camera(camera, error));
    const dvec3 offset = dsub(camera->eye, camera->target);
    const double distance = dlength(offset);
    if (!(distance > 0 && isfinite(distance)))
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "the camera's eye and target must differ, by a finite distance");
    const dvec3 back = dnormalize(offset), across = dcross(camera_up(scene, camera), back);
    /* Looking straight up or down, the picture is turned as it would be at azimuth 0. */
    const dvec3 right = dlength(across) > 1e-9 ? dnormalize(across) : dperpendicular(back);
    *result = (pose){.eye = camera->eye,
                     .axes = {{right, dcross(back, right), back}},
                     .ortho = camera->ortho,
                     .near = camera->near,
                     .far = camera->far > 0 ? camera->far : HUGE_VAL};
    find_lens(camera, distance, aspect, result);
    return PHONG_OK;
}

view_space ph_view_space(const phong_scene *scene, const pose *camera) {
    const double unit = power_of_two_near(scene->radius), across = 2 * scene->outer_radius;
    /* An orthographic eye can step up to the scene, which keeps depths small. */
    const double depth = ddot(dsub(camera->eye, scene->centre), camera->axes.rows[2]);
    const double step = camera->ortho ? fmax(depth - across, 0) : 0;
    const double back = camera->keeps_far ? HUGE_VAL : fmax(depth - step, 0) + across;
    return (view_space){dstep(camera->eye, camera->axes.rows[2], -step), unit, step,
                        fmax(camera->near - step, 0) / unit, fmin(camera->far - step, back) / unit};
}

/* Rodrigues' rotation. */
static dvec3 turn(dvec3 v, dvec3 axis, double degrees) {
    const dvec3 along = dscale(axis, ddot(v, axis));
    return dstep(dstep(along, dsub(v, along), cos(radians(degrees))), dcross(axis, v),
                 sin(radians(degrees)));
}

phong_camera phong_turn_camera(const phong_scene *scene, phong_camera camera, double degrees) {
    pose start;
    if (degrees == 0 || ph_camera_pose(scene, &camera, 1, &start, NULL) != PHONG_OK)
        return camera;
    camera.eye = dadd(camera.target, turn(dsub(camera.eye, camera.target), scene->up, degrees));
    camera.up = turn(start.axes.rows[1], scene->up, degrees);
    return camera;
}

phong_camera phong_camera_at(const double to_world[16]) {
    const affine placing = affine_of_matrix(to_world), axes = affine_transpose(&placing);
    /* A near target would lose the direction to rounding, far from the origin. */
    const double reach = power_of_two_near(fmax(dlargest(placing.offset), 1));
    return (phong_camera){placing.offset, dstep(placing.offset, dnormalize(axes.rows[2]), -reach),
                          axes.rows[1]};
}

phong_status phong_calibrate(const phong_scene *scene, const phong_camera *camera, int width,
                             int height, phong_calibration *result, phong_error *error) {
    if (!scene || !camera || !result || width <= 0 || height <= 0)
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "calibrating needs a scene, a camera, a size and a result");
    pose found;
    TRY(ph_camera_pose(scene, camera, (double)width / height, &found, error));
    const affine to_world = pose_to_world(&found);
    affine_store_matrix(&to_world, result->to_world);
    result->intrinsics = (phong_intrinsics){width / found.spans[0],
                                            height / found.spans[1],
                                            width * found.axis_at[0] - 0.5,
                                            height * found.axis_at[1] - 0.5,
                                            width,
                                            height};
    return PHONG_OK;
}
