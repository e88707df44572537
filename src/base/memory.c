#include "base/memory.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

/* 0 if the product is too large for an allocation, and otherwise at least 1. */
static size_t total_bytes(size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX)
        return 0;
    return MAX(bytes, 1);
}

/* Faulting a large array in 4 kB at a time costs more than filling it. */
static void *prefer_huge_pages(void *block, size_t bytes) {
#ifdef MADV_HUGEPAGE
    if (block && bytes >= HUGE_PAGE) {
        const size_t lead = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
        (void)madvise((char *)block - lead, bytes + lead, MADV_HUGEPAGE);
    }
#endif
    return block;
}

void *ph_alloc(size_t count, size_t size) {
    const size_t bytes = total_bytes(count, size);
    return bytes ? prefer_huge_pages(malloc(bytes), bytes) : NULL;
}

void *ph_alloc_zeroed(size_t count, size_t size) {
    const size_t bytes = total_bytes(count, size);
    return bytes ? prefer_huge_pages(calloc(bytes, 1), bytes) : NULL;
}

void *ph_alloc_copy(const void *items, size_t count, size_t size) {
    void *copy = ph_alloc(count, size);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}

void *ph_alloc_aligned(size_t count, size_t size) {
    const size_t bytes = (total_bytes(count, size) + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return bytes ? prefer_huge_pages(aligned_alloc(CACHE_LINE, bytes), bytes) : NULL;
}

bool ph_resize(void *array_address, size_t count, size_t size) {
    const size_t bytes = total_bytes(count, size);
    void *array;
    memcpy(&array, array_address, sizeof array);
    array = bytes ? prefer_huge_pages(realloc(array, bytes), bytes) : NULL;
    if (array)
        memcpy(array_address, &array, sizeof array);
    return array != NULL;
}

bool ph_reserve(void *array_address, size_t *capacity, size_t count, size_t size) {
    if (count <= *capacity)
        return true;
    const size_t grown = MAX(count, *capacity * 2);
    if (!ph_resize(array_address, grown, size))
        return false;
    *capacity = grown;
    return true;
}
