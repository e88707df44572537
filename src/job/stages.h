/* Where a job's time goes. */
#ifndef PHONG_JOB_STAGES_H
#define PHONG_JOB_STAGES_H

#include <stdio.h>

typedef enum job_stage {
    STAGE_LOAD,
    STAGE_FRAME,
    STAGE_RENDER,
    STAGE_ENCODE,
    STAGE_WRITE,
    STAGES
} job_stage;

extern const char *const PH_STAGE_NAMES[STAGES];

typedef struct stage_times {
    double seconds[STAGES];
} stage_times;

typedef struct stage_clock {
    double start; /* of the present stage, by seconds_now */
    stage_times times;
} stage_clock;

/* Counts the time since the last call as that stage's. */
void ph_end_stage(stage_clock *clock, job_stage finished);

/* A line for each stage and one for their total. */
void ph_write_stage_times(FILE *stream, const stage_times *times, size_t views);

#endif
