/* What each dialect of camera files is called, and what it can express. */
#ifndef PHONG_JOB_DIALECTS_H
#define PHONG_JOB_DIALECTS_H

#include "job/options.h"

#define ZERO123_FOV 49.13  /* a 35 mm lens on a 32 mm sensor */
#define POSE_ENDING ".npy" /* of Zero123's file for each view */

typedef enum view_split { EVERY_VIEW, TRAINING_VIEWS, HELD_OUT_VIEWS } view_split;

typedef struct camera_file {
    const char *name;
    view_split split;
} camera_file;

/* The JSON files, in the order of writing. Ends with a NULL name. */
const camera_file *ph_camera_files(job_dialect dialect);

bool ph_split_includes(view_split split, size_t view, size_t count);

/* Whether all views have the same intrinsics and size. */
bool ph_has_one_lens(const job_options *options);

/* Refuses cameras and pictures that the dialect's own program would misread. */
phong_status ph_check_dialect(const job_options *options, phong_error *error);

#endif
