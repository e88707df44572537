#include "timing.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/memory.h"

enum { ROUNDS = 7, MAX_CONTENDERS = 3 };

/* Mean seconds of runs spread evenly over the phases. offset, from 0 up to 1, shifts them. */
static phong_status time_runs(const contender *who, int runs, double offset, double *mean,
                              phong_error *error) {
    *mean = 0;
    for (int i = 0; i < runs; i++) {
        const double start = seconds_now();
        const phong_status status = who->run(who->context, (i + offset) / runs, error);
        *mean += (seconds_now() - start) / runs;
        if (who->tidy)
            who->tidy(who->context);
        TRY(status);
    }
    return PHONG_OK;
}

/* Also warms up: the first run compiles shaders, starts threads and touches memory. */
static phong_status choose_runs(const contender *contenders, size_t count, double seconds,
                                int *runs, phong_error *error) {
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        double mean = 0;
        TRY(time_runs(&contenders[i], 1, 0, &mean, error));
        TRY(time_runs(&contenders[i], 1, 0.5, &mean, error));
        total += mean;
    }
    *runs = MAX(1, (int)(seconds / ROUNDS / total));
    return PHONG_OK;
}

static int ascending(const void *a, const void *b) {
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

phong_status time_contenders(contender *contenders, size_t count, double seconds,
                             phong_error *error) {
    if (count > MAX_CONTENDERS)
        return FAIL(error, PHONG_ERROR_LIMIT, "at most %d contenders", MAX_CONTENDERS);
    int runs = 0;
    TRY(choose_runs(contenders, count, seconds, &runs, error));
    double means[MAX_CONTENDERS][ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        for (size_t i = 0; i < count; i++)
            TRY(time_runs(&contenders[i], runs, (double)round / ROUNDS, &means[i][round], error));
    for (size_t i = 0; i < count; i++) {
        qsort(means[i], ROUNDS, sizeof(double), ascending);
        contenders[i].milliseconds = 1000 * means[i][ROUNDS / 2];
    }
    return PHONG_OK;
}
