#include "batch/budget.h"

#include "job/views.h"

#include <math.h>
#include <unistd.h>

/* The number at that place on a file's first line, or 0. */
static double read_number(const char *path, int place) {
    char line[256] = "", *next = line;
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    const bool has_line = fgets(line, sizeof line, file);
    (void)fclose(file);
    double number = 0;
    for (int i = 0; has_line && i <= place; i++)
        number = (double)strtoull(next, &next, 10);
    return number;
}

/* The lowest limit of a group and of those above it. Slurm's is on one of those. */
static double group_limit(const char *mount, char *group, const char *file) {
    double lowest = INFINITY;
    for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
        char path[PATH_MAX];
        *end = '\0';
        (void)snprintf(path, sizeof path, "%s%s/%s", mount, group, file);
        const double limit = read_number(path, 0);
        lowest = limit > 0 ? fmin(lowest, limit) : lowest;
    }
    return lowest;
}

/* Under control groups version 2 or 1; infinite without a limit. */
static double container_limit(void) {
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (!groups)
        return INFINITY;
    double limit = INFINITY;
    for (char line[PATH_MAX / 2]; fgets(line, sizeof line, groups);) {
        char *group = strchrnul(line, '/');
        if (starts_with(line, "0::"))
            limit = fmin(limit, group_limit("/sys/fs/cgroup", group, "memory.max"));
        else if (strstr(line, ":memory:"))
            limit =
                fmin(limit, group_limit("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes"));
    }
    (void)fclose(groups);
    return limit;
}

double ph_default_memory(void) {
    const double machine = (double)sysconf(_SC_PHYS_PAGES) * getpagesize();
    return 0.75 * fmin(machine, container_limit());
}

double ph_memory_in_use(pid_t process) {
    enum { RESIDENT = 1, FILE_BACKED = 2 };
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/%d/statm", process);
    return (read_number(path, RESIDENT) - read_number(path, FILE_BACKED)) * getpagesize();
}

static double count_pixels(const batch_plan *plan) {
    return (double)plan->options->view.width * plan->options->view.height;
}

/* Compressed meshes and textures need far more, which the scheduler learns by watching. */
double ph_guess_memory(const batch_plan *plan, const batch_task *task) {
    enum { PROCESS = 4 << 20, FOR_FILE_BYTE = 5, FOR_PIXEL = 16 };
    return PROCESS + FOR_FILE_BYTE * task->bytes + FOR_PIXEL * count_pixels(plan);
}

/* Loading a byte takes about as long as drawing and encoding a pixel, or drawing ten bytes. */
double ph_guess_work(const batch_plan *plan, const batch_task *task) {
    const double view = count_pixels(plan) + task->bytes / 10;
    return task->bytes + (task->may_be_unchanged ? 0 : (double)count_views(plan->options) * view);
}
