/* For each name in EACH_KERNEL, run_NAME is what one of its threads does. */
#ifndef PHONG_CUDA_KERNELS_ALL_H
#define PHONG_CUDA_KERNELS_ALL_H

#include "cuda/kernels/cull.h"
#include "cuda/kernels/layers.h"
#include "cuda/kernels/maps.h"
#include "cuda/kernels/passes.h"
#include "cuda/kernels/set_up.h"
#include "cuda/kernels/shade.h"

#endif
