/* The files that a job must not write over, however their paths are spelled. */
#ifndef PHONG_JOB_INPUTS_H
#define PHONG_JOB_INPUTS_H

#include "base/names.h"

typedef struct input_set {
    name_list keys; /* sorted */
} input_set;

/* Adds paths, of which "-" is standard input. False when memory runs out. */
bool ph_inputs_add(input_set *inputs, phong_names paths);

/* Whether writing to path, where "-" is standard output, would change or create an input. */
bool ph_inputs_include(const input_set *inputs, const char *path);

#endif
