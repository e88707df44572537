/* Draws views on an NVIDIA GPU. */
#ifndef PHONG_CUDA_DEVICE_H
#define PHONG_CUDA_DEVICE_H

#include "frame/passes.h"

typedef struct cuda_device cuda_device;

phong_status ph_cuda_create(int ordinal, cuda_device **result, phong_error *error);
void ph_cuda_destroy(cuda_device *device);

/* Prepares the frames of the view at index, and gives its targets with their strides filled in.
 * Several threads may call it at once, without workers. */
typedef phong_status view_source(const void *context, size_t index, frame_set *frames,
                                 phong_passes *targets, pool *workers, phong_error *error);

typedef struct cuda_order {
    const phong_scene *scene; /* complete */
    size_t count;
    view_source *prepare;
    const void *context;
    pool *workers;
    bool on_device; /* the targets are there, and the work is left running on the stream */
    void *stream;
} cuda_order;

phong_status ph_cuda_draw(cuda_device *device, const cuda_order *order, phong_error *error);

#endif
