/* Where a job's files go: each under a name of its own, or all into one file or stream. */
#ifndef PHONG_JOB_DESTINATION_H
#define PHONG_JOB_DESTINATION_H

#include "image/output.h"
#include "job/passes.h"

/* Starts as zero but for the first two. */
typedef struct destination {
    const job_options *options;
    name_list *written;     /* gets the paths of complete files; may be NULL */
    char pattern[PATH_MAX]; /* a path before any number is added, or a folder with its "/" */
    bool is_shared;         /* every view goes into output, in order */
    output_file output;
} destination;

/* Before loading: tries the first file if its name is known, so that a bad path fails early. */
phong_status ph_destination_open(destination *self, phong_error *error);

/* After loading: makes sure that no file is an input, and chooses the default name so. */
phong_status ph_destination_settle(destination *self, const phong_scene *scene, phong_error *error);

/* Fails if the path of some other file is that of an input. */
phong_status ph_destination_spare(const destination *self, const phong_scene *scene,
                                  const char *path, phong_error *error);

/* The path of a view's file. An ending of NULL gives that of the colour picture. */
phong_status ph_name_view_file(const destination *self, size_t view, const char *ending,
                               char path[PATH_MAX], phong_error *error);
/* The path of a file beside the pictures. */
phong_status ph_name_other_file(const destination *self, const char *name, char path[PATH_MAX],
                                phong_error *error);

/* Whole or not at all. Any number of threads may write files at once. */
phong_status ph_write_file(const char *path, const file_parts *file, phong_error *error);
/* Lists a file as written. */
phong_status ph_destination_note(destination *self, const char *path, phong_error *error);

/* To the shared output. */
phong_status ph_destination_append(destination *self, const file_parts *file, phong_error *error);
/* Completes the shared output, if there is one. Without this call, ph_output_discard drops it. */
phong_status ph_destination_finish(destination *self, phong_error *error);

#endif
