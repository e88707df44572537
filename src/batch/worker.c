#include "batch/worker.h"

#include "image/output.h"

#include <malloc.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Freed memory up to this much stays with the process, which saves each model its page faults. */
enum { KEPT_BYTES = 32 << 20 };

bool ph_scratch_folder(const batch_plan *plan, int slot, char folder[PATH_MAX]) {
    char name[16];
    (void)snprintf(name, sizeof name, "/%d/", slot);
    return ph_concatenate(plan->manifests.scratch, name, folder);
}

/* ---- In the child ---- */

static bool carry_out(const batch_plan *plan, work_order order, phong_renderer *renderer,
                      int socket) {
    char scratch[PATH_MAX], *line = NULL;
    model_record record = {0};
    if (ph_scratch_folder(plan, order.slot, scratch) &&
        ph_run_task(plan, &plan->tasks[order.task], renderer, scratch, &record, NULL) == PHONG_OK)
        line = ph_record_to_line(&record);
    output_file parent = {.name = "parent", .descriptor = socket};
    const bool replied = line && ph_output_write(&parent, line, strlen(line), NULL) == PHONG_OK;
    free(line);
    ph_model_record_free(&record);
    return replied;
}

/* Returns when the parent has gone, or memory runs out. */
static void serve(const batch_plan *plan, int socket) {
    (void)mallopt(M_MMAP_THRESHOLD, KEPT_BYTES / 2);
    (void)mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
    phong_renderer *renderer = NULL;
    for (work_order order; recv(socket, &order, sizeof order, MSG_WAITALL) == sizeof order;) {
        if (!renderer || phong_renderer_describe(renderer).threads != order.threads) {
            phong_renderer *last = renderer; /* which keeps a GPU's context alive meanwhile */
            renderer = create_renderer(plan->options, order.threads, NULL);
            phong_renderer_destroy(last);
        }
        if (!renderer || !carry_out(plan, order, renderer, socket))
            break;
    }
    phong_renderer_destroy(renderer);
}

/* ---- In the parent ---- */

static void try_renderer(const job_options *options, phong_error *outcome) {
    phong_error error = {0};
    phong_renderer_destroy(create_renderer(options, 1, &error));
    *outcome = error;
}

/* A process that has used CUDA cannot fork workers that do, so a child tries it. */
static phong_error try_renderer_apart(const job_options *options) {
    phong_error outcome = {PHONG_ERROR_LIMIT, "no process could try the device"};
    phong_error *shared =
        mmap(NULL, sizeof outcome, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return outcome;
    *shared = outcome;
    const pid_t child = fork();
    if (child == 0) {
        try_renderer(options, shared);
        _exit(EXIT_SUCCESS);
    }
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR) {
    }
    outcome = *shared;
    (void)munmap(shared, sizeof outcome);
    return outcome;
}

phong_status ph_worker_check(const job_options *options, phong_error *error) {
    phong_error outcome;
    if (options->device)
        outcome = try_renderer_apart(options);
    else
        try_renderer(options, &outcome);
    return outcome.status == PHONG_OK ? PHONG_OK
                                      : FAIL(error, outcome.status, "%s", outcome.message);
}

static bool start(worker *self, const batch_plan *plan) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    const pid_t parent = getpid(), child = fork();
    if (child == 0) {
        (void)close(ends[0]);
        if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent)
            serve(plan, ends[1]);
        _exit(EXIT_FAILURE);
    }
    (void)close(ends[1]);
    if (child < 0)
        (void)close(ends[0]);
    else
        *self = (worker){child, ends[0]};
    return child > 0;
}

phong_status ph_worker_send(worker *self, const batch_plan *plan, work_order order,
                            phong_error *error) {
    if (!self->process && !start(self, plan))
        return FAIL(error, PHONG_ERROR_LIMIT, "cannot start a worker process: %s", strerror(errno));
    (void)send(self->socket, &order, sizeof order, MSG_NOSIGNAL);
    return PHONG_OK;
}

worker_news ph_worker_receive(worker *self, model_record *record) {
    char block[1 << 16];
    const ssize_t size = recv(self->socket, block, sizeof block, MSG_DONTWAIT);
    if (size < 0 && (errno == EAGAIN || errno == EINTR))
        return WORKER_BUSY;
    if (size <= 0 || !bytes_append(&self->reply, block, (size_t)size))
        return WORKER_GONE;
    if (block[size - 1] != '\n')
        return WORKER_BUSY;
    self->reply.data[self->reply.size - 1] = '\0';
    self->reply.size = 0;
    return ph_record_from_line((char *)self->reply.data, record, NULL) == PHONG_OK ? WORKER_REPLIED
                                                                                   : WORKER_GONE;
}

int ph_worker_stop(worker *self) {
    if (!self->process)
        return 0;
    int status = 0;
    (void)kill(self->process, SIGKILL);
    while (waitpid(self->process, &status, 0) < 0 && errno == EINTR) {
    }
    (void)close(self->socket);
    free(self->reply.data);
    *self = (worker){0};
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}
