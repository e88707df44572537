#include "batch/paths.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

bool ph_concatenate(const char *first, const char *second, char result[PATH_MAX]) {
    const size_t length = strlen(first), more = strlen(second) + 1;
    if (length + more > PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    memmove(result, first, length + 1);
    memcpy(result + length, second, more);
    return true;
}

/* Replaces path with its real one, in which the root is empty. */
static bool resolve(char path[PATH_MAX]) {
    char real[PATH_MAX];
    return realpath(path, real) && ph_concatenate(real[1] ? real : "", "", path);
}

bool ph_absolute_path(const char *path, char result[PATH_MAX]) {
    char parts[PATH_MAX], *rest = parts;
    const bool is_relative = path[0] != '/';
    if (!ph_concatenate(path, "", parts) || !ph_concatenate(is_relative ? "." : "", "", result) ||
        (is_relative && !resolve(result)))
        return false;
    for (const char *part; (part = strsep(&rest, "/"));) {
        if (!*part || strcmp(part, ".") == 0)
            continue;
        if (!ph_concatenate(result, "/", result) || !ph_concatenate(result, part, result) ||
            (strcmp(part, "..") == 0 && !resolve(result)))
            return false;
    }
    return true;
}

bool ph_real_folder(const char *path, char result[PATH_MAX]) {
    return ph_concatenate(path, "", result) && resolve(result) &&
           ph_concatenate(result, "/", result);
}

bool ph_make_folders(const char *path, size_t existing) {
    char folder[PATH_MAX];
    if (!ph_concatenate(path, "", folder))
        return false;
    for (char *slash = folder + existing; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        if (*folder && mkdir(folder, ACCESSPERMS) != 0 && errno != EEXIST)
            return false;
    }
    return true;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind;
    if (place->level > 0)
        (void)remove(path);
    return 0;
}

void ph_empty_folder(const char *folder) {
    (void)nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}
