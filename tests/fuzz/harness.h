/* Loads any bytes as a model and draws it. Aborts if the library breaks one of its promises. */
#ifndef PHONG_TESTS_FUZZ_HARNESS_H
#define PHONG_TESTS_FUZZ_HARNESS_H

#include "phong.h"

/* reader names a folder of seeds. Returns the status of the load; error has its message, or else
 * the first warning, or is empty. */
phong_status try_input(const char *reader, const void *bytes, size_t size, phong_error *error);

#endif
