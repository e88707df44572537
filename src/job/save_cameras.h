/* A job's cameras, as files beside its pictures. */
#ifndef PHONG_JOB_SAVE_CAMERAS_H
#define PHONG_JOB_SAVE_CAMERAS_H

#include "job/destination.h"
#include "job/views.h"

/* In the options' dialect, if they have one. The file that lists every view comes last. */
phong_status ph_save_cameras(const view_plan *plan, destination *to, phong_error *error);

#endif
