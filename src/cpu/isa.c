#include "cpu/isa.h"

#include "base/memory.h"

#include <string.h>

extern const backend ph_scalar_backend, ph_sse_backend, ph_avx2_backend, ph_avx512_backend,
    ph_neon_backend;

phong_status ph_choose_backend(const char *name, const backend **chosen, phong_error *error) {
#if defined(__x86_64__)
    const bool sse = __builtin_cpu_supports("sse4.1");
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                      __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") &&
                        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
                        __builtin_cpu_supports("avx512vl");
#else
    const bool sse = false, avx2 = false, avx512 = false;
#endif
    /* The best comes first. The build defines each BUILT_ as a back end's address, or NULL. */
    const struct {
        const char *name;
        const backend *code;
        bool runs;
    } sets[] = {{"avx512", BUILT_avx512, avx512},
                {"avx2", BUILT_avx2, avx2},
                {"sse", BUILT_sse, sse},
                {"neon", BUILT_neon, true},
                {"scalar", BUILT_scalar, true}};
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        if (name ? strcmp(name, sets[i].name) != 0 : !sets[i].runs || !sets[i].code)
            continue;
        *chosen = sets[i].code;
        if (sets[i].runs && sets[i].code)
            return PHONG_OK;
        return FAIL(error, PHONG_ERROR_UNSUPPORTED, "this %s cannot run %s",
                    sets[i].code ? "processor" : "build", name);
    }
    if (!name)
        return FAIL(error, PHONG_ERROR_UNSUPPORTED,
                    "this build has no instruction set that the processor can run");
    return FAIL(error, PHONG_ERROR_ARGUMENT,
                "unknown instruction set '%s': use scalar, sse, avx2, avx512 or neon", name);
}
