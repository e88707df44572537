/* The kernel's vectors, at the width that every processor of a family has. */
#ifndef PHONG_SCENE_BASELINE_LANES_H
#define PHONG_SCENE_BASELINE_LANES_H

#if defined(__x86_64__) || defined(__aarch64__)
#define LANES 4
#endif

#include "base/float4.h"
#include "kernel/maths.h"

KERNEL float4 in_lane(vvec3 a, size_t lane) {
    float values[3][LANES];
    memcpy(values, &a, sizeof values);
    return (float4){values[0][lane], values[1][lane], values[2][lane]};
}

/* Zero in the other lanes. Unlike choose3, it needs no instruction beyond the baseline. */
KERNEL vvec3 keep3(vmask mask, vvec3 a) {
    return (vvec3){keep(mask, a.x), keep(mask, a.y), keep(mask, a.z)};
}

#endif
