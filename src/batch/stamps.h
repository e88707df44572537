/* Telling whether files have changed, by their sizes and times. root is a folder. */
#ifndef PHONG_BATCH_STAMPS_H
#define PHONG_BATCH_STAMPS_H

#include "batch/paths.h"
#include "batch/record.h"

#include <time.h>

/* Between a path that can be opened and its form in a record. False if it is too long. */
bool ph_path_to_record(const char *root, const char *path, char recorded[PATH_MAX]);
bool ph_path_from_record(const char *root, const char *recorded, char path[PATH_MAX]);

/* Of a file whose reading began at that time. If it has changed since, the stamp matches none. */
file_stamp ph_stamp_input(const char *path, struct timespec read_at);

/* The size of a file, or MISSING_FILE. */
int64_t ph_file_bytes(const char *path);

bool ph_inputs_are_unchanged(const char *root, const stamp_list *inputs);
/* By size alone, so that an output folder may be copied. */
bool ph_outputs_are_whole(const char *root, const stamp_list *outputs);

#endif
