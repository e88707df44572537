/* A stand-in for NVIDIA's driver, which runs the kernels' threads on the host, one after another.
 * Tests put it in the real one's place through LD_LIBRARY_PATH. */
#ifndef PHONG_TESTS_CUDA_HOST_DRIVER_H
#define PHONG_TESTS_CUDA_HOST_DRIVER_H

#include <stdbool.h>
#include <stddef.h>

/* The library's variable "host_gpu". */
typedef struct host_gpu_state {
    size_t memory_limit;  /* bytes; 0 for none */
    size_t calls_to_fail; /* the call that counts this down to 0 fails */
    bool just_failed, failed_before_freeing;
    size_t memory_used, handles, contexts_pushed;
    size_t launches, bytes_sent;
} host_gpu_state;

#endif
