#include "base/cores.h"

#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The first two numbers in a file; 0 for each that is missing. */
static void read_numbers(const char *path, double numbers[2]) {
    char line[64] = "";
    FILE *file = fopen(path, "re");
    if (file) {
        if (!fgets(line, sizeof line, file))
            line[0] = '\0';
        (void)fclose(file);
    }
    char *rest;
    numbers[0] = (double)strtol(line, &rest, 10);
    numbers[1] = (double)strtol(rest, NULL, 10);
}

/* In cores, under control groups version 2 or 1; infinite without a quota. */
static double container_quota(void) {
    double quota[2];
    read_numbers("/sys/fs/cgroup/cpu.max", quota);
    if (quota[0] > 0 && quota[1] > 0)
        return quota[0] / quota[1];
    double period[2];
    read_numbers("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", quota);
    read_numbers("/sys/fs/cgroup/cpu/cpu.cfs_period_us", period);
    return quota[0] > 0 && period[0] > 0 ? quota[0] / period[0] : HUGE_VAL;
}

int ph_usable_cores(void) {
    cpu_set_t allowed;
    const long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                           ? CPU_COUNT(&allowed)
                           : sysconf(_SC_NPROCESSORS_ONLN);
    return (int)fmax(1, fmin((double)cores, ceil(container_quota())));
}
