#include "cpu/isa.h"

#include "base/memory.h"

#include <string.h>

extern const backend ph_scalar_backend, ph_sse_backend, ph_avx2_backend, ph_avx512_backend,
    ph_neon_backend;

phong_status ph_choose_backend(const char *name, const backend **chosen, phong_error *error) {
    static const char *const names[] = {"avx512", "avx2", "sse", "neon", "scalar"}; /* best first */
    const backend *usable[COUNT_OF(names)] = {[4] = &ph_scalar_backend};
#if defined(__x86_64__)
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                      __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") &&
                        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
                        __builtin_cpu_supports("avx512vl");
    usable[0] = avx512 ? &ph_avx512_backend : NULL;
    usable[1] = avx2 ? &ph_avx2_backend : NULL;
    usable[2] = __builtin_cpu_supports("sse4.1") ? &ph_sse_backend : NULL;
#elif defined(__aarch64__)
    usable[3] = &ph_neon_backend;
#endif
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (name ? strcmp(name, names[i]) != 0 : !usable[i])
            continue;
        *chosen = usable[i];
        return usable[i]
                   ? PHONG_OK
                   : FAIL(error, PHONG_ERROR_UNSUPPORTED, "this processor cannot run %s", name);
    }
    return FAIL(error, PHONG_ERROR_ARGUMENT,
                "unknown instruction set '%s': use scalar, sse, avx2, avx512 or neon", name);
}
