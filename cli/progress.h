/* A batch's progress on standard error: a bar on a terminal, or else a line for each model. */
#ifndef PHONG_CLI_PROGRESS_H
#define PHONG_CLI_PROGRESS_H

#include "batch/schedule.h"

typedef struct progress_display {
    bool is_terminal;
    bool json;         /* records and totals also go to standard output */
    stage_times times; /* of all workers together */
} progress_display;

progress_display ph_progress_start(bool json);

/* A batch_watcher's report, whose context is the display. */
void ph_progress_report(void *display, const batch_progress *progress, const model_record *record);

/* Replaces the bar with the totals. */
void ph_progress_end(const progress_display *display, const batch_progress *progress);

#endif
