/* Small vectors and elementary functions over lanes. */
#ifndef PHONG_KERNEL_MATHS_H
#define PHONG_KERNEL_MATHS_H

#include "kernel/lanes.h"

#include <stddef.h>

/* Squared lengths below this count as zero. */
#define TINY 1e-36F

KERNEL vfloat absolute(vfloat v) { return from_bits(bits_of(v) & INT32_MAX); }
/* v, negated where sign is negative. */
KERNEL vfloat with_sign_of(vfloat v, vfloat sign) {
    return from_bits(bits_of(v) ^ (bits_of(sign) & INT32_MIN));
}
/* From 0 to 1; NaN gives 0. */
KERNEL vfloat saturate(vfloat v) { return minimum(maximum(v, splat(0)), splat(1)); }

KERNEL vint keep_int(vmask mask, vint v) { return bits_of(keep(mask, from_bits(v))); }

KERNEL float first_lane(vfloat v) {
    float values[LANES];
    store(values, v);
    return values[0];
}

KERNEL float largest_lane(vfloat v) {
    UNROLLED
    for (int step = LANES / 2; step > 0; step /= 2)
        v = maximum(v, swap_lanes(v, step));
    return first_lane(v);
}

KERNEL float least_lane(vfloat v) { return -largest_lane(-v); }

typedef struct vvec2 {
    vfloat x, y;
} vvec2;

KERNEL vvec2 sub2(vvec2 a, vvec2 b) { return (vvec2){a.x - b.x, a.y - b.y}; }
KERNEL vfloat dot2(vvec2 a, vvec2 b) { return mad(a.x, b.x, a.y * b.y); }
KERNEL vfloat cross2(vvec2 a, vvec2 b) { return mad(a.x, b.y, -(a.y * b.x)); }

KERNEL vvec2 choose2(vmask mask, vvec2 yes, vvec2 no) {
    return (vvec2){choose(mask, yes.x, no.x), choose(mask, yes.y, no.y)};
}

/* Also a colour. */
typedef struct vvec3 {
    vfloat x, y, z;
} vvec3;

KERNEL vvec3 splat3(const float xyz[3]) {
    return (vvec3){splat(xyz[0]), splat(xyz[1]), splat(xyz[2])};
}
KERNEL vvec3 grey(vfloat v) { return (vvec3){v, v, v}; }
KERNEL vvec3 xyz(vvec4 a) { return (vvec3){a.x, a.y, a.z}; }
KERNEL vvec4 with_w(vvec3 a, vfloat w) { return (vvec4){a.x, a.y, a.z, w}; }
KERNEL vvec3 add(vvec3 a, vvec3 b) { return (vvec3){a.x + b.x, a.y + b.y, a.z + b.z}; }
KERNEL vvec3 sub(vvec3 a, vvec3 b) { return (vvec3){a.x - b.x, a.y - b.y, a.z - b.z}; }
KERNEL vvec3 mul(vvec3 a, vvec3 b) { return (vvec3){a.x * b.x, a.y * b.y, a.z * b.z}; }
KERNEL vvec3 scale(vvec3 a, vfloat s) { return mul(a, grey(s)); }

/* a b + c */
KERNEL vvec3 mad3(vvec3 a, vvec3 b, vvec3 c) {
    return (vvec3){mad(a.x, b.x, c.x), mad(a.y, b.y, c.y), mad(a.z, b.z, c.z)};
}

KERNEL vvec3 choose3(vmask mask, vvec3 yes, vvec3 no) {
    return (vvec3){choose(mask, yes.x, no.x), choose(mask, yes.y, no.y), choose(mask, yes.z, no.z)};
}

KERNEL vvec3 minimum3(vvec3 a, vvec3 b) {
    return (vvec3){minimum(a.x, b.x), minimum(a.y, b.y), minimum(a.z, b.z)};
}
KERNEL vvec3 maximum3(vvec3 a, vvec3 b) {
    return (vvec3){maximum(a.x, b.x), maximum(a.y, b.y), maximum(a.z, b.z)};
}

KERNEL vvec3 saturate3(vvec3 a) { return (vvec3){saturate(a.x), saturate(a.y), saturate(a.z)}; }
KERNEL vfloat dot(vvec3 a, vvec3 b) { return mad(a.x, b.x, mad(a.y, b.y, a.z * b.z)); }
KERNEL vfloat length_squared(vvec3 a) {
    return mad(a.x, a.x, mad(a.y, a.y, mad(a.z, a.z, splat(TINY))));
}

KERNEL vvec3 cross(vvec3 a, vvec3 b) {
    return (vvec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Zero stays zero. */
KERNEL vvec3 normalize(vvec3 a) { return scale(a, inverse_sqrt(length_squared(a))); }

/* 1 - cos of the angle between unit vectors. Unlike 1 - dot(a, b), it stays precise when they
 * nearly agree. */
KERNEL vfloat versine(vvec3 a, vvec3 b) { return 0.5F * length_squared(sub(a, b)); }

/* The record of some floats that each lane's index picks. */
KERNEL vvec4 gather_records(const float *values, size_t floats, const uint32_t indices[LANES]) {
    const float *addresses[LANES];
    indices = in_memory(indices);
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        addresses[lane] = values + floats * indices[lane];
    return load_records(addresses);
}

/* The highest power's coefficient comes first. All of ours are minimax fits. */
KERNEL vvec3 polynomial3(vvec3 x, const float *coefficients, int count) {
    vvec3 sum = grey(splat(coefficients[0]));
    UNROLLED
    for (int i = 1; i < count; i++)
        sum = mad3(sum, x, grey(splat(coefficients[i])));
    return sum;
}

KERNEL vfloat polynomial(vfloat x, const float *coefficients, int count) {
    return polynomial3(grey(x), coefficients, count).x;
}

/* log2(1 + f) / f, while 1 + f is from sqrt(1/2) to sqrt(2). Pairs of terms make a shorter chain.
 */
KERNEL vfloat log2_over(vfloat f) {
    const vfloat square = f * f, high = mad(f, splat(-0.21153586F), splat(0.319827972F)),
                 middle = mad(f, splat(-0.365855039F), splat(0.479671113F)),
                 low = mad(f, splat(-0.721223523F), splat(1.44270303F));
    return mad(mad(high, square, middle), square, low);
}

/* log2 of x, to a relative 1e-5. The caller also gives x - 1, which is more precise near 1. */
KERNEL vfloat log2_near_one(vfloat x, vfloat x_minus_one) {
    const vint exponent =
        ((bits_of(x) & INT32_MAX) - 0x3f3504f3) >> 23; /* the constant is sqrt(1/2) */
    const vfloat mantissa = from_bits((vint)((vuint)bits_of(x) - ((vuint)exponent << 23)));
    const vfloat f = choose(equal_int(exponent, splat_int(0)), x_minus_one, mantissa - 1.0F);
    return mad(f, log2_over(f), to_float(exponent));
}

/* 2 to the x, to a relative 3e-6, for x up to 127. It stops at 2^-60, clear of slow subnormals. */
KERNEL vfloat power_of_two(vfloat x) {
    const float rounder = 0x1.8p23F; /* a sum with it has a whole number in its last bits */
    x = maximum(x, splat(-60));
    const vfloat whole = x + rounder, f = x - (whole - rounder), square = f * f;
    const vfloat high =
        mad(square, splat(0.00958315757F), mad(f, splat(0.0559065442F), splat(0.240240942F)));
    const vfloat fraction = mad(high, square, mad(f, splat(0.693124178F), splat(1)));
    return from_bits((vint)((vuint)bits_of(fraction) + ((vuint)bits_of(whole) << 23)));
}

/* 0 unless the base is above 0. */
KERNEL vfloat power(vfloat base, float exponent) {
    return keep(less(splat(0), base), power_of_two(exponent * log2_near_one(base, base - 1.0F)));
}

#endif
