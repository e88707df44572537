/* The views that a job's options ask for, made as they are needed. */
#ifndef PHONG_JOB_VIEWS_H
#define PHONG_JOB_VIEWS_H

#include "job/options.h"

static inline size_t count_views(const job_options *options) {
    return ph_count_cameras(options) * (size_t)options->turns;
}

/* Fits ph_count_cameras cameras, which the caller frees, also after a failure. */
phong_status ph_fit_cameras(const job_options *options, const phong_scene *scene,
                            phong_camera **fitted, phong_error *error);

/* The camera of the view with that number. */
phong_camera ph_view_camera(const job_options *options, const phong_scene *scene,
                            const phong_camera *fitted, size_t index);

/* It points into the options, and at the camera. */
phong_view ph_make_view(const job_options *options, const phong_camera *camera);

#endif
