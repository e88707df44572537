/* The views that a job's options ask for, made as they are needed. */
#ifndef PHONG_JOB_VIEWS_H
#define PHONG_JOB_VIEWS_H

#include "job/options.h"

static inline size_t count_views(const job_options *options) {
    return ph_count_cameras(options) * (size_t)options->turns;
}

typedef struct view_plan {
    const job_options *options;
    const phong_scene *scene;
    phong_camera *fitted;     /* of an orbit, the first of each turn; for free() */
    phong_framing shared;     /* of the other layouts, with all but the angles settled */
    uint64_t seed;            /* the options', mixed with the model's relative path */
    double normalization[16]; /* row-major, from the file's coordinates, if the options normalise */
} view_plan;

/* Normalises the scene if the options ask, and fits cameras to it. The caller frees plan->fitted,
 * also after a failure. */
phong_status ph_plan_views(const job_options *options, phong_scene *scene,
                           const char *relative_path, view_plan *plan, phong_error *error);

/* The same, but the scene is left alone: it is normalised already, if the options ask. */
phong_status ph_fit_views(const job_options *options, const phong_scene *scene,
                          const char *relative_path, view_plan *plan, phong_error *error);

/* Of the view with that number. */
phong_status ph_view_camera(const view_plan *plan, size_t index, phong_camera *camera,
                            phong_error *error);
void ph_view_size(const job_options *options, size_t index, int *width, int *height);

/* It points into the options, and at the camera. */
phong_view ph_make_view(const job_options *options, const phong_camera *camera);

#endif
