#include "job/inputs.h"

#include "base/memory.h"
#include "image/output.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { KEY_SIZE = 40 + NAME_MAX };

/* A regular file is known by its device and inode, and a missing one by those of its folder and
 * by its name. False for anything else, such as a pipe, which holds nothing to lose. */
static bool make_key(const char *path, int standard_descriptor, char key[KEY_SIZE]) {
    struct stat status;
    char target[PATH_MAX] = "", folder[PATH_MAX];
    if ((strcmp(path, "-") == 0 ? fstat(standard_descriptor, &status) : stat(path, &status)) == 0) {
        if (!S_ISREG(status.st_mode))
            return false;
    } else if (!ph_follow_links(path, target) || !ph_path_beside(target, ".", folder) ||
               stat(folder, &status) != 0) {
        return false;
    }
    return snprintf(key, KEY_SIZE, "%jx:%jx/%s", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino,
                    basename(target)) < KEY_SIZE;
}

/* Readers find a side file in any letter case, so each spelling would become the missing one. */
static int compare_keys(const void *a, const void *b) {
    return strcasecmp(*(const char *const *)a, *(const char *const *)b);
}

bool ph_inputs_add(input_set *inputs, phong_names paths) {
    name_list *keys = &inputs->keys;
    for (size_t i = 0; i < paths.count; i++) {
        char key[KEY_SIZE];
        if (make_key(paths.items[i], STDIN_FILENO, key) && !ph_names_add(keys, key))
            return false;
    }
    if (keys->count > 1)
        qsort(keys->items, keys->count, sizeof *keys->items, compare_keys);
    return true;
}

bool ph_inputs_include(const input_set *inputs, const char *path) {
    const name_list *keys = &inputs->keys;
    char key[KEY_SIZE];
    const char *wanted = key;
    return keys->count > 0 && make_key(path, STDOUT_FILENO, key) &&
           bsearch(&wanted, keys->items, keys->count, sizeof *keys->items, compare_keys);
}
