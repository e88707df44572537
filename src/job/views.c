#include "job/views.h"

#include "base/vector.h"

#include <string.h>

/* ---- Random numbers that are the same everywhere ---- */

/* A step of SplitMix64: Steele, Lea and Flood, "Fast splittable pseudorandom number generators". */
static uint64_t mix(uint64_t state, uint64_t value) {
    uint64_t bits = (state ^ value) + 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static uint64_t seed_for(uint64_t seed, const char *path) {
    uint64_t state = mix(seed, 0);
    for (; *path; path++)
        state = mix(state, (unsigned char)*path);
    return state;
}

/* From 0 up to 1. Each view has its own, however many views there are. */
static double random_share(const view_plan *plan, size_t view, unsigned which) {
    return (double)(mix(mix(plan->seed, view), which) >> 11) * 0x1p-53;
}

/* ---- Fitting ---- */

static double aspect_of(const job_options *options) {
    return (double)options->view.width / options->view.height;
}

/* A single value serves every camera. */
static double value_for(const number_list *list, size_t camera, double otherwise) {
    return list->count ? list->items[MIN(camera, list->count - 1)] : otherwise;
}

/* A normalised model lies in the unit cube, so the ball round that frames any of them. */
static phong_framing base_framing(const job_options *options) {
    phong_framing framing = options->framing;
    if (options->normalize) {
        framing.has_target = true;
        framing.radius = sqrt(3) / 2 + dlength(framing.camera.target);
    }
    return framing;
}

static phong_status fit_orbits(view_plan *plan, phong_error *error) {
    const job_options *options = plan->options;
    const size_t count = ph_count_cameras(options);
    plan->fitted = ph_alloc(count, sizeof *plan->fitted);
    if (!plan->fitted)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        phong_framing framing = base_framing(options);
        framing.azimuth = value_for(&options->azimuths, i, framing.azimuth);
        framing.elevation = value_for(&options->elevations, i, framing.elevation);
        framing.distance = value_for(&options->distances, i, framing.distance);
        TRY(phong_frame_scene(plan->scene, &framing, aspect_of(options), plan->fitted + i, error));
    }
    return PHONG_OK;
}

static phong_status fit_every_side(view_plan *plan, phong_error *error) {
    phong_framing framing = base_framing(plan->options);
    framing.turntable = false;
    framing.every_side = true;
    framing.distance = value_for(&plan->options->distances, 0, 0);
    phong_camera camera;
    TRY(phong_frame_scene(plan->scene, &framing, aspect_of(plan->options), &camera, error));
    plan->shared = (phong_framing){
        .camera = camera, .has_target = true, .distance = dlength(dsub(camera.eye, camera.target))};
    plan->shared.camera.up = framing.camera.up;
    return PHONG_OK;
}

phong_status ph_fit_views(const job_options *options, const phong_scene *scene,
                          const char *relative_path, view_plan *plan, phong_error *error) {
    *plan = (view_plan){options, scene, .seed = seed_for(options->seed, relative_path)};
    if (options->cameras.count > 0)
        return PHONG_OK;
    return options->layout == LAYOUT_ORBIT ? fit_orbits(plan, error) : fit_every_side(plan, error);
}

phong_status ph_plan_views(const job_options *options, phong_scene *scene,
                           const char *relative_path, view_plan *plan, phong_error *error) {
    double normalization[16] = {0};
    *plan = (view_plan){0};
    if (options->normalize)
        TRY(phong_scene_normalize(scene, normalization, error));
    TRY(ph_fit_views(options, scene, relative_path, plan, error));
    memcpy(plan->normalization, normalization, sizeof normalization);
    return PHONG_OK;
}

/* ---- Views ---- */

static double between(double low, double high, double share) { return low + (high - low) * share; }

/* A single value is a range with nothing else in it. */
static double within(const number_list *range, double low, double high, double share) {
    return between(value_for(range, 0, low), value_for(range, 1, high), share);
}

/* Even shares give elevations that cover the sphere evenly. */
static double elevation_at(const number_list *range, double share) {
    const double low = value_for(range, 0, -90), high = value_for(range, 1, 90);
    const double height = between(sin(radians(low)), sin(radians(high)), share);
    return fmin(fmax(asin(height) / radians(1), low), high);
}

/* A Fibonacci lattice, from the top down. A single azimuth is where it starts. */
static void place_on_sphere(const job_options *options, size_t index, phong_framing *framing) {
    const double turn = fmod((double)index * (3 - sqrt(5)) / 2, 1);
    const number_list *azimuths = &options->azimuths;
    framing->azimuth = azimuths->is_range
                           ? within(azimuths, 0, 0, turn)
                           : value_for(azimuths, 0, options->framing.azimuth) + 360 * turn;
    framing->elevation =
        elevation_at(&options->elevations, 1 - ((double)index + 0.5) / options->turns);
}

static void place_at_random(const view_plan *plan, size_t index, phong_framing *framing) {
    const job_options *options = plan->options;
    framing->azimuth = within(&options->azimuths, 0, 360, random_share(plan, index, 0));
    framing->elevation = elevation_at(&options->elevations, random_share(plan, index, 1));
    framing->distance = within(&options->distances, framing->distance, framing->distance,
                               random_share(plan, index, 2));
}

phong_status ph_view_camera(const view_plan *plan, size_t index, phong_camera *camera,
                            phong_error *error) {
    const job_options *options = plan->options;
    if (options->cameras.count > 0) {
        *camera = options->cameras.items[index];
        camera->near = options->framing.camera.near;
        camera->far = options->framing.camera.far;
        return PHONG_OK;
    }
    if (options->layout == LAYOUT_ORBIT) {
        const size_t turns = (size_t)options->turns;
        *camera = phong_turn_camera(plan->scene, plan->fitted[index / turns],
                                    360.0 * (double)(index % turns) / (double)turns);
        return PHONG_OK;
    }
    phong_framing framing = plan->shared;
    if (options->layout == LAYOUT_SPHERE)
        place_on_sphere(options, index, &framing);
    else
        place_at_random(plan, index, &framing);
    return phong_frame_scene(plan->scene, &framing, aspect_of(options), camera, error);
}

void ph_view_size(const job_options *options, size_t index, int *width, int *height) {
    const camera_list *cameras = &options->cameras;
    *width = cameras->count ? cameras->items[index].intrinsics.width : options->view.width;
    *height = cameras->count ? cameras->items[index].intrinsics.height : options->view.height;
}

static const phong_color *color_or_null(const optional_color *optional) {
    return optional->is_set ? &optional->color : NULL;
}

phong_view ph_make_view(const job_options *options, const phong_camera *camera) {
    phong_view view = options->view;
    view.camera = camera;
    view.background = color_or_null(&options->background);
    view.ambient = color_or_null(&options->ambient);
    view.color = color_or_null(&options->color);
    view.edge_color = color_or_null(&options->edge_color);
    view.lights = options->lights.items;
    view.light_count = options->lights.count;
    return view;
}
