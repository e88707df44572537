#include "cuda/requests.h"

#include "base/error.h"
#include "base/memory.h"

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
    const struct {
        bool wanted;
        const char *name;
    } features[] = {{view->shadows, "shadows"},
                    {view->occlusion, "occlusion"},
                    {view->ground, "the ground"},
                    {view->edges != PHONG_EDGES_NONE, "edges"}};
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (features[i].wanted)
            return FAIL(error, PHONG_ERROR_UNSUPPORTED, "the device cuda cannot draw %s; cpu can",
                        features[i].name);
    return PHONG_OK;
}
