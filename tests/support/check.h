/* cmocka, and the assertions that most tests need. */
#ifndef PHONG_TESTS_CHECK_H
#define PHONG_TESTS_CHECK_H

#include "phong.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

/* The call passes &error, which this declares. */
#define assert_ok(call)                                                                            \
    do {                                                                                           \
        phong_error error = {0};                                                                   \
        if ((call) != PHONG_OK)                                                                    \
            fail_msg("%s: %s", #call, error.message);                                              \
    } while (0)

#define assert_near(actual, expected, tolerance)                                                   \
    do {                                                                                           \
        const double got = (actual), wanted = (expected);                                          \
        if (!(fabs(got - wanted) <= (tolerance)))                                                  \
            fail_msg("%s is %.9g, not %.9g", #actual, got, wanted);                                \
    } while (0)

/* Repeatable: uniform from low up to high. Any seed will do. */
double random_between(uint64_t *seed, double low, double high);

#endif
