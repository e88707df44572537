#include "cuda/array.h"

#include "base/memory.h"
#include "cuda/driver.h"

typedef phong_status array_task(const cuda_array *array, void *argument, phong_error *error);

static phong_status in_context(const cuda_array *array, array_task *task, void *argument,
                               phong_error *error) {
    TRY(ph_cuda_check_fork(error));
    TRY(CUDA(cuCtxPushCurrent, array->context));
    const phong_status status = task(array, argument, error);
    (void)ph_cuda.cuCtxPopCurrent(&(void *){NULL});
    return status;
}

static phong_status allocate(const cuda_array *array, void *address, phong_error *error) {
    return CUDA(cuMemAlloc, address, MAX(array->size, 1));
}

static phong_status free_when_idle(const cuda_array *array, void *bytes, phong_error *error) {
    (void)array;
    TRY(ph_cuda_check(ph_cuda.cuCtxSynchronize(), "cuCtxSynchronize", error));
    return CUDA(cuMemFree, bytes);
}

static phong_status fill_in(cuda_array *array, phong_error *error) {
    TRY(ph_cuda_start(error));
    TRY(CUDA(cuDeviceGet, &array->device, array->ordinal));
    TRY(CUDA(cuDevicePrimaryCtxRetain, &array->context, array->device));
    return in_context(array, allocate, &array->bytes, error);
}

phong_status ph_cuda_array_create(int ordinal, size_t size, cuda_array **result,
                                  phong_error *error) {
    cuda_array *array = ph_alloc(1, sizeof *array);
    if (!array)
        return FAIL_MEMORY(error);
    *array = (cuda_array){.size = size, .ordinal = ordinal, .owners = 1};
    const phong_status status = fill_in(array, error);
    if (status == PHONG_OK)
        *result = array;
    else
        ph_cuda_array_release(array);
    return status;
}

void ph_cuda_array_release(cuda_array *array) {
    if (--array->owners > 0)
        return;
    if (array->bytes)
        (void)in_context(array, free_when_idle, array->bytes, NULL);
    if (array->context && !ph_cuda_is_forked())
        (void)ph_cuda.cuDevicePrimaryCtxRelease(array->device);
    free(array);
}

static phong_status wait_through(void *event, void *stream, phong_error *error) {
    TRY(CUDA(cuEventRecord, event, NULL));
    return CUDA(cuStreamWaitEvent, stream, event, 0);
}

static phong_status follow_default_stream(const cuda_array *array, void *stream,
                                          phong_error *error) {
    void *event;
    (void)array;
    TRY(CUDA(cuEventCreate, &event, CU_EVENT_DISABLE_TIMING));
    const phong_status status = wait_through(event, stream, error);
    (void)ph_cuda.cuEventDestroy(event); /* the driver keeps it until it has served */
    return status;
}

phong_status ph_cuda_array_hand_over(const cuda_array *array, void *stream, phong_error *error) {
    return in_context(array, follow_default_stream, stream, error);
}

static phong_status copy_to_host(const cuda_array *array, void *to, phong_error *error) {
    TRY(CUDA(cuMemcpyDtoHAsync, to, array->bytes, array->size, NULL));
    return CUDA(cuStreamSynchronize, NULL);
}

phong_status ph_cuda_array_read(const cuda_array *array, void *to, phong_error *error) {
    return in_context(array, copy_to_host, to, error);
}
