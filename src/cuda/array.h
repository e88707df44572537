/* Memory on a GPU for results that other libraries take over. It outlives the renderer that filled
 * it, which must do so on the default stream. Any thread may make these calls. */
#ifndef PHONG_CUDA_ARRAY_H
#define PHONG_CUDA_ARRAY_H

#include "phong.h"

#include <stdatomic.h>

typedef struct cuda_array {
    void *bytes, *context;
    size_t size;
    int ordinal, device;
    atomic_size_t owners;
} cuda_array;

/* It starts with one owner. */
phong_status ph_cuda_array_create(int ordinal, size_t size, cuda_array **result,
                                  phong_error *error);
/* The last owner frees it, once the GPU has finished all that might be using it. */
void ph_cuda_array_release(cuda_array *array);

/* Makes later work on a stream wait until the array has been filled. */
phong_status ph_cuda_array_hand_over(const cuda_array *array, void *stream, phong_error *error);
/* Waits, and copies it to the host. */
phong_status ph_cuda_array_read(const cuda_array *array, void *to, phong_error *error);

#endif
