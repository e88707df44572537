/* The kernels' entry points. All else is C, which the tests also compile for the host. */
#include "phong.h"

#include <math.h>
#include <string.h>

/* After the system's headers, every inline function is ours, and is meant for the GPU. */
#define inline __device__ inline

namespace phong { /* keeps any, all and the like apart from CUDA's own */
#include "cuda/kernels/all.h"

#define DEFINE_ENTRY(name)                                                                         \
    extern "C" __global__ __launch_bounds__(BLOCK_THREADS) void phong_##name(                      \
        const __grid_constant__ launch job) {                                                      \
        run_##name(&job, {{blockIdx.x, blockIdx.y, blockIdx.z}, gridDim.x, threadIdx.x});          \
    }
EACH_KERNEL(DEFINE_ENTRY)
} // namespace phong
