#ifndef PHONG_FORMATS_ASSIMP_LOCATE_H
#define PHONG_FORMATS_ASSIMP_LOCATE_H

#include <limits.h>
#include <stdbool.h>

/* Looks for the helper program beside the program or library that holds this code, then where an
 * installation of that puts it, and then under the configured prefix. Never in PATH. */
bool ph_locate_helper(char path[PATH_MAX]);

#endif
