/* Threads that share out numbered tasks. They start when first needed, sleep when idle, and start
 * again in the child of a fork(). */
#ifndef PHONG_BASE_POOL_H
#define PHONG_BASE_POOL_H

#include <stddef.h>

enum { MAX_THREADS = 1024 };

/* Wherever a pool is NULL, the caller does the work alone. */
typedef struct pool pool;

/* threads counts the caller; 0 means all usable cores. NULL when memory runs out. */
pool *ph_pool_create(int threads);
void ph_pool_destroy(pool *workers);
int ph_pool_threads(const pool *workers);

/* thread is below ph_pool_threads, and no two running tasks have the same. */
typedef void pool_task(void *context, size_t index, int thread);

/* Runs tasks 0 to count - 1, started in that order, and waits. A task may use its own pool only if
 * count is 1. */
void ph_pool_run(pool *workers, size_t count, pool_task *task, void *context);

typedef void pool_range_task(void *context, size_t begin, size_t end);

/* Covers 0 to count in ranges that begin at the multiples of grain. */
void ph_pool_run_ranges(pool *workers, size_t count, size_t grain, pool_range_task *task,
                        void *context);

#endif
