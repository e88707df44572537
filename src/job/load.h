/* A job's models as one scene. */
#ifndef PHONG_JOB_LOAD_H
#define PHONG_JOB_LOAD_H

#include "job/job.h"

/* Warnings go to messages and to the record, either of which may be NULL; with options->strict the
 * first is an error. The caller destroys the scene, also after a failure. */
phong_status ph_load_models(const job_options *options, FILE *messages, job_record *record,
                            phong_scene **scene, phong_error *error);

/* One more warning, in the same way. */
phong_status ph_warn(const job_options *options, FILE *messages, job_record *record,
                     const char *warning, phong_error *error);

#endif
