#include "job/views.h"

/* A single value serves every camera. */
static double value_for(const number_list *list, size_t camera, double otherwise) {
    return list->count ? list->items[MIN(camera, list->count - 1)] : otherwise;
}

phong_status ph_fit_cameras(const job_options *options, const phong_scene *scene,
                            phong_camera **fitted, phong_error *error) {
    const size_t count = ph_count_cameras(options);
    const double aspect = (double)options->view.width / options->view.height;
    *fitted = ph_alloc(count, sizeof **fitted);
    if (!*fitted)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        phong_framing framing = options->framing;
        framing.azimuth = value_for(&options->azimuths, i, framing.azimuth);
        framing.elevation = value_for(&options->elevations, i, framing.elevation);
        framing.distance = value_for(&options->distances, i, framing.distance);
        TRY(phong_frame_scene(scene, &framing, aspect, *fitted + i, error));
    }
    return PHONG_OK;
}

phong_camera ph_view_camera(const job_options *options, const phong_scene *scene,
                            const phong_camera *fitted, size_t index) {
    const size_t turns = (size_t)options->turns, turn = index % turns;
    const phong_camera first = fitted[index / turns];
    return turn ? phong_turn_camera(scene, first, 360.0 * (double)turn / (double)turns) : first;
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
    view.lights = options->lights.items;
    view.light_count = options->lights.count;
    return view;
}
