/* Paths as other systems write them. */
#ifndef PHONG_FORMATS_PATHS_H
#define PHONG_FORMATS_PATHS_H

#include "base/error.h"
#include "base/names.h"
#include "formats/name_map.h"

#include <limits.h>

/* The folders that have been listed so far, so that none is listed twice. Starts zeroed. */
typedef struct folder_index {
    name_map folders, entries;
    name_list names;
} folder_index;

/* Respells the parts of path, after its first fixed bytes, that exist only in another case. */
phong_status ph_path_match_case(folder_index *index, char path[PATH_MAX], size_t fixed);
void ph_folder_index_free(folder_index *index);

/* With forward slashes and no quotes round it; cut short if it is too long to be a path. */
void ph_path_from_name(word name, char path[PATH_MAX]);

/* folder is empty or ends in '/'. False if the result is too long. */
bool ph_path_join(word folder, const char *name, char path[PATH_MAX]);

/* Up to and with the last '/'. */
word ph_path_folder(const char *path);

/* Of this system, of Windows, or a URL. */
bool ph_path_is_absolute(const char *path);

#endif
