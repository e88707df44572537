/* The few calls that we make of NVIDIA's driver, which is loaded when a GPU is first asked for.
 * They are declared here so that the library builds without the CUDA toolkit. Handles and addresses
 * on the GPU are all pointers, and each call gives 0 or the number of an error. */
#ifndef PHONG_CUDA_DRIVER_H
#define PHONG_CUDA_DRIVER_H

#include "base/error.h"

/* The name, what the driver adds to it, and the parameters. */
#define EACH_DRIVER_CALL(X)                                                                        \
    X(cuInit, , unsigned flags)                                                                    \
    X(cuGetErrorString, , int result, const char **text)                                           \
    X(cuDeviceGet, , int *device, int ordinal)                                                     \
    X(cuDeviceGetAttribute, , int *value, int which, int device)                                   \
    X(cuDevicePrimaryCtxRetain, , void **context, int device)                                      \
    X(cuDevicePrimaryCtxRelease, _v2, int device)                                                  \
    X(cuCtxPushCurrent, _v2, void *context)                                                        \
    X(cuCtxPopCurrent, _v2, void **context)                                                        \
    X(cuCtxSynchronize, , void)                                                                    \
    X(cuModuleLoadData, , void **module, const void *image)                                        \
    X(cuModuleUnload, , void *module)                                                              \
    X(cuModuleGetFunction, , void **function, void *module, const char *name)                      \
    X(cuMemAlloc, _v2, void **memory, size_t size)                                                 \
    X(cuMemFree, _v2, void *memory)                                                                \
    X(cuMemAllocHost, _v2, void **memory, size_t size)                                             \
    X(cuMemFreeHost, , void *memory)                                                               \
    X(cuPointerGetAttribute, , void *value, int which, const void *memory)                         \
    X(cuMemcpyHtoDAsync, _v2, void *to, const void *from, size_t size, void *stream)               \
    X(cuMemcpyDtoHAsync, _v2, void *to, const void *from, size_t size, void *stream)               \
    X(cuMemsetD8Async, , void *to, unsigned char value, size_t size, void *stream)                 \
    X(cuStreamCreate, , void **stream, unsigned flags)                                             \
    X(cuStreamDestroy, _v2, void *stream)                                                          \
    X(cuStreamSynchronize, , void *stream)                                                         \
    X(cuStreamWaitEvent, , void *stream, void *event, unsigned flags)                              \
    X(cuEventCreate, , void **event, unsigned flags)                                               \
    X(cuEventDestroy, _v2, void *event)                                                            \
    X(cuEventRecord, , void *event, void *stream)                                                  \
    X(cuEventSynchronize, , void *event)                                                           \
    X(cuLaunchKernel, , void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,         \
      unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes, void *stream,   \
      void **parameters, void **extra)

/* From cuda.h. */
enum {
    CUDA_ERROR_INVALID_VALUE = 1,
    CUDA_ERROR_OUT_OF_MEMORY = 2,
    CUDA_ERROR_INVALID_DEVICE = 101,
    CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16,
    CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL = 9,
    CU_STREAM_NON_BLOCKING = 1,
    CU_EVENT_DISABLE_TIMING = 2
};

#define DECLARE_DRIVER_CALL(name, suffix, ...) __typeof__(int(__VA_ARGS__)) *(name);
typedef struct cuda_driver {
    EACH_DRIVER_CALL(DECLARE_DRIVER_CALL)
} cuda_driver;

/* Filled in once ph_cuda_start has succeeded. */
extern cuda_driver ph_cuda;

/* Loads and starts the driver, the first time. */
phong_status ph_cuda_start(phong_error *error);
/* Whether this process was forked from one that had started it. Then no call may be made. */
bool ph_cuda_is_forked(void);
phong_status ph_cuda_check_fork(phong_error *error);

phong_status ph_cuda_check(int result, const char *call, phong_error *error);

/* Makes a call, and yields a status. It fills in the caller's variable error. */
#define CUDA(call, ...) ph_cuda_check(ph_cuda.call(__VA_ARGS__), #call, error)

#endif
