/* All the views of a job as one picture: an animation, or a sheet. */
#ifndef PHONG_JOB_MONTAGE_H
#define PHONG_JOB_MONTAGE_H

#include "image/animation.h"
#include "image/grid.h"
#include "job/group.h"

/* Starts as all zero. */
typedef struct montage {
    animation movie;
    image_grid grid;
    phong_image sheet;
    phong_image *frames; /* room for a group's */
} montage;

/* It may draw some views ahead, in the group's memory. The caller frees the montage, also after a
 * failure. */
phong_status ph_montage_start(montage *self, view_group *group, const view_plan *plan,
                              phong_renderer *renderer, phong_error *error);

/* Takes the views that the group has drawn. With the last, the destination has the whole file. */
phong_status ph_montage_add(montage *self, const view_group *group, pool *workers,
                            phong_error *error);

void ph_montage_free(montage *self);

/* Settles whether the views become one picture, and refuses options that cannot go with that. */
phong_status ph_finish_montage_options(job_options *options, phong_error *error);

#endif
