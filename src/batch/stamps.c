#include "batch/stamps.h"

#include <stdio.h>
#include <sys/stat.h>

bool ph_path_to_record(const char *root, const char *path, char recorded[PATH_MAX]) {
    if (starts_with(path, root))
        return ph_concatenate(path + strlen(root), "", recorded);
    return path[0] == '/' ? ph_concatenate(path, "", recorded) : ph_absolute_path(path, recorded);
}

bool ph_path_from_record(const char *root, const char *recorded, char path[PATH_MAX]) {
    return ph_concatenate(recorded[0] == '/' ? "" : root, recorded, path);
}

static bool is_before(struct timespec a, struct timespec b) {
    return a.tv_sec < b.tv_sec || (a.tv_sec == b.tv_sec && a.tv_nsec < b.tv_nsec);
}

static file_stamp stamp_file(const char *path, struct timespec *changed_at) {
    struct stat status;
    if (stat(path, &status) != 0)
        return (file_stamp){.bytes = MISSING_FILE};
    file_stamp stamp = {.bytes = status.st_size};
    (void)snprintf(stamp.modified, sizeof stamp.modified, "%jd.%09ld",
                   (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    *changed_at = status.st_ctim;
    return stamp;
}

file_stamp ph_stamp_input(const char *path, struct timespec read_at) {
    struct timespec changed_at = {0}, now;
    file_stamp stamp = stamp_file(path, &changed_at);
    (void)clock_gettime(CLOCK_REALTIME, &now);
    if (is_before(read_at, changed_at) && is_before(changed_at, now))
        stamp.modified[0] = '\0';
    return stamp;
}

int64_t ph_file_bytes(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : MISSING_FILE;
}

bool ph_inputs_are_unchanged(const char *root, const stamp_list *inputs) {
    for (size_t i = 0; i < inputs->count; i++) {
        const file_stamp *then = &inputs->items[i];
        char path[PATH_MAX] = "";
        (void)ph_path_from_record(root, then->path, path);
        const file_stamp now = stamp_file(path, &(struct timespec){0});
        if (now.bytes != then->bytes || strcmp(now.modified, then->modified) != 0)
            return false;
    }
    return inputs->count > 0;
}

bool ph_outputs_are_whole(const char *root, const stamp_list *outputs) {
    for (size_t i = 0; i < outputs->count; i++) {
        char path[PATH_MAX];
        if (!ph_concatenate(root, outputs->items[i].path, path) ||
            ph_file_bytes(path) != outputs->items[i].bytes)
            return false;
    }
    return true;
}
