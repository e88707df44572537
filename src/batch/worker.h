/* A process that runs one task after another with a warm renderer, and dies with its parent. */
#ifndef PHONG_BATCH_WORKER_H
#define PHONG_BATCH_WORKER_H

#include "batch/plan.h"
#include "image/bytes.h"

typedef struct work_order {
    size_t task; /* its place in the plan */
    int threads;
    int slot; /* the number of its scratch folder */
} work_order;

/* All zero while there is no process. */
typedef struct worker {
    pid_t process;
    int socket; /* readable when there is something to receive */
    byte_buffer reply;
} worker;

typedef enum worker_news { WORKER_BUSY, WORKER_REPLIED, WORKER_GONE } worker_news;

/* False, with errno set, if it is too long. */
bool ph_scratch_folder(const batch_plan *plan, int slot, char folder[PATH_MAX]);

/* Whether a worker could make its renderer. Otherwise every one would find it out. */
phong_status ph_worker_check(const job_options *options, phong_error *error);

/* Forks the process if there is none. One that has died shows as gone on receiving. */
phong_status ph_worker_send(worker *self, const batch_plan *plan, work_order order,
                            phong_error *error);

/* Never waits. The caller frees the record. */
worker_news ph_worker_receive(worker *self, model_record *record);

/* Kills the process if there is one. Returns the signal that ended it, or 0. */
int ph_worker_stop(worker *self);

#endif
