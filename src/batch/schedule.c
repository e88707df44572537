#include "batch/schedule.h"

#include "base/clock.h"
#include "base/cores.h"
#include "batch/budget.h"
#include "batch/worker.h"

#include <math.h>
#include <poll.h>
#include <signal.h>

enum { TICK_MILLISECONDS = 50 };

/* A worker has two scratch folders, so that it draws in one while the other is settled. */
typedef struct seat {
    worker worker;
    work_order order;
    bool is_busy;
    bool is_alone; /* no other task may start */
    double seconds;
    double memory, work; /* guessed, though memory rises to what is seen */
} seat;

typedef struct scheduler {
    batch_plan *plan;
    const batch_watcher *watcher;
    batch_progress *progress;
    phong_error *error;
    int cores; /* and seats */
    seat *seats;
    struct pollfd *polled; /* each seat's socket, and then the watcher's */
    size_t next;
    size_t *crowded_out; /* tasks to run again, alone; there is room for one from each seat */
    int crowded_out_count;
    double budget;
    double all_work, waiting_work, finished_work;
    double start, last_tick;
} scheduler;

/* ---- Starting tasks ---- */

/* The sums over the busy seats. */
typedef struct load {
    int tasks;
    double memory, work;
    bool is_exclusive;
} load;

static load present_load(const scheduler *self) {
    load sum = {0};
    for (const seat *at = self->seats; at < self->seats + self->cores; at++)
        if (at->is_busy)
            sum = (load){sum.tasks + 1, sum.memory + at->memory, sum.work + at->work,
                         sum.is_exclusive || at->is_alone};
    return sum;
}

/* A task gets its share of the work that is left, where running tasks count as half done; or its
 * share of the memory, which keeps other tasks out. */
static int count_threads(const scheduler *self, const seat *at, load others) {
    const double share =
        fmax(at->work / (self->waiting_work + others.work / 2), at->memory / self->budget);
    return at->is_alone ? self->cores : (int)fmax(1, fmin(ceil(share * self->cores), self->cores));
}

static void stop_idle_workers(scheduler *self) {
    for (seat *at = self->seats; at < self->seats + self->cores; at++)
        if (!at->is_busy)
            (void)ph_worker_stop(&at->worker);
}

/* Starts the next task in an idle seat, if there is one and it fits. */
static phong_status fill(scheduler *self, seat *at) {
    const bool is_alone = self->crowded_out_count > 0;
    const size_t index = is_alone ? self->crowded_out[self->crowded_out_count - 1] : self->next;
    if (at->is_busy || index == self->plan->task_count)
        return PHONG_OK;
    const load others = present_load(self);
    at->memory = ph_guess_memory(self->plan, &self->plan->tasks[index]);
    if (others.tasks > 0 &&
        (is_alone || others.is_exclusive || others.memory + at->memory > self->budget))
        return PHONG_OK;
    if (is_alone) {
        stop_idle_workers(self);
        self->crowded_out_count--;
    } else {
        self->next++;
    }
    at->is_busy = true;
    at->is_alone = is_alone;
    at->seconds = 0;
    at->work = ph_guess_work(self->plan, &self->plan->tasks[index]);
    at->order = (work_order){index, count_threads(self, at, others), at->order.slot ^ 1};
    self->waiting_work -= at->work;
    char scratch[PATH_MAX];
    if (!ph_scratch_folder(self->plan, at->order.slot, scratch) ||
        !ph_make_folders(scratch, strlen(self->plan->output)))
        return FAIL_PATH(self->error, self->plan->manifests.scratch, "write");
    return ph_worker_send(&at->worker, self->plan, at->order, self->error);
}

/* ---- Ending tasks ---- */

static phong_status finish(scheduler *self, seat *at, model_record *record) {
    const batch_task *task = &self->plan->tasks[at->order.task];
    char scratch[PATH_MAX];
    (void)ph_scratch_folder(self->plan, at->order.slot, scratch);
    self->finished_work += at->work;
    at->is_busy = false;
    TRY(fill(self, at));
    TRY(ph_settle_task(self->plan, task, scratch, record, self->error));

    batch_progress *progress = self->progress;
    progress->finished++;
    progress->fraction = self->finished_work / self->all_work;
    if (record->outcome == OUTCOME_OK)
        progress->drawn++;
    else if (record->outcome == OUTCOME_UNCHANGED)
        progress->up_to_date++;
    else
        progress->failed++;
    self->watcher->report(self->watcher->context, progress, record);
    return PHONG_OK;
}

static phong_status give_up(scheduler *self, seat *at, model_outcome outcome, const char *cause) {
    (void)ph_worker_stop(&at->worker);
    model_record record = {.seconds = at->seconds};
    phong_status status = ph_record_loss(self->plan, &self->plan->tasks[at->order.task], outcome,
                                         cause, &record, self->error);
    if (status == PHONG_OK)
        status = finish(self, at, &record);
    ph_model_record_free(&record);
    return status;
}

static phong_status mourn(scheduler *self, seat *at) {
    const int signal = ph_worker_stop(&at->worker);
    if (!at->is_busy)
        return PHONG_OK;
    char cause[128] = "its process was killed, perhaps for lack of memory";
    if (signal != SIGKILL)
        (void)snprintf(cause, sizeof cause, "its process crashed (%s)",
                       signal ? strsignal(signal) : "it exited");
    return give_up(self, at, OUTCOME_CRASHED, cause);
}

static phong_status listen_to(scheduler *self, seat *at) {
    model_record record = {0};
    const worker_news news = ph_worker_receive(&at->worker, &record);
    phong_status status = PHONG_OK;
    if (news == WORKER_REPLIED)
        status = finish(self, at, &record);
    else if (news == WORKER_GONE)
        status = mourn(self, at);
    ph_model_record_free(&record);
    return status;
}

/* ---- Limits ---- */

/* Counting in ticks keeps the time that a batch spends suspended from running out any model's. */
static phong_status enforce_timeout(scheduler *self, double elapsed) {
    const double limit = self->plan->options->batch.timeout;
    for (seat *at = self->seats; at < self->seats + self->cores; at++) {
        const bool is_late = at->is_busy && limit > 0 && at->seconds >= limit;
        at->seconds += fmin(elapsed, 1);
        if (!is_late)
            continue;
        char cause[128];
        (void)snprintf(cause, sizeof cause, "took longer than the --timeout of %g s", limit);
        TRY(give_up(self, at, OUTCOME_TIMEOUT, cause));
    }
    return PHONG_OK;
}

/* The seat that uses most, if the busy ones are over the budget. Idle ones make room first. */
static seat *find_excess(scheduler *self) {
    double busy = 0, all = 0, most = 0;
    seat *largest = NULL;
    for (seat *at = self->seats; at < self->seats + self->cores; at++) {
        const double used = at->worker.process ? ph_memory_in_use(at->worker.process) : 0;
        all += used;
        if (!at->is_busy)
            continue;
        busy += used;
        at->memory = fmax(at->memory, used);
        largest = used > most ? at : largest;
        most = fmax(most, used);
    }
    if (all > self->budget)
        stop_idle_workers(self);
    return busy > self->budget ? largest : NULL;
}

/* A model fails for memory only once it has had the whole budget, in a fresh process. */
static phong_status enforce_budget(scheduler *self) {
    seat *at = find_excess(self);
    if (!at)
        return PHONG_OK;
    char text[PATH_MAX];
    if (at->is_alone) {
        (void)snprintf(text, sizeof text, "needs more than the --memory of %.0f MiB",
                       self->budget / (1 << 20));
        return give_up(self, at, OUTCOME_MEMORY, text);
    }
    (void)ph_worker_stop(&at->worker);
    if (ph_scratch_folder(self->plan, at->order.slot, text))
        ph_empty_folder(text);
    at->is_busy = false;
    self->waiting_work += at->work;
    self->crowded_out[self->crowded_out_count++] = at->order.task;
    return PHONG_OK;
}

/* ---- The loop ---- */

static phong_status tick(scheduler *self) {
    const double now = seconds_now(), elapsed = now - self->last_tick;
    self->progress->seconds = now - self->start;
    if (1000 * elapsed < TICK_MILLISECONDS)
        return PHONG_OK;
    self->last_tick = now;
    self->watcher->report(self->watcher->context, self->progress, NULL);
    TRY(enforce_timeout(self, elapsed));
    return enforce_budget(self);
}

/* False when the batch is to stop. */
static bool await_news(scheduler *self) {
    for (int i = 0; i < self->cores; i++) {
        const worker *one = &self->seats[i].worker;
        self->polled[i] = (struct pollfd){one->process ? one->socket : -1, POLLIN};
    }
    self->polled[self->cores] = (struct pollfd){self->watcher->stop, POLLIN};
    (void)poll(self->polled, (nfds_t)self->cores + 1, TICK_MILLISECONDS);
    return !self->polled[self->cores].revents;
}

static phong_status run(scheduler *self) {
    for (int i = 0; i < self->cores; i++)
        self->seats[i].order.slot = 2 * i;
    while (self->progress->finished < self->progress->tasks) {
        for (int i = 0; i < self->cores; i++)
            TRY(fill(self, &self->seats[i]));
        if (!await_news(self))
            break;
        for (int i = 0; i < self->cores; i++)
            if (self->polled[i].revents && self->seats[i].worker.process)
                TRY(listen_to(self, &self->seats[i]));
        TRY(tick(self));
    }
    return PHONG_OK;
}

phong_status ph_run_plan(batch_plan *plan, const batch_watcher *watcher, batch_progress *progress,
                         phong_error *error) {
    const job_options *options = plan->options;
    *progress = (batch_progress){plan->task_count, .up_to_date = plan->up_to_date,
                                 .failed = plan->failed_before};
    TRY(ph_worker_check(options, error));
    scheduler self = {plan, watcher, progress, error};
    self.cores = options->load.threads ? options->load.threads : ph_usable_cores();
    self.budget = options->batch.memory > 0 ? options->batch.memory : ph_default_memory();
    self.start = self.last_tick = seconds_now();
    for (size_t i = 0; i < plan->task_count; i++)
        self.all_work += ph_guess_work(plan, &plan->tasks[i]);
    self.waiting_work = self.all_work;

    const size_t seats = (size_t)self.cores;
    self.seats = ph_alloc_zeroed(seats, sizeof *self.seats);
    self.polled = ph_alloc(seats + 1, sizeof *self.polled);
    self.crowded_out = ph_alloc(seats, sizeof *self.crowded_out);
    phong_status status;
    if (self.seats && self.polled && self.crowded_out)
        status = run(&self);
    else
        status = FAIL_MEMORY(error);
    for (size_t i = 0; self.seats && i < seats; i++)
        (void)ph_worker_stop(&self.seats[i].worker);
    free(self.seats);
    free(self.polled);
    free(self.crowded_out);
    return status;
}
