/* Files that appear whole or not at all, and streams that are written in place. */
#ifndef PHONG_IMAGE_OUTPUT_H
#define PHONG_IMAGE_OUTPUT_H

#include "base/error.h"

#include <limits.h>

/* Starts as all zero, which is closed. */
typedef struct output_file {
    const char *name; /* for messages; NULL when closed */
    int descriptor;
    bool in_place;
    bool reader_left;         /* a write failed because nothing reads the pipe any more */
    char target[PATH_MAX];    /* the name that the file will take */
    char temporary[PATH_MAX]; /* its name until then, if it has one */
} output_file;

/* Whether the path is standard output, a device, a pipe or an open descriptor. */
bool ph_is_stream(const char *path);

/* Follows symbolic links to the name at their end, which need not exist. False, with errno set,
 * for a loop or a name that is too long. */
bool ph_follow_links(const char *path, char target[PATH_MAX]);

/* The path with its last name replaced. False, with errno set, if that is too long. */
bool ph_path_beside(const char *path, const char *name, char result[PATH_MAX]);

/* Changes nothing at path, which must outlast the output. Terminals are refused. */
phong_status ph_output_open(output_file *output, const char *path, phong_error *error);
phong_status ph_output_write(output_file *output, const void *bytes, size_t count,
                             phong_error *error);
/* Replaces the first bytes, as the last write to an output that is not in place. */
phong_status ph_output_rewrite_start(output_file *output, const void *bytes, size_t count,
                                     phong_error *error);
/* Puts the file in its place, and closes the output whether or not that works. */
phong_status ph_output_commit(output_file *output, phong_error *error);
/* Closes the output if it is open, and leaves what was at its path. */
void ph_output_discard(output_file *output);

#endif
