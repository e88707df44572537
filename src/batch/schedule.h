/* Runs a plan's tasks in worker processes on this machine. */
#ifndef PHONG_BATCH_SCHEDULE_H
#define PHONG_BATCH_SCHEDULE_H

#include "batch/plan.h"

typedef struct batch_progress {
    size_t tasks, finished;
    size_t drawn, up_to_date, failed; /* the last two include models that needed no task */
    double seconds;
    double fraction; /* of the work, by a guess from the sizes of the files */
} batch_progress;

typedef struct batch_watcher {
    /* Called with each settled record, and with NULL several times a second. */
    void (*report)(void *context, const batch_progress *progress, const model_record *record);
    void *context;
    int stop; /* a descriptor that becomes readable when the batch is to stop, or -1 */
} batch_watcher;

/* Succeeds whatever became of the models, and also when it is stopped: progress tells. It forks, so
 * the calling thread should be the process's only one. */
phong_status ph_run_plan(batch_plan *plan, const batch_watcher *watcher, batch_progress *progress,
                         phong_error *error);

#endif
