/* Left alone, glibc gives most arrays fresh pages and returns them when they are freed, and an
 * ordinary model then spends a tenth of its time in page faults. */
#include "heap.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    LARGEST_IN_HEAP = 4 << 20, /* larger arrays ask for huge pages themselves */
    HEAP_BYTES = 32 << 20      /* of addresses; only what is touched takes memory */
};

void ph_prepare_heap(void) {
    (void)mallopt(M_MMAP_THRESHOLD, LARGEST_IN_HEAP);
    (void)mallopt(M_TRIM_THRESHOLD, 2 * HEAP_BYTES);
    (void)mallopt(M_TOP_PAD, HEAP_BYTES);
    char *before = sbrk(0), *volatile block = malloc(LARGEST_IN_HEAP / 4); /* grows the heap */
    (void)mallopt(M_TOP_PAD, LARGEST_IN_HEAP / 16);
    before -= (uintptr_t)before % (uintptr_t)getpagesize();
    (void)madvise(before, (size_t)((char *)sbrk(0) - before), MADV_HUGEPAGE);
    free(block);
}
