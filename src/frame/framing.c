/* Fits cameras to a scene. */
#include "frame/ground.h"
#include "scene/reach.h"

/* The share of the picture's width or height that a fitted scene takes. */
static const double FILL = 0.92;

phong_framing phong_default_framing(void) {
    return (phong_framing){.azimuth = 35, .elevation = 25};
}

typedef struct fitting {
    const phong_scene *scene;
    const phong_framing *request;
    dvec3 target;
    pose aim;
    double radius; /* of a ball round the target that stands for the scene, or 0 */
} fitting;

static double scene_reach(const fitting *fit, dvec3 direction) {
    gauge along = {.origin = fit->target, .direction = direction, .axis = fit->scene->up};
    if (fit->request->turntable) {
        along.direction = dscale(along.axis, ddot(direction, along.axis));
        along.radial = dlength(dsub(direction, along.direction));
    }
    return ph_scene_reach(fit->scene, &along);
}

static double reach_toward(const fitting *fit, dvec3 direction) {
    const phong_scene *scene = fit->scene;
    const double spread = fit->request->ground ? GROUND_SPREAD : 0;
    if (fit->radius > 0)
        return (1 + spread) * fit->radius * dlength(direction);
    const double reach = scene_reach(fit, direction), rise = ddot(direction, scene->up);
    if (!fit->request->ground)
        return reach;
    const dvec3 level = dstep(direction, scene->up, -rise);
    return fmax(reach, scene_reach(fit, level) + spread * scene->radius * dlength(level) -
                           rise * scene_reach(fit, dscale(scene->up, -1)));
}

/* The least half-extent that holds the scene between two opposite sides of the picture, which lean
 * by slope. If it may, it moves the target to make that less. */
static double fit_sides(fitting *fit, int axis, double slope, bool may_move) {
    const dvec3 side = fit->aim.axes.rows[axis], lean = dscale(fit->aim.axes.rows[2], slope);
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

/* Gives the distance, or the height of an orthographic picture. The vertical goes first, because on
 * a turntable it moves the target in depth too. */
static double fit_picture(fitting *fit, bool may_move) {
    const pose *aim = &fit->aim;
    double needed = -HUGE_VAL;
    for (int axis = 1; axis >= 0; axis--) {
        const double room =
            FILL * aim->spans[axis] * fmin(aim->axis_at[axis], 1 - aim->axis_at[axis]);
        needed = fmax(needed, fit_sides(fit, axis, aim->ortho ? 0 : room, may_move) / room);
    }
    return aim->ortho ? needed * aim->spans[1] : needed;
}

/* The camera at distance 1 from the origin. */
static phong_camera orbit_camera(const phong_scene *scene, const phong_framing *request) {
    phong_camera camera = request->camera;
    const affine axes = ph_scene_axes(camera_up(scene, &camera));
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
    TRY(ph_check_camera(&request->camera, error));
    if (!isfinite(request->azimuth) || !(fabs(request->elevation) <= 90))
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "the azimuth must be finite, and the elevation from -90 to 90 degrees");
    if (!is_length(request->distance) || !is_length(request->radius) || !is_length(aspect) ||
        aspect == 0)
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "the distance, the radius and the aspect must be finite and positive");
    return PHONG_OK;
}

static phong_status fit_camera(fitting *fit, phong_camera *camera, phong_error *error) {
    const phong_framing *request = fit->request;
    const bool fits_distance = !request->has_eye && request->distance == 0;
    const bool may_move = fits_distance && !request->has_target;
    const double radius = fit->request->radius > 0 ? fit->radius : fit->scene->radius,
                 *axis_at = fit->aim.axis_at;
    if (fits_distance && fmax(fabs(axis_at[0] - 0.5), fabs(axis_at[1] - 0.5)) >= 0.5)
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "a camera whose principal point is outside the picture cannot be fitted");
    if (camera->ortho && camera->ortho_height == 0) {
        const double height = fit_picture(fit, may_move);
        camera->ortho_height = height > 1e-6 * radius ? height : 2 * radius;
    }
    double distance = request->distance;
    if (fits_distance) {
        const double needed = camera->ortho ? 0 : fit_picture(fit, may_move);
        const double clearance = (camera->ortho ? 2 : 0.1) * radius;
        distance =
            fmax(fmax(needed, reach_toward(fit, fit->aim.axes.rows[2]) + clearance), clearance);
    }
    camera->target = fit->target;
    if (!request->has_eye)
        camera->eye = dstep(fit->target, fit->aim.axes.rows[2], distance);
    return PHONG_OK;
}

phong_status phong_frame_scene(const phong_scene *scene, const phong_framing *framing,
                               double aspect, phong_camera *camera, phong_error *error) {
    if (!scene || !framing || !camera)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "framing needs a scene, a request and a camera");
    TRY(check_framing(framing, aspect, error));
    TRY(ph_scene_complete(scene, NULL, error));
    fitting fit = {scene, framing, framing->has_target ? framing->camera.target : scene->centre,
                   .radius = framing->radius};
    if (framing->every_side && fit.radius == 0)
        fit.radius = ph_scene_reach(scene, &(gauge){.origin = fit.target, .spherical = true});
    phong_camera result = framing->has_eye ? framing->camera : orbit_camera(scene, framing);
    if (framing->has_eye)
        result.target = fit.target;
    TRY(ph_camera_pose(scene, &result, aspect, &fit.aim, error));
    TRY(fit_camera(&fit, &result, error));
    *camera = result;
    return PHONG_OK;
}
