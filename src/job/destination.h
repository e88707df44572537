/* Where a job's pictures go: all into one file or stream, or each into a numbered file. */
#ifndef PHONG_JOB_DESTINATION_H
#define PHONG_JOB_DESTINATION_H

#include "image/output.h"
#include "job/options.h"

/* Starts as all zero. */
typedef struct destination {
    char pattern[PATH_MAX]; /* the path before any number is added */
    char path[PATH_MAX];    /* of the output that is open */
    const char *extension;
    name_list *written; /* may be NULL */
    size_t files, finished;
    output_file output;
} destination;

/* Before loading: opens the first file if its name is known, so that a bad path fails early. */
phong_status ph_destination_open(destination *self, const job_options *options, size_t pictures,
                                 phong_error *error);

/* After loading: makes sure that no file is an input, and chooses the default name so. */
phong_status ph_destination_settle(destination *self, const job_options *options,
                                   const phong_scene *scene, phong_error *error);

/* Writes the next picture; or several, if they share one file. */
phong_status ph_destination_write(destination *self, const void *bytes, size_t count,
                                  phong_error *error);

/* Completes the last file. Without this call, ph_output_discard drops it. */
phong_status ph_destination_finish(destination *self, phong_error *error);

#endif
