#include "batch.h"

#include "job/views.h"
#include "progress.h"

#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

static phong_status run_plan(batch_plan *plan, int stop, phong_error *error) {
    progress_display display = ph_progress_start(plan->options->json);
    batch_progress progress;
    const phong_status status =
        ph_run_plan(plan, &(batch_watcher){ph_progress_report, &display, stop}, &progress, error);
    ph_progress_end(&display, &progress);
    if (plan->options->stats)
        ph_write_stage_times(stderr, &display.times, progress.drawn * count_views(plan->options));
    TRY(status);
    if (progress.finished < progress.tasks)
        return FAIL(error, PHONG_ERROR_FILE, "stopped; the same command does the rest");
    if (progress.failed > 0)
        return FAIL(error, PHONG_ERROR_FORMAT, "%zu %s failed; the causes are in %s",
                    progress.failed, progress.failed == 1 ? "model" : "models",
                    plan->manifests.path);
    return PHONG_OK;
}

/* Workers inherit the blocked signals, so one sent to the whole group is not taken for a crash. */
phong_status ph_run_batch(const job_options *options, phong_error *error) {
    sigset_t stopping;
    (void)sigemptyset(&stopping);
    (void)sigaddset(&stopping, SIGINT);
    (void)sigaddset(&stopping, SIGTERM);
    const int stop = signalfd(-1, &stopping, SFD_CLOEXEC);
    if (stop < 0)
        return FAIL(error, PHONG_ERROR_LIMIT, "cannot watch for signals: %s", strerror(errno));

    batch_plan plan = {0};
    phong_status status = ph_plan_batch(&plan, options, stderr, error);
    if (status == PHONG_OK) {
        (void)sigprocmask(SIG_BLOCK, &stopping, NULL);
        status = run_plan(&plan, stop, error);
    }
    ph_plan_free(&plan);
    (void)close(stop);
    (void)sigprocmask(SIG_UNBLOCK, &stopping, NULL);
    return status;
}
