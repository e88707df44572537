#include "cuda/requests.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

phong_status ph_parse_device(const char *name, int *ordinal, phong_error *error) {
    *ordinal = !name || strcmp(name, "cpu") == 0 ? -1 : 0;
    if (*ordinal < 0 || strcmp(name, "cuda") == 0)
        return PHONG_OK;
    const char *number = strncmp(name, "cuda:", 5) == 0 ? name + 5 : "";
    const size_t digits = strspn(number, "0123456789");
    if (digits == 0 || digits > 3 || number[digits])
        return FAIL(error, PHONG_ERROR_ARGUMENT, "the device must be cpu, cuda or cuda:N, not '%s'",
                    name);
    *ordinal = (int)strtol(number, NULL, 10);
    return PHONG_OK;
}

phong_status ph_cuda_check_view(const phong_view *view, phong_error *error) {
    if (view->edges != PHONG_EDGES_NONE)
        return FAIL(error, PHONG_ERROR_UNSUPPORTED, "the device cuda cannot draw edges; cpu can");
    return PHONG_OK;
}
