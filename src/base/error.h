/* Failures as a status and one line of text. */
#ifndef PHONG_BASE_ERROR_H
#define PHONG_BASE_ERROR_H

#include "phong.h"

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Returns from the calling function if a call fails. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const phong_status tried = (call);                                                         \
        if (tried != PHONG_OK)                                                                     \
            return tried;                                                                          \
    } while (0)

/* Fills in error, which may be NULL, and yields status. A macro, so that analysers see that. */
#define FAIL(error, status, ...) (ph_set_error(error, status, __VA_ARGS__), (status))
#define FAIL_MEMORY(error) FAIL(error, PHONG_ERROR_MEMORY, "out of memory")
/* Puts a place, such as a file's name, in front of the message of a call that has failed. */
#define FAIL_IN(error, status, place)                                                              \
    FAIL(error, status, "%s: %s", place, (error) ? (error)->message : "")

/* The arguments may include the error's present message, to put a place in front of it. */
PRINTF_LIKE(3) void ph_set_error(phong_error *error, phong_status status, const char *format, ...);

/* Replaces control characters with '?', so that a name from a file cannot steer a terminal. */
void ph_make_printable(char *text);

#endif
