#include "progress.h"

#include "job/text.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define ERASE_REST "\033[K"

progress_display ph_progress_start(bool json) {
    const char *kind = getenv("TERM");
    return (progress_display){isatty(STDERR_FILENO) && !(kind && strcmp(kind, "dumb") == 0), json};
}

static int count_columns(void) {
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}

/* A line that wrapped could not be drawn over, so it is cut to the terminal. */
static void draw_bar(const batch_progress *progress) {
    static const char FULL[] = "########################";
    const int width = (int)strlen(FULL);
    char left[64] = "", line[256];
    if (progress->fraction > 0) {
        const long seconds = lround(progress->seconds * (1 / progress->fraction - 1));
        (void)snprintf(left, sizeof left, ", %ld:%02ld:%02ld left", seconds / 3600,
                       seconds / 60 % 60, seconds % 60);
    }
    (void)snprintf(line, sizeof line, "[%-*.*s] %zu/%zu, %.1f/s%s, %zu failed", width,
                   (int)(width * progress->fraction), FULL, progress->finished, progress->tasks,
                   (double)progress->finished / progress->seconds, left, progress->failed);
    (void)fprintf(stderr, "\r%.*s" ERASE_REST, count_columns() - 1, line);
}

static void erase_bar(const progress_display *display) {
    if (display->is_terminal)
        (void)fputs("\r" ERASE_REST, stderr);
}

/* When nothing reads the lines any more, the batch stops as if it had been told to. */
static void write_json(const model_record *record) {
    char *line = ph_record_to_line(record);
    if (!line || fputs(line, stdout) < 0 || fflush(stdout) != 0)
        (void)raise(SIGTERM);
    free(line);
}

static void write_record(const progress_display *display, const batch_progress *progress,
                         const model_record *record) {
    const bool failed = record->outcome != OUTCOME_OK;
    if (failed || record->warnings.count > 0 || display->json)
        erase_bar(display);
    if (display->json)
        write_json(record);
    for (size_t i = 0; i < record->warnings.count; i++)
        ph_write_line(stderr, "phong: warning: ", record->warnings.items[i]);
    if (failed)
        ph_write_line(stderr, "phong: ", record->error.message);
    if (display->is_terminal)
        return;
    char label[80];
    (void)snprintf(label, sizeof label, "%zu/%zu %s ", progress->finished, progress->tasks,
                   failed ? "failed" : "ok");
    ph_write_line(stderr, label, record->model);
}

void ph_progress_report(void *display, const batch_progress *progress, const model_record *record) {
    progress_display *self = display;
    for (int i = 0; record && i < STAGES; i++)
        self->times.seconds[i] += record->times.seconds[i];
    if (record && record->outcome != OUTCOME_UNCHANGED)
        write_record(self, progress, record);
    else if (!record && self->is_terminal)
        draw_bar(progress);
}

void ph_progress_end(const progress_display *display, const batch_progress *progress) {
    erase_bar(display);
    (void)fprintf(stderr, "%zu drawn, %zu up to date, %zu failed, %zu left, in %.1f s\n",
                  progress->drawn, progress->up_to_date, progress->failed,
                  progress->tasks - progress->finished, progress->seconds);
    if (!display->json)
        return;
    (void)printf("{\"drawn\":%zu,\"up_to_date\":%zu,\"failed\":%zu,\"left\":%zu}\n",
                 progress->drawn, progress->up_to_date, progress->failed,
                 progress->tasks - progress->finished);
    (void)fflush(stdout);
}
