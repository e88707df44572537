/* The kernel's vectors, at the width that every processor of a family has. */
#ifndef PHONG_SCENE_BASELINE_LANES_H
#define PHONG_SCENE_BASELINE_LANES_H

#if defined(__x86_64__) || defined(__aarch64__)
#define LANES 4
#endif

#include "kernel/maths.h"

KERNEL vvec3 minimum3(vvec3 a, vvec3 b) {
    return (vvec3){minimum(a.x, b.x), minimum(a.y, b.y), minimum(a.z, b.z)};
}
KERNEL vvec3 maximum3(vvec3 a, vvec3 b) {
    return (vvec3){maximum(a.x, b.x), maximum(a.y, b.y), maximum(a.z, b.z)};
}

#endif
