/* Parallel tasks that can fail. */
#ifndef PHONG_FORMATS_GLTF_TASKS_H
#define PHONG_FORMATS_GLTF_TASKS_H

#include "formats/load.h"

typedef phong_status failing_task(void *context, size_t index, phong_error *error);

/* Runs tasks 0 to count - 1 on the load's threads. The first by number that fails gives the status
 * and the load's error, and later ones may be left out. */
phong_status ph_run_tasks(model_load *load, size_t count, failing_task *task, void *context);

#endif
