#include "cuda/card.h"

#include "base/memory.h"

/* The compiled kernels, where the build has found nvcc. */
#ifdef PHONG_FATBIN
__asm__(".pushsection .rodata\n"
        ".balign 16\n"
        "ph_fatbin: .incbin \"" PHONG_FATBIN "\"\n"
        ".popsection");
extern const char ph_fatbin[] __attribute__((visibility("hidden")));
#else
static const char ph_fatbin[16];
#endif

/* In a build without them, that is the failure to tell of. */
static phong_status blame_missing_kernels(phong_status status, phong_error *error) {
    if (status == PHONG_OK || ph_fatbin[0] != 0)
        return status;
    return FAIL(error, PHONG_ERROR_UNSUPPORTED,
                "this build of phong has no CUDA kernels: build it where nvcc is installed");
}

static phong_status load_kernels(card *self, phong_error *error) {
    TRY(blame_missing_kernels(CUDA(cuModuleLoadData, &self->module, ph_fatbin), error));
#define FIND_KERNEL(name)                                                                          \
    TRY(CUDA(cuModuleGetFunction, &self->kernels[KERNEL_##name], self->module, "phong_" #name));
    EACH_KERNEL(FIND_KERNEL)
    TRY(CUDA(cuStreamCreate, &self->own_stream, CU_STREAM_NON_BLOCKING));
    return CUDA(cuEventCreate, &self->finished, CU_EVENT_DISABLE_TIMING);
}

phong_status ph_card_open(card *self, int ordinal, phong_error *error) {
    self->ordinal = ordinal;
    TRY(ph_cuda_check_fork(error));
    TRY(blame_missing_kernels(ph_cuda_start(error), error));
    const int found = ph_cuda.cuDeviceGet(&self->device, self->ordinal);
    if (found == CUDA_ERROR_INVALID_DEVICE)
        return FAIL(error, PHONG_ERROR_UNSUPPORTED, "there is no GPU number %d", self->ordinal);
    TRY(ph_cuda_check(found, "cuDeviceGet", error));
    TRY(CUDA(cuDeviceGetAttribute, &self->processors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
             self->device));
    TRY(CUDA(cuDevicePrimaryCtxRetain, &self->context, self->device));
    TRY(CUDA(cuCtxPushCurrent, self->context));
    const phong_status status = load_kernels(self, error);
    (void)ph_cuda.cuCtxPopCurrent(&(void *){NULL});
    return status;
}

void ph_card_close(card *self) {
    if (!self->context || ph_cuda_is_forked())
        return;
    if (ph_cuda.cuCtxPushCurrent(self->context) == 0) {
        if (self->finished)
            (void)ph_cuda.cuEventDestroy(self->finished);
        if (self->own_stream)
            (void)ph_cuda.cuStreamDestroy(self->own_stream);
        if (self->module)
            (void)ph_cuda.cuModuleUnload(self->module);
        (void)ph_cuda.cuCtxPopCurrent(&(void *){NULL});
    }
    (void)ph_cuda.cuDevicePrimaryCtxRelease(self->device);
}

phong_status ph_card_enter(card *self, void *stream, phong_error *error) {
    TRY(ph_cuda_check_fork(error));
    TRY(CUDA(cuCtxPushCurrent, self->context));
    self->stream = stream;
    const phong_status status = CUDA(cuStreamWaitEvent, stream, self->finished, 0);
    if (status != PHONG_OK)
        (void)ph_cuda.cuCtxPopCurrent(&(void *){NULL});
    return status;
}

phong_status ph_card_leave(card *self, phong_status work, phong_error *error) {
    const int recorded = ph_cuda.cuEventRecord(self->finished, self->stream);
    const int popped = ph_cuda.cuCtxPopCurrent(&(void *){NULL});
    TRY(work);
    TRY(ph_cuda_check(recorded, "cuEventRecord", error));
    return ph_cuda_check(popped, "cuCtxPopCurrent", error);
}

phong_status ph_card_run(const card *self, kernel_name name, grid blocks, const struct launch *job,
                         phong_error *error) {
    return CUDA(cuLaunchKernel, self->kernels[name], blocks.x, blocks.y, blocks.z, BLOCK_THREADS, 1,
                1, 0, self->stream, (void *[]){(void *)job}, NULL);
}

phong_status ph_card_reserve(const card *self, card_buffer *buffer, size_t size,
                             phong_error *error) {
    if (buffer->bytes && size <= buffer->size)
        return PHONG_OK;
    size = MAX(size + (buffer->bytes ? size / 8 : 0), 16); /* what has grown may grow again */
    ph_card_release(self, buffer);
    void *memory = NULL;
    TRY(buffer->on_host ? CUDA(cuMemAllocHost, &memory, size) : CUDA(cuMemAlloc, &memory, size));
    buffer->bytes = memory;
    buffer->size = size;
    return PHONG_OK;
}

/* These can fail only once the context is lost, which the next call that is checked reports. */
void ph_card_release(const card *self, card_buffer *buffer) {
    if (buffer->bytes && !ph_cuda_is_forked()) {
        (void)ph_cuda.cuStreamSynchronize(self->stream);
        (void)(buffer->on_host ? ph_cuda.cuMemFreeHost : ph_cuda.cuMemFree)(buffer->bytes);
    }
    *buffer = (card_buffer){.on_host = buffer->on_host};
}
