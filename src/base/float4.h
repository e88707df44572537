/* x, y, z and one more float in a register, for loops over whole meshes. */
#ifndef PHONG_BASE_FLOAT4_H
#define PHONG_BASE_FLOAT4_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef float float2 __attribute__((vector_size(8)));
typedef float float4 __attribute__((vector_size(16)));
typedef int32_t int4 __attribute__((vector_size(16)));

/* Four of the eight lanes of a and b. */
#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (int4){__VA_ARGS__})
#endif

/* Reads four floats. What works on x, y and z leaves the fourth out of account. */
static inline float4 fload(const float *xyz) {
    float4 all;
    memcpy(&all, xyz, sizeof all);
    return all;
}

static inline void fstore(float4 a, float xyz[3]) {
    const float2 xy = {a[0], a[1]};
    memcpy(xyz, &xy, sizeof xy);
    xyz[2] = a[2];
}

/* Touches no fourth float, which may be another thread's. */
static inline void fadd_to(float xyz[3], float4 a) {
    float2 xy;
    memcpy(&xy, xyz, sizeof xy);
    xy += (float2){a[0], a[1]};
    memcpy(xyz, &xy, sizeof xy);
    xyz[2] += a[2];
}

static inline float fdot(float4 a, float4 b) {
    const float4 products = a * b;
    return products[0] + products[1] + products[2];
}

/* The sum of x, y and z of each, and then that of the last again. */
static inline float4 fsums(float4 a, float4 b, float4 c) {
    const float4 xy = SHUFFLE(a, b, 0, 4, 1, 5), zw = SHUFFLE(a, b, 2, 6, 3, 7);
    return SHUFFLE(xy, c, 0, 1, 4, 4) + SHUFFLE(xy, c, 2, 3, 5, 5) + SHUFFLE(zw, c, 0, 1, 6, 6);
}

static inline bool fevery(int4 mask) {
    uint64_t halves[2];
    memcpy(halves, &mask, sizeof halves);
    return (halves[0] & halves[1]) == UINT64_MAX;
}

static inline float4 frotate(float4 a) { return (float4){a[1], a[2], a[0], a[3]}; }
static inline float4 fcross(float4 a, float4 b) { return frotate(a * frotate(b) - frotate(a) * b); }

static inline float4 fchoose(int4 mask, float4 yes, float4 no) {
    return (float4)((mask & (int4)yes) | (~mask & (int4)no));
}

static inline float4 fminimum4(float4 a, float4 b) { return fchoose(a < b, a, b); }
static inline float4 fmaximum4(float4 a, float4 b) { return fchoose(a > b, a, b); }

/* Zero if it is too short to have a direction. */
static inline float4 fnormalize(float4 a) {
    const float squared = fdot(a, a);
    return a * (squared > 1e-37F ? 1 / sqrtf(squared) : 0);
}

#endif
