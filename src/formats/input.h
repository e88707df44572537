/* Bytes that any thread can read at any offset: a regular file, or memory. */
#ifndef PHONG_FORMATS_INPUT_H
#define PHONG_FORMATS_INPUT_H

#include "base/error.h"

typedef struct input {
    const char *name; /* for messages; borrowed */
    uint64_t start;   /* where offset 0 lies in the file or the memory */
    uint64_t size;
    bool is_file;
    int descriptor;
    const char *bytes;
    char *owned; /* bytes, if closing frees them */
} input;

/* Borrows the bytes. */
static inline input input_of_bytes(const char *name, const void *bytes, size_t size) {
    return (input){.name = name, .size = size, .bytes = bytes};
}

/* A regular file, or a pipe, which is read into memory. "-" is standard input. These two leave an
 * input that needs closing, also when they fail. */
phong_status ph_input_open(input *file, const char *path, phong_error *error);
/* Only a regular file, so it never waits. */
phong_status ph_input_open_regular(input *file, const char *path, phong_error *error);
/* Leaves an empty input of the same name. */
void ph_input_close(input *file);

/* The range must lie within the size. */
phong_status ph_input_read(const input *file, uint64_t offset, size_t size, void *buffer,
                           phong_error *error);

/* Drops a byte-order mark, and converts what it marks as UTF-16 to UTF-8. */
phong_status ph_input_decode(input *file, phong_error *error);

#endif
