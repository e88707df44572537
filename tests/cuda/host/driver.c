#include "cuda/driver.h"

#include "cuda/host/driver.h"
#include "cuda/kernels/all.h"

#include <stdlib.h>

#pragma GCC visibility push(default)
#define DECLARE(name, suffix, ...) int name(__VA_ARGS__) __asm__(#name #suffix);
EACH_DRIVER_CALL(DECLARE)
host_gpu_state host_gpu;
#pragma GCC visibility pop

enum { CUDA_ERROR_INVALID_CONTEXT = 201, CUDA_ERROR_UNKNOWN = 999 };

/* How a call that only needs a context ends. Those that release something always succeed. */
static int outcome(void) {
    host_gpu.just_failed = host_gpu.calls_to_fail > 0 && --host_gpu.calls_to_fail == 0;
    if (host_gpu.just_failed)
        return CUDA_ERROR_UNKNOWN;
    return host_gpu.contexts_pushed > 0 ? 0 : CUDA_ERROR_INVALID_CONTEXT;
}

static int outcome_without_context(void) {
    const int result = outcome();
    return result == CUDA_ERROR_INVALID_CONTEXT ? 0 : result;
}

static int open_handle(void **handle, int result) {
    *handle = result == 0 ? &host_gpu : NULL;
    host_gpu.handles += result == 0;
    return result;
}

static int close_handle(const void *handle) {
    host_gpu.handles--;
    return handle == &host_gpu ? 0 : CUDA_ERROR_INVALID_VALUE;
}

/* ---- Devices, contexts, streams and events. All work is done at once, so nothing waits ---- */

int cuInit(unsigned flags) { return flags ? CUDA_ERROR_INVALID_VALUE : 0; }

int cuGetErrorString(int result, const char **text) {
    *text = result == CUDA_ERROR_UNKNOWN ? "planted failure" : "misuse";
    return 0;
}

int cuDeviceGet(int *device, int ordinal) {
    *device = ordinal;
    return ordinal == 0 ? outcome_without_context() : CUDA_ERROR_INVALID_DEVICE;
}

int cuDeviceGetAttribute(int *value, int which, int device) {
    *value = which == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT && device == 0;
    return outcome_without_context();
}

int cuDevicePrimaryCtxRetain(void **context, int device) {
    return open_handle(context,
                       device == 0 ? outcome_without_context() : CUDA_ERROR_INVALID_DEVICE);
}

int cuDevicePrimaryCtxRelease(int device) { return close_handle(device == 0 ? &host_gpu : NULL); }

int cuCtxPushCurrent(void *context) {
    host_gpu.contexts_pushed++;
    return context == &host_gpu ? 0 : CUDA_ERROR_INVALID_CONTEXT;
}

int cuCtxPopCurrent(void **context) {
    *context = &host_gpu;
    host_gpu.contexts_pushed--;
    return 0;
}

static int outcome_on(const void *handle) {
    return !handle || handle == &host_gpu ? outcome() : CUDA_ERROR_INVALID_VALUE;
}

static int open_with(void **handle, unsigned flags, unsigned expected) {
    return open_handle(handle, flags == expected ? outcome() : CUDA_ERROR_INVALID_VALUE);
}

int cuCtxSynchronize(void) { return outcome(); }
int cuStreamCreate(void **stream, unsigned flags) {
    return open_with(stream, flags, CU_STREAM_NON_BLOCKING);
}
int cuEventCreate(void **event, unsigned flags) {
    return open_with(event, flags, CU_EVENT_DISABLE_TIMING);
}
int cuStreamDestroy(void *stream) { return close_handle(stream); }
int cuEventDestroy(void *event) { return close_handle(event); }
int cuStreamSynchronize(void *stream) { return outcome_on(stream); }
int cuEventSynchronize(void *event) { return event ? outcome() : CUDA_ERROR_INVALID_VALUE; }
int cuEventRecord(void *event, void *stream) {
    return event ? outcome_on(stream) : CUDA_ERROR_INVALID_VALUE;
}

int cuStreamWaitEvent(void *stream, void *event, unsigned flags) {
    return event && flags == 0 ? outcome_on(stream) : CUDA_ERROR_INVALID_VALUE;
}

/* ---- Memory ---- */

typedef struct allocation {
    char *bytes;
    size_t size;
    struct allocation *next;
} allocation;

static allocation *allocations;

static bool is_on_gpu(const void *memory, size_t size) {
    for (const allocation *each = allocations; each; each = each->next)
        if ((uintptr_t)memory - (uintptr_t)each->bytes < each->size)
            return size <= each->size - ((uintptr_t)memory - (uintptr_t)each->bytes);
    return false;
}

/* New memory holds rubbish. */
int cuMemAllocHost(void **memory, size_t size) {
    const int result = size > 0 ? outcome() : CUDA_ERROR_INVALID_VALUE;
    if (result != 0)
        return result;
    *memory = malloc(size);
    if (!*memory)
        return CUDA_ERROR_OUT_OF_MEMORY;
    memset(*memory, 0xa5, size);
    host_gpu.handles++;
    return 0;
}

int cuMemFreeHost(void *memory) {
    free(memory);
    host_gpu.failed_before_freeing |= host_gpu.just_failed;
    return close_handle(&host_gpu);
}

int cuMemAlloc(void **memory, size_t size) {
    if (host_gpu.memory_limit && host_gpu.memory_used + size > host_gpu.memory_limit)
        return CUDA_ERROR_OUT_OF_MEMORY;
    allocation *added = malloc(sizeof *added);
    const int result = added ? cuMemAllocHost(memory, size) : CUDA_ERROR_OUT_OF_MEMORY;
    if (result != 0) {
        free(added);
        return result;
    }
    *added = (allocation){*memory, size, allocations};
    allocations = added;
    host_gpu.memory_used += size;
    return 0;
}

int cuMemFree(void *memory) {
    allocation **link = &allocations;
    while (*link && (*link)->bytes != memory)
        link = &(*link)->next;
    allocation *found = *link;
    if (!found)
        abort();
    *link = found->next;
    host_gpu.memory_used -= found->size;
    free(found);
    return cuMemFreeHost(memory);
}

int cuPointerGetAttribute(void *value, int which, const void *memory) {
    *(int *)value = 0;
    return which == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL && is_on_gpu(memory, 1)
               ? 0
               : CUDA_ERROR_INVALID_VALUE;
}

static int copy(void *to, const void *from, size_t size, const void *on_gpu, void *stream) {
    const int result = is_on_gpu(on_gpu, size) ? outcome_on(stream) : CUDA_ERROR_INVALID_VALUE;
    if (result == 0)
        memcpy(to, from, size);
    return result;
}

int cuMemcpyHtoDAsync(void *to, const void *from, size_t size, void *stream) {
    host_gpu.bytes_sent += size;
    return copy(to, from, size, to, stream);
}

int cuMemcpyDtoHAsync(void *to, const void *from, size_t size, void *stream) {
    return copy(to, from, size, from, stream);
}

int cuMemsetD8Async(void *to, unsigned char value, size_t size, void *stream) {
    const int result = is_on_gpu(to, size) ? outcome_on(stream) : CUDA_ERROR_INVALID_VALUE;
    if (result == 0)
        memset(to, value, size);
    return result;
}

/* ---- Kernels ---- */

typedef struct kernel {
    const char *name;
    void (*run)(const launch *job, thread self);
} kernel;

#define LIST_KERNEL(name) {"phong_" #name, run_##name},
static kernel kernels[] = {EACH_KERNEL(LIST_KERNEL)};

int cuModuleLoadData(void **module, const void *image) {
    return open_handle(module, image ? outcome() : CUDA_ERROR_INVALID_VALUE);
}

int cuModuleUnload(void *module) { return close_handle(module); }

int cuModuleGetFunction(void **function, void *module, const char *name) {
    for (kernel *each = kernels; each < kernels + KERNEL_COUNT; each++)
        if (strcmp(each->name, name) == 0)
            *function = each;
    return outcome_on(module);
}

/* From the last thread to the first, which is not the order of the scene. */
int cuLaunchKernel(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                   void *stream, void **parameters, void **extra) {
    const size_t blocks = (size_t)grid_x * grid_y * grid_z;
    if (blocks == 0 || (grid_y | grid_z) > UINT16_MAX || block_x != BLOCK_THREADS ||
        block_y * block_z != 1 || shared_bytes || extra)
        return CUDA_ERROR_INVALID_VALUE;
    const int result = outcome_on(stream);
    for (size_t block = blocks; result == 0 && block-- > 0;) {
        thread self = {{(uint32_t)(block % grid_x), (uint32_t)(block / grid_x % grid_y),
                        (uint32_t)(block / grid_x / grid_y)},
                       grid_x};
        for (self.in_block = BLOCK_THREADS; self.in_block-- > 0;)
            ((const kernel *)function)->run(parameters[0], self);
    }
    host_gpu.launches++;
    return result;
}
