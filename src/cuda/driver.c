#include "cuda/driver.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

cuda_driver ph_cuda;

static phong_error start_failure;
static bool is_forked;

static void note_fork(void) { is_forked = true; }

static phong_status find_call(void *library, const char *symbol, void *field, phong_error *error) {
    void *found = dlsym(library, symbol);
    memcpy(field, &found, sizeof found);
    return found ? PHONG_OK
                 : FAIL(error, PHONG_ERROR_UNSUPPORTED, "NVIDIA's driver is too old: it has no %s",
                        symbol);
}

static phong_status load_driver(phong_error *error) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return FAIL(error, PHONG_ERROR_UNSUPPORTED, "cannot load NVIDIA's driver: %s", dlerror());
#define FIND_CALL(name, suffix, ...) TRY(find_call(library, #name #suffix, &ph_cuda.name, error));
    EACH_DRIVER_CALL(FIND_CALL)
    TRY(CUDA(cuInit, 0));
    return pthread_atfork(NULL, NULL, note_fork) == 0 ? PHONG_OK : FAIL_MEMORY(error);
}

static void start_once(void) { (void)load_driver(&start_failure); }

phong_status ph_cuda_start(phong_error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_once);
    if (start_failure.status != PHONG_OK)
        return FAIL(error, start_failure.status, "%s", start_failure.message);
    return ph_cuda_check_fork(error);
}

bool ph_cuda_is_forked(void) { return is_forked; }

phong_status ph_cuda_check_fork(phong_error *error) {
    return is_forked ? FAIL(error, PHONG_ERROR_UNSUPPORTED,
                            "CUDA cannot work in the fork of a process that has used it")
                     : PHONG_OK;
}

phong_status ph_cuda_check(int result, const char *call, phong_error *error) {
    if (result == 0)
        return PHONG_OK;
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
        return FAIL(error, PHONG_ERROR_MEMORY, "out of memory on the GPU");
    const char *text = NULL;
    (void)ph_cuda.cuGetErrorString(result, &text);
    return FAIL(error, PHONG_ERROR_UNSUPPORTED, "CUDA error %d in %s: %s", result, call,
                text ? text : "unknown error");
}
