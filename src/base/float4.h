/* x, y, z and one more float in a register, for loops over whole meshes. */
#ifndef PHONG_BASE_FLOAT4_H
#define PHONG_BASE_FLOAT4_H

#include <math.h>
#include <stdint.h>
#include <string.h>

typedef float float4 __attribute__((vector_size(16)));
typedef int32_t int4 __attribute__((vector_size(16)));

/* Reads four floats, and keeps three. */
static inline float4 fload(const float *xyz) {
    int4 bits;
    memcpy(&bits, xyz, sizeof bits);
    return (float4)(bits & (int4){-1, -1, -1, 0});
}

static inline void fstore(float4 a, float xyz[3]) { memcpy(xyz, &a, sizeof(float[3])); }

static inline float fdot(float4 a, float4 b) {
    const float4 products = a * b;
    return products[0] + products[1] + products[2];
}

static inline float4 frotate(float4 a) { return (float4){a[1], a[2], a[0], a[3]}; }
static inline float4 fcross(float4 a, float4 b) { return frotate(a * frotate(b) - frotate(a) * b); }

static inline float4 fchoose(int4 mask, float4 yes, float4 no) {
    return (float4)((mask & (int4)yes) | (~mask & (int4)no));
}

static inline float4 fminimum4(float4 a, float4 b) { return fchoose(a < b, a, b); }
static inline float4 fmaximum4(float4 a, float4 b) { return fchoose(a > b, a, b); }
static inline float4 fabs4(float4 a) { return (float4)((int4)a & INT32_MAX); }

/* Zero if it is too short to have a direction. */
static inline float4 fnormalize(float4 a) {
    const float squared = fdot(a, a);
    return a * (squared > 1e-37F ? 1 / sqrtf(squared) : 0);
}

#endif
