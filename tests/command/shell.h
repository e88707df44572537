/* Runs the real command as a user would: from a shell, in a folder of the test's own. */
#ifndef PHONG_TESTS_SHELL_H
#define PHONG_TESTS_SHELL_H

#include "base/error.h"
#include "support/check.h"

#include <sys/types.h>

/* A test that starts in a fresh, empty folder. */
#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)
int enter_folder(void **state);
int leave_folder(void **state);

typedef struct outcome {
    char line[2048];
    int status;
    char out[16384], err[4096]; /* the start of each stream */
    long peak_kilobytes;
} outcome;

/* Runs a line of sh, with the command on the PATH as phong. */
PRINTF_LIKE(1) outcome shell(const char *format, ...);

/* Starts a line with the given standard output, for the caller to wait for. */
pid_t start_shell(const char *line, int out, int err);

/* Status 0 and nothing on standard error. */
outcome succeeded(outcome result);
#define RUN(...) succeeded(shell(__VA_ARGS__))

/* The status, nothing on standard output, and one line on standard error that has the words. */
void assert_refused(outcome result, int status, const char *words);
void assert_contains(const char *text, const char *words);

/* The names in the folder, hidden ones too, are these, sorted and each followed by a space. */
void assert_folder(const char *names);

void write_text(const char *path, const char *text);

typedef struct file_bytes {
    uint8_t *data; /* for free() */
    size_t size;
} file_bytes;

file_bytes read_file(const char *path);

#define TRIANGLE_OBJ "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"

#endif
