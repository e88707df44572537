/* Where a lesson puts its lamp and takes its close-up, found from small pictures of the view. */
#ifndef PHONG_JOB_LESSON_AIM_H
#define PHONG_JOB_LESSON_AIM_H

#include "base/error.h"

/* Puts a lamp close to what the view shows, above it and to the left, and aims it at the
 * nearest surface, whose distance it gives. The view has a size and a camera. */
phong_status ph_place_lamp(phong_renderer *renderer, const phong_scene *scene,
                           const phong_view *view, phong_light *lamp, double *nearest,
                           phong_error *error);

/* The view's camera, narrowed to where splitting quads changes the picture most. */
phong_status ph_aim_at_quads(phong_renderer *renderer, const phong_scene *scene,
                             const phong_view *view, phong_camera *close_up, phong_error *error);

#endif
