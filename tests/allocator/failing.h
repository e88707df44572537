/* Makes one allocation fail. In a program linked with this, the library's all come here. */
#ifndef PHONG_TESTS_ALLOCATOR_FAILING_H
#define PHONG_TESTS_ALLOCATOR_FAILING_H

#include <stdbool.h>
#include <stddef.h>

/* 1 is the next one, on any thread. */
void fail_allocation(long number);
/* Whether it came to that one. None fails after this. */
bool stop_failing(void);

void *failing_malloc(size_t size) __asm__("__wrap_malloc");

#endif
