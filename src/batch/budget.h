/* What a batch may use, and guesses at what a model needs. Memory is in bytes. */
#ifndef PHONG_BATCH_BUDGET_H
#define PHONG_BATCH_BUDGET_H

#include "batch/plan.h"

/* Three quarters of what the machine has, or of what this process's control groups allow. */
double ph_default_memory(void);

/* What a process has in memory that no file backs; 0 if that is unknown. */
double ph_memory_in_use(pid_t process);

double ph_guess_memory(const batch_plan *plan, const batch_task *task);
/* In no unit: it only compares tasks. */
double ph_guess_work(const batch_plan *plan, const batch_task *task);

#endif
