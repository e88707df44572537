#include "formats/gltf/tasks.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct task_run {
    failing_task *task;
    void *context;
    pthread_mutex_t lock;
    atomic_size_t first_failed;
    phong_status status;
    phong_error *error;
} task_run;

static void run_task(void *context, size_t index, int thread) {
    task_run *run = context;
    (void)thread;
    if (index > run->first_failed)
        return;
    phong_error error = {0};
    const phong_status status = run->task(run->context, index, &error);
    if (status == PHONG_OK)
        return;
    pthread_mutex_lock(&run->lock);
    if (index < run->first_failed) {
        run->first_failed = index;
        run->status = status;
        *run->error = error;
    }
    pthread_mutex_unlock(&run->lock);
}

phong_status ph_run_tasks(model_load *load, size_t count, failing_task *task, void *context) {
    task_run run = {task, context, PTHREAD_MUTEX_INITIALIZER, SIZE_MAX, PHONG_OK, load->error};
    ph_pool_run(load->workers, count, run_task, &run);
    return run.status;
}
