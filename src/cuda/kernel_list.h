/* The kernels that run on the GPU. */
#ifndef PHONG_CUDA_KERNEL_LIST_H
#define PHONG_CUDA_KERNEL_LIST_H

#define EACH_KERNEL(X)                                                                             \
    X(cull)                                                                                        \
    X(set_up_plain)                                                                                \
    X(set_up_any)                                                                                  \
    X(fill_solid)                                                                                  \
    X(fill_any)                                                                                    \
    X(sort_layers)                                                                                 \
    X(shade_plain)                                                                                 \
    X(shade_mapped)                                                                                \
    X(shade_any)                                                                                   \
    X(write_passes)                                                                                \
    X(write_keys)                                                                                  \
    X(search_horizons)                                                                             \
    X(smooth_occlusion)

#define NUMBER_KERNEL(name) KERNEL_##name,
typedef enum kernel_name { EACH_KERNEL(NUMBER_KERNEL) KERNEL_COUNT } kernel_name;

enum { BLOCK_THREADS = 128 };

#endif
