/* Paths and folders. Every path is at most PATH_MAX bytes, and a folder's ends in '/'. */
#ifndef PHONG_BATCH_PATHS_H
#define PHONG_BATCH_PATHS_H

#include "base/error.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

/* Says what could not be done to a path, and errno's reason. */
#define FAIL_PATH(error, path, action)                                                             \
    FAIL(error, PHONG_ERROR_FILE, "%s: cannot %s: %s", path, action, strerror(errno))

static inline bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* These return false, with errno set, on failure. first may be the result itself. */
bool ph_concatenate(const char *first, const char *second, char result[PATH_MAX]);
/* With no ".", ".." or last '/'. Links stay as they are spelled, unless ".." follows them. */
bool ph_absolute_path(const char *path, char result[PATH_MAX]);
/* With all links resolved. */
bool ph_real_folder(const char *path, char result[PATH_MAX]);
/* Makes the folder of each '/' that follows the path's first `existing` bytes. */
bool ph_make_folders(const char *path, size_t existing);

/* Removes all that is in a folder, without following links. */
void ph_empty_folder(const char *folder);

#endif
