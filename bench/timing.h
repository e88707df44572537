/* Times rivals at the same work, in turns, so that a busy spell on the machine hits them alike. */
#ifndef PHONG_BENCH_TIMING_H
#define PHONG_BENCH_TIMING_H

#include "phong.h"

typedef struct contender {
    /* Does the work once. phase, from 0 up to 1, says which of its variations: a camera, say. */
    phong_status (*run)(void *context, double phase, phong_error *error);
    void *context;
    void (*tidy)(void *context); /* optional: follows each run, even a failed one, untimed */
    double milliseconds; /* the result: the median over the rounds of the mean time of a run */
} contender;

/* In each round, every contender runs the same phases. It takes about that many seconds in all. */
phong_status time_contenders(contender *contenders, size_t count, double seconds,
                             phong_error *error);

#endif
