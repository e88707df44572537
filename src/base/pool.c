#include "base/pool.h"

#include "base/clock.h"
#include "base/cores.h"
#include "base/memory.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

/* Waking a thread takes as long as a small frame, so a waiting one polls this long first. */
static const double POLL_SECONDS = 200e-6;

typedef struct helper {
    pool *owner;
    pthread_t thread;
} helper;

struct pool {
    int threads, started; /* started counts helpers, which are threads 1 and up */
    pid_t process;        /* in which they were started */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    atomic_int sleepers;
    atomic_bool stopping;

    /* The run in progress. Helpers read it only while they are counted as busy and it is open. */
    pool_task *task;
    void *context;
    size_t count;
    atomic_size_t next;
    atomic_bool open;
    atomic_int busy;

    helper helpers[];
};

static bool has_work(pool *workers) { return workers->open || workers->stopping; }
static bool is_quiet(pool *workers) { return workers->busy == 0; }

static void wait_until(pool *workers, bool (*condition)(pool *)) {
    if (condition(workers))
        return;
    for (const double end = seconds_now() + POLL_SECONDS; seconds_now() < end; sched_yield())
        if (condition(workers))
            return;
    pthread_mutex_lock(&workers->lock);
    workers->sleepers++;
    while (!condition(workers))
        pthread_cond_wait(&workers->changed, &workers->lock);
    workers->sleepers--;
    pthread_mutex_unlock(&workers->lock);
}

static void wake_sleepers(pool *workers) {
    if (workers->sleepers == 0)
        return;
    pthread_mutex_lock(&workers->lock);
    pthread_cond_broadcast(&workers->changed);
    pthread_mutex_unlock(&workers->lock);
}

static void take_tasks(pool *workers, int thread) {
    for (size_t index = workers->next++; index < workers->count; index = workers->next++)
        workers->task(workers->context, index, thread);
    workers->open = false;
}

static void *help(void *argument) {
    const helper *self = argument;
    pool *workers = self->owner;
    for (wait_until(workers, has_work); !workers->stopping; wait_until(workers, has_work)) {
        workers->busy++;
        if (workers->open)
            take_tasks(workers, (int)(self - workers->helpers) + 1);
        if (--workers->busy == 0)
            wake_sleepers(workers);
    }
    return NULL;
}

/* A fork() copies the pool, but not its threads. */
static void forget_helpers(pool *workers) {
    workers->process = getpid();
    workers->started = 0;
    workers->sleepers = workers->busy = 0;
    pthread_mutex_init(&workers->lock, NULL);
    pthread_cond_init(&workers->changed, NULL);
}

/* A system that has been idle may start a thread on its parent's core, and leave both there for
 * longer than a whole command takes. */
static void move_to_another_core(pthread_t thread) {
    cpu_set_t usable;
    if (sched_getaffinity(0, sizeof usable, &usable) != 0)
        return;
    cpu_set_t others = usable;
    CPU_CLR((size_t)sched_getcpu(), &others);
    if (pthread_setaffinity_np(thread, sizeof others, &others) == 0)
        (void)pthread_setaffinity_np(thread, sizeof usable, &usable);
}

/* If the system refuses a thread, the others do its share. */
static void start_helpers(pool *workers, int wanted) {
    if (workers->process != getpid())
        forget_helpers(workers);
    if (workers->started >= wanted)
        return;
    sigset_t all, previous; /* signals belong to the caller's threads */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    for (; workers->started < wanted; workers->started++) {
        helper *fresh = &workers->helpers[workers->started];
        fresh->owner = workers;
        if (pthread_create(&fresh->thread, NULL, help, fresh) != 0)
            break;
        move_to_another_core(fresh->thread);
    }
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

pool *ph_pool_create(int threads) {
    if (threads <= 0)
        threads = ph_usable_cores();
    threads = MIN(threads, MAX_THREADS);
    pool *workers = ph_alloc_zeroed(1, sizeof(pool) + (size_t)threads * sizeof(helper));
    if (workers) {
        workers->threads = threads;
        forget_helpers(workers);
    }
    return workers;
}

void ph_pool_destroy(pool *workers) {
    if (workers && workers->process == getpid()) {
        workers->stopping = true;
        wake_sleepers(workers);
        for (int i = 0; i < workers->started; i++)
            pthread_join(workers->helpers[i].thread, NULL);
        pthread_cond_destroy(&workers->changed);
        pthread_mutex_destroy(&workers->lock);
    }
    free(workers);
}

int ph_pool_threads(const pool *workers) { return workers ? workers->threads : 1; }

void ph_pool_run(pool *workers, size_t count, pool_task *task, void *context) {
    if (!workers || workers->threads == 1 || count <= 1) {
        for (size_t index = 0; index < count; index++)
            task(context, index, 0);
        return;
    }
    start_helpers(workers, (int)MIN(count, (size_t)workers->threads) - 1);
    workers->task = task;
    workers->context = context;
    workers->count = count;
    workers->next = 0;
    workers->open = true;
    wake_sleepers(workers);
    take_tasks(workers, 0);
    wait_until(workers, is_quiet);
}

typedef struct ranges {
    size_t count, grain;
    pool_range_task *task;
    void *context;
} ranges;

static void run_range(void *context, size_t index, int thread) {
    const ranges *all = context;
    (void)thread;
    all->task(all->context, index * all->grain, MIN(all->count, (index + 1) * all->grain));
}

void ph_pool_run_ranges(pool *workers, size_t count, size_t grain, pool_range_task *task,
                        void *context) {
    ranges all = {count, grain, task, context};
    ph_pool_run(workers, (count + grain - 1) / grain, run_range, &all);
}
