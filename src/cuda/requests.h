/* What may be asked of a GPU. This needs no driver. */
#ifndef PHONG_CUDA_REQUESTS_H
#define PHONG_CUDA_REQUESTS_H

#include "phong.h"

/* Of "cuda" or "cuda:N", the GPU's number; of "cpu" or NULL, -1. */
phong_status ph_parse_device(const char *name, int *ordinal, phong_error *error);
/* Refuses by name what only the CPU draws. */
phong_status ph_cuda_check_view(const phong_view *view, phong_error *error);

#endif
