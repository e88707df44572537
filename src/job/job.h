/* The commands, over finished options. They write text only to the streams that they are given. */
#ifndef PHONG_JOB_JOB_H
#define PHONG_JOB_JOB_H

#include "job/options.h"

#include <stdio.h>

/* Writes the pictures, with warnings and statistics to messages. When nothing reads a pipe any
 * more, it stops there and succeeds. */
phong_status ph_run_render(const job_options *options, FILE *messages, phong_error *error);

/* The caller checks report for write errors. */
phong_status ph_run_info(const job_options *options, FILE *report, phong_error *error);

#endif
