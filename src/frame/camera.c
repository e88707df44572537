#include "frame/camera.h"

#include "scene/reach.h"

static const double DEFAULT_FOV = 30;
/* The share of the picture's width or height that a fitted scene takes. */
static const double FILL = 0.92;

affine ph_scene_axes(dvec3 up) {
    const dvec3 right = dperpendicular(up);
    return (affine){{right, up, dcross(right, up)}};
}

static bool is_length(double value) { return isfinite(value) && value >= 0; }

static phong_status check_camera(const phong_camera *camera, phong_error *error) {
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
    return PHONG_OK;
}

static double half_fov_tangent(const phong_camera *camera) {
    return tan(radians(camera->fov > 0 ? camera->fov : DEFAULT_FOV) / 2);
}

static dvec3 up_of(const phong_scene *scene, const phong_camera *camera) {
    return dzero(camera->up) ? scene->up : dnormalize(camera->up);
}

phong_status ph_camera_pose(const phong_scene *scene, const phong_camera *camera, pose *result,
                            phong_error *error) {
    TRY(check_camera(camera, error));
    const dvec3 offset = dsub(camera->eye, camera->target), up = up_of(scene, camera);
    const double distance = dlength(offset);
    if (!(distance > 0 && isfinite(distance)))
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "the camera's eye and target must differ, by a finite distance");
    const dvec3 back = dnormalize(offset), across = dcross(up, back);
    /* Looking straight up or down, the picture is turned as it would be at azimuth 0. */
    const dvec3 right = dlength(across) > 1e-9 ? dnormalize(across) : dperpendicular(back);
    *result = (pose){.eye = camera->eye,
                     .axes = {{right, dcross(back, right), back}},
                     .ortho = camera->ortho,
                     .half_height = half_fov_tangent(camera),
                     .near = camera->near,
                     .far = camera->far > 0 ? camera->far : HUGE_VAL};
    if (camera->ortho)
        result->half_height =
            camera->ortho_height > 0 ? camera->ortho_height / 2 : result->half_height * distance;
    return PHONG_OK;
}

phong_framing phong_default_framing(void) {
    return (phong_framing){.azimuth = 35, .elevation = 25};
}

/* Rodrigues' rotation. */
static dvec3 turn(dvec3 v, dvec3 axis, double degrees) {
    const dvec3 along = dscale(axis, ddot(v, axis));
    return dstep(dstep(along, dsub(v, along), cos(radians(degrees))), dcross(axis, v),
                 sin(radians(degrees)));
}

phong_camera phong_turn_camera(const phong_scene *scene, phong_camera camera, double degrees) {
    pose start;
    if (degrees == 0 || ph_camera_pose(scene, &camera, &start, NULL) != PHONG_OK)
        return camera;
    camera.eye = dadd(camera.target, turn(dsub(camera.eye, camera.target), scene->up, degrees));
    camera.up = turn(start.axes.rows[1], scene->up, degrees);
    return camera;
}

typedef struct fitting {
    const phong_scene *scene;
    const phong_framing *request;
    dvec3 target;
    affine axes;
} fitting;

static double reach_toward(const fitting *fit, dvec3 direction) {
    gauge along = {.origin = fit->target, .direction = direction, .axis = fit->scene->up};
    if (fit->request->turntable) {
        along.direction = dscale(along.axis, ddot(direction, along.axis));
        along.radial = dlength(dsub(direction, along.direction));
    }
    return ph_scene_reach(fit->scene, &along);
}

/* The least half-extent that holds the scene between two opposite sides of the picture, which lean
 * by slope. If it may, it moves the target to make that less. */
static double fit_sides(fitting *fit, int axis, double slope, bool may_move) {
    const dvec3 side = fit->axes.rows[axis], lean = dscale(fit->axes.rows[2], slope);
    const double high = reach_toward(fit, dadd(lean, side)),
                 low = reach_toward(fit, dsub(lean, side));
    /* A turntable's target stays on its axis. */
    const dvec3 path = fit->request->turntable ? fit->scene->up : side;
    const double gain = ddot(path, side);
    if (!may_move || fabs(gain) < 0.2)
        return fmax(high, low);
    const double step = (high - low) / 2 / gain;
    fit->target = dstep(fit->target, path, step);
    return (high + low) / 2 - step * ddot(path, lean);
}

/* Gives the distance, or half the height of an orthographic picture. The vertical goes first,
 * because on a turntable it moves the target in depth too. */
static double fit_picture(fitting *fit, double aspect, bool may_move) {
    const phong_camera *lens = &fit->request->camera;
    const double half_height = FILL * (lens->ortho ? 1 : half_fov_tangent(lens));
    const double half_width = half_height * aspect, lean = lens->ortho ? 0 : 1;
    const double vertical = fit_sides(fit, 1, lean * half_height, may_move) / half_height;
    return fmax(vertical, fit_sides(fit, 0, lean * half_width, may_move) / half_width);
}

/* The camera at distance 1 from the origin. */
static phong_camera orbit_camera(const phong_scene *scene, const phong_framing *request) {
    phong_camera camera = request->camera;
    const affine axes = ph_scene_axes(up_of(scene, &camera));
    const double azimuth = radians(request->azimuth), elevation = radians(request->elevation);
    const dvec3 level = affine_transposed(&axes, (dvec3){sin(azimuth), 0, cos(azimuth)});
    camera.target = (dvec3){0};
    camera.eye = dstep(dscale(level, cos(elevation)), axes.rows[1], sin(elevation));
    camera.up = fabs(request->elevation) < 89
                    ? axes.rows[1]
                    : dstep(dscale(level, -sin(elevation)), axes.rows[1], cos(elevation));
    return camera;
}

static phong_status check_framing(const phong_framing *request, double aspect, phong_error *error) {
    TRY(check_camera(&request->camera, error));
    if (!isfinite(request->azimuth) || !(fabs(request->elevation) <= 90))
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "the azimuth must be finite, and the elevation from -90 to 90 degrees");
    if (!is_length(request->distance) || !is_length(aspect) || aspect == 0)
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "the distance and the aspect must be finite and positive");
    return PHONG_OK;
}

/* There is no renderer here to lend its threads. */
static phong_status complete_scene(const phong_scene *scene, phong_error *error) {
    const bool wants_threads = scene->state == SCENE_CHANGED && scene->load_threads > 1;
    pool *workers = wants_threads ? ph_pool_create(scene->load_threads) : NULL;
    const phong_status status = ph_scene_complete(scene, workers, error);
    ph_pool_destroy(workers);
    return status;
}

phong_status phong_frame_scene(const phong_scene *scene, const phong_framing *framing,
                               double aspect, phong_camera *camera, phong_error *error) {
    if (!scene || !framing || !camera)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "framing needs a scene, a request and a camera");
    TRY(check_framing(framing, aspect, error));
    TRY(complete_scene(scene, error));
    fitting fit = {scene, framing, framing->has_target ? framing->camera.target : scene->centre};
    phong_camera result = framing->has_eye ? framing->camera : orbit_camera(scene, framing);
    if (framing->has_eye)
        result.target = fit.target;
    pose aim;
    TRY(ph_camera_pose(scene, &result, &aim, error));
    fit.axes = aim.axes;

    const bool fit_distance = !framing->has_eye && framing->distance == 0;
    const bool may_move = fit_distance && !framing->has_target;
    const double radius = scene->radius;
    double distance = framing->distance;
    if (result.ortho && result.ortho_height == 0) {
        const double half_height = fit_picture(&fit, aspect, may_move);
        result.ortho_height = 2 * (half_height > 1e-6 * radius ? half_height : radius);
    }
    if (fit_distance) {
        const double needed = result.ortho ? 0 : fit_picture(&fit, aspect, may_move);
        const double clearance = (result.ortho ? 2 : 0.1) * radius;
        distance = fmax(fmax(needed, reach_toward(&fit, fit.axes.rows[2]) + clearance), clearance);
    }
    result.target = fit.target;
    if (!framing->has_eye)
        result.eye = dstep(fit.target, fit.axes.rows[2], distance);
    *camera = result;
    return PHONG_OK;
}
