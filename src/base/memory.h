/* Arrays whose size cannot overflow. All are released with free(). */
#ifndef PHONG_BASE_MEMORY_H
#define PHONG_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* These return NULL only on failure, also for a count of 0. */
void *ph_alloc(size_t count, size_t size);
void *ph_alloc_zeroed(size_t count, size_t size);
void *ph_alloc_copy(const void *items, size_t count, size_t size);
/* Starts on a cache line. */
void *ph_alloc_aligned(size_t count, size_t size);

/* Both take the address of the array's pointer, and leave the array alone if they fail. */
bool ph_resize(void *array_address, size_t count, size_t size);
/* Makes room for count items, growing geometrically. */
bool ph_reserve(void *array_address, size_t *capacity, size_t count, size_t size);

#define RESIZE(array, count) ph_resize(&(array), count, sizeof *(array))
#define RESERVE(array, capacity, count)                                                            \
    ((count) <= (capacity) || ph_reserve(&(array), &(capacity), count, sizeof *(array)))

#endif
