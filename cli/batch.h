#ifndef PHONG_CLI_BATCH_H
#define PHONG_CLI_BATCH_H

#include "job/options.h"

/* Fails if any model did. After SIGINT or SIGTERM it tidies up, and then dies of the signal. */
phong_status ph_run_batch(const job_options *options, phong_error *error);

#endif
