#include "allocator/failing.h"

#include <errno.h>
#include <stdatomic.h>

void *real_malloc(size_t size) __asm__("__real_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *real_realloc(void *block, size_t size) __asm__("__real_realloc");
void *real_aligned_alloc(size_t alignment, size_t size) __asm__("__real_aligned_alloc");
void *failing_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *failing_realloc(void *block, size_t size) __asm__("__wrap_realloc");
void *failing_aligned_alloc(size_t alignment, size_t size) __asm__("__wrap_aligned_alloc");

static atomic_long countdown; /* the allocation that takes it to 0 fails */

void fail_allocation(long number) { countdown = number; }
bool stop_failing(void) { return atomic_exchange(&countdown, 0) <= 0; }

static bool fails(void) {
    if (--countdown != 0)
        return false;
    errno = ENOMEM;
    return true;
}

void *failing_malloc(size_t size) { return fails() ? NULL : real_malloc(size); }
void *failing_calloc(size_t count, size_t size) {
    return fails() ? NULL : real_calloc(count, size);
}
void *failing_realloc(void *block, size_t size) {
    return fails() ? NULL : real_realloc(block, size);
}
void *failing_aligned_alloc(size_t alignment, size_t size) {
    return fails() ? NULL : real_aligned_alloc(alignment, size);
}
