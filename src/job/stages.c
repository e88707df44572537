#include "job/stages.h"

#include "base/clock.h"

const char *const PH_STAGE_NAMES[STAGES] = {"load", "frame", "render", "encode", "write"};

void ph_end_stage(stage_clock *clock, job_stage finished) {
    const double now = seconds_now();
    clock->times.seconds[finished] += now - clock->start;
    clock->start = now;
}

void ph_write_stage_times(FILE *stream, const stage_times *times, size_t views) {
    double total = 0;
    for (int i = 0; i < STAGES; i++) {
        const double milliseconds = 1e3 * times->seconds[i];
        (void)fprintf(stream, "%-7s%10.2f ms", PH_STAGE_NAMES[i], milliseconds);
        if (views > 1 && i >= STAGE_RENDER)
            (void)fprintf(stream, "%10.3f ms a view", milliseconds / (double)views);
        (void)fputc('\n', stream);
        total += milliseconds;
    }
    (void)fprintf(stream, "%-7s%10.2f ms\n", "total", total);
}
