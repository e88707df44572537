/* All that the kernels use of the GPU. No thread waits for another or shares memory with its block,
 * so a processor can run them one after another, in any order. */
#ifndef PHONG_CUDA_KERNELS_THREADS_H
#define PHONG_CUDA_KERNELS_THREADS_H

#include "cuda/launch.h"

typedef struct thread {
    uint32_t block[3], blocks_across, in_block;
} thread;

/* These two count along the grid's first axis. */
KERNEL uint32_t thread_number(thread self) { return self.block[0] * BLOCK_THREADS + self.in_block; }
KERNEL uint32_t thread_count(thread self) { return self.blocks_across * BLOCK_THREADS; }

#ifdef __CUDACC__
#define ATOMIC(name, type, cuda_type, cuda_function, result)                                       \
    KERNEL type name(type *place, type value) {                                                    \
        __builtin_assume(__isGlobal(place));                                                       \
        return cuda_function((cuda_type *)place, value);                                           \
    }
KERNEL int lowest_bit(uint32_t bits) { return __ffs((int)bits) - 1; }
#else
#define ATOMIC(name, type, cuda_type, cuda_function, result)                                       \
    KERNEL type name(__typeof__(type) *place, type value) {                                        \
        const type old = *place;                                                                   \
        *place = (result);                                                                         \
        return old;                                                                                \
    }
KERNEL int lowest_bit(uint32_t bits) { return __builtin_ctz(bits); }
#endif

/* Each gives the value that it found. */
ATOMIC(atomic_add, uint32_t, unsigned, atomicAdd, old + value)
ATOMIC(atomic_add_wide, uint64_t, unsigned long long, atomicAdd, old + value)
ATOMIC(atomic_raise, int32_t, int, atomicMax, old > value ? old : value)
ATOMIC(atomic_raise_wide, uint64_t, unsigned long long, atomicMax, old > value ? old : value)
ATOMIC(atomic_swap, uint32_t, unsigned, atomicExch, value)

/* For a QUAD_ALIGNED type, of which nvcc would otherwise load one number at a time. */
#define ON_BOUNDARY(pointer) ((__typeof__(pointer))__builtin_assume_aligned(pointer, 16))

#endif
