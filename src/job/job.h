/* The commands, over finished options. They write text only to the streams that they are given. */
#ifndef PHONG_JOB_JOB_H
#define PHONG_JOB_JOB_H

#include "job/options.h"
#include "job/stages.h"

#include <stdio.h>

/* Writes the pictures, with warnings and statistics to messages. When nothing reads a pipe any
 * more, it stops there and succeeds. */
phong_status ph_run_render(const job_options *options, FILE *messages, phong_error *error);

typedef struct model_task {
    const char *path;
    const char *relative_path; /* with the seed, it chooses random cameras */
    const char *output;        /* if ph_writes_folder, a folder with its last "/"; else a file */
} model_task;

/* Starts as all zero. */
typedef struct job_record {
    name_list warnings;
    name_list inputs;  /* the model, every file that it names, and the camera file */
    name_list outputs; /* the files that were completed */
    stage_times times; /* if the options ask for statistics */
} job_record;

void ph_job_record_free(job_record *record);

/* Draws one model, in place of the options' models and output, and prints nothing. It makes the
 * task's folder, but not the folders above. After a failure, the record has what is known. */
phong_status ph_render_model(const job_options *options, phong_renderer *renderer,
                             const model_task *task, job_record *record, phong_error *error);

/* Prints a pixel's working to report, or else writes a lesson's sheet or panels. */
phong_status ph_run_explain(const job_options *options, FILE *report, FILE *messages,
                            phong_error *error);

/* The caller checks report for write errors. */
phong_status ph_run_info(const job_options *options, FILE *report, phong_error *error);

#endif
