/* Vectors of LANES numbers, and every intrinsic that the kernel uses.
 *
 * Operators work on vfloat and vint as on float and int, and at one lane that is what they are.
 * All of these round alike on every instruction set, except mad and the two approximate roots,
 * which nothing that decides coverage may use. */
#ifndef PHONG_KERNEL_LANES_H
#define PHONG_KERNEL_LANES_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifndef LANES
#define LANES 1
#endif

#ifndef KERNEL
#define KERNEL static inline __attribute__((always_inline))
#endif
/* A KERNEL_CALL is too large to repeat at each use. */
#ifdef __CUDACC__
#define KERNEL_CALL static __device__ __attribute__((noinline, unused))
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#else
#define KERNEL_CALL static __attribute__((noinline, unused))
#define ROLLED _Pragma("GCC unroll 1")
#ifndef UNROLLED
#define UNROLLED _Pragma("GCC unroll 16")
#endif
#endif

#if LANES == 1
typedef float vfloat;
typedef int32_t vint;
typedef uint32_t vuint;
#else
typedef float vfloat __attribute__((vector_size(4 * LANES)));
typedef int32_t vint __attribute__((vector_size(4 * LANES)));
typedef uint32_t vuint __attribute__((vector_size(4 * LANES)));
#endif

/* X86(min_ps) is that intrinsic at this width. */
#if LANES == 16
#define X86(name) _mm512_##name
typedef long long x86_int __attribute__((vector_size(64)));
#elif LANES == 8
#define X86(name) _mm256_##name
typedef long long x86_int __attribute__((vector_size(32)));
#elif LANES == 4 && defined(__x86_64__)
#define X86(name) _mm_##name
typedef long long x86_int __attribute__((vector_size(16)));
#elif LANES == 4
#define NEON
#include <arm_neon.h>
#endif
#ifdef X86
#include <immintrin.h>
#endif

/* ---- Loads, stores and conversions ---- */

KERNEL vfloat splat(float value) { return value - (vfloat){0}; }
KERNEL vint splat_int(int32_t value) { return value + (vint){0}; }

/* clang-format off */
#ifdef __CUDACC__ /* which would copy byte by byte */
KERNEL vfloat load(const float *from) { return *from; }
#else
KERNEL vfloat load(const float *from) { vfloat v; memcpy(&v, from, sizeof v); return v; }
#endif
KERNEL vint load_int(const void *from) { vint v; memcpy(&v, from, sizeof v); return v; }
KERNEL void store(float *to, vfloat v) { memcpy(to, &v, sizeof v); }
KERNEL void store_int(void *to, vint v) { memcpy(to, &v, sizeof v); }
KERNEL vint bits_of(vfloat v) { return load_int(&v); }
KERNEL vfloat from_bits(vint bits) { vfloat v; memcpy(&v, &bits, sizeof v); return v; }
/* clang-format on */

KERNEL vint lane_numbers(void) {
    static const int32_t numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load_int(numbers);
}

KERNEL vfloat to_float(vint v) {
#if LANES == 1
    return (float)v;
#else
    return __builtin_convertvector(v, vfloat);
#endif
}

/* To the nearest, and ties to even. Out of range, the result is some number. */
KERNEL vint round_to_int(vfloat v) {
#if defined(X86)
    return (vint)X86(cvtps_epi32)(v);
#elif defined(NEON)
    return vcvtnq_s32_f32(v);
#elif defined(__CUDACC__)
    return __float2int_rn(v);

#else
    return (int32_t)lrintf(v);
#endif
}

/* ---- Masks, which & | and ~ combine ---- */

#if LANES == 16
typedef __mmask16 vmask;
KERNEL vmask less(vfloat a, vfloat b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
KERNEL vmask equal(vfloat a, vfloat b) { return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ); }
KERNEL vmask less_int(vint a, vint b) { return _mm512_cmplt_epi32_mask((x86_int)a, (x86_int)b); }
KERNEL vmask equal_int(vint a, vint b) { return _mm512_cmpeq_epi32_mask((x86_int)a, (x86_int)b); }
#elif LANES > 1
typedef vint vmask;
/* Where GCC can see that a mask is a comparison, it makes each & with it a slower blend. */
KERNEL vmask as_mask(vint comparison) {
#ifdef X86
    __asm__("" : "+x"(comparison));
#endif
    return comparison;
}
KERNEL vmask less(vfloat a, vfloat b) { return as_mask(a < b); }
KERNEL vmask equal(vfloat a, vfloat b) { return as_mask(a == b); }
KERNEL vmask less_int(vint a, vint b) { return as_mask(a < b); }
KERNEL vmask equal_int(vint a, vint b) { return as_mask(a == b); }
#else
typedef int32_t vmask;
KERNEL vmask less(vfloat a, vfloat b) { return -(a < b); }
KERNEL vmask equal(vfloat a, vfloat b) { return -(a == b); }
KERNEL vmask less_int(vint a, vint b) { return -(a < b); }
KERNEL vmask equal_int(vint a, vint b) { return -(a == b); }
#endif

KERNEL vmask negate(vmask mask) { return (vmask)~mask; }
KERNEL vmask mask_if(bool condition) { return less_int(splat_int(0), splat_int(condition)); }
KERNEL vmask first_lanes(int32_t count) { return less_int(lane_numbers(), splat_int(count)); }

/* Bit i is lane i. */
KERNEL uint32_t mask_bits(vmask mask) {
#if LANES == 16
    uint32_t bits; /* by hand, because GCC 12 may spill the mask as 16 bits and reload it as 32 */
    __asm__("kmovw %1, %0" : "=r"(bits) : "k"(mask));
    return bits;
#elif defined(X86)
    return (uint32_t)X86(movemask_ps)((vfloat)mask);
#elif defined(NEON)
    return vaddvq_u32((vuint)mask & (vuint){1, 2, 4, 8});
#else
    return mask != 0;
#endif
}

/* Bit i is the sign of lane i. */
KERNEL uint32_t sign_bits(vint v) {
#if defined(X86) && LANES < 16
    return mask_bits(v);
#else
    return mask_bits(less_int(v, splat_int(0)));
#endif
}

KERNEL bool any(vmask mask) { return mask_bits(mask) != 0; }
KERNEL bool all(vmask mask) { return mask_bits(mask) == (1U << LANES) - 1; }
KERNEL uint32_t count_lanes(vmask mask) { return (uint32_t)__builtin_popcount(mask_bits(mask)); }

KERNEL vfloat choose(vmask mask, vfloat yes, vfloat no) {
#if LANES == 16
    return _mm512_mask_blend_ps(mask, no, yes);
#elif LANES == 8 /* by hand, because GCC 12 compares the mask with zero first */
    vfloat chosen;
    __asm__("vblendvps %3, %2, %1, %0" : "=x"(chosen) : "x"(no), "xm"(yes), "x"(mask));
    return chosen;
#elif defined(X86)
    return X86(blendv_ps)(no, yes, (vfloat)mask);
#elif defined(NEON)
    return vbslq_f32((vuint)mask, yes, no);
#else
    return mask ? yes : no;
#endif
}

KERNEL vint choose_int(vmask mask, vint yes, vint no) {
    return bits_of(choose(mask, from_bits(yes), from_bits(no)));
}

/* yes where signs is negative. */
KERNEL vint choose_by_sign(vint signs, vint yes, vint no) {
#if defined(X86) && LANES < 16
    return choose_int(signs, yes, no);
#else
    return choose_int(less_int(signs, splat_int(0)), yes, no);
#endif
}

/* Zero in the other lanes. */
KERNEL vfloat keep(vmask mask, vfloat v) {
#if LANES == 16
    return _mm512_maskz_mov_ps(mask, v);
#else
    return from_bits(mask & bits_of(v));
#endif
}

/* ---- Arithmetic ---- */

/* a b + c */
KERNEL vfloat mad(vfloat a, vfloat b, vfloat c) {
#if LANES >= 8
    return X86(fmadd_ps)(a, b, c);
#elif defined(NEON)
    return vfmaq_f32(c, a, b);
#elif defined(__CUDACC__)
    return fmaf(a, b, c);

#else
    return a * b + c;
#endif
}

/* Where a is NaN, minimum and maximum give b. */
#ifdef X86
KERNEL vfloat minimum(vfloat a, vfloat b) { return X86(min_ps)(a, b); }
KERNEL vfloat maximum(vfloat a, vfloat b) { return X86(max_ps)(a, b); }
KERNEL vint minimum_int(vint a, vint b) { return (vint)X86(min_epi32)((x86_int)a, (x86_int)b); }
KERNEL vint maximum_int(vint a, vint b) { return (vint)X86(max_epi32)((x86_int)a, (x86_int)b); }
KERNEL vfloat square_root(vfloat v) { return X86(sqrt_ps)(v); }
#elif defined(NEON)
KERNEL vfloat minimum(vfloat a, vfloat b) { return vminnmq_f32(a, b); }
KERNEL vfloat maximum(vfloat a, vfloat b) { return vmaxnmq_f32(a, b); }
KERNEL vint minimum_int(vint a, vint b) { return vminq_s32(a, b); }
KERNEL vint maximum_int(vint a, vint b) { return vmaxq_s32(a, b); }
KERNEL vfloat square_root(vfloat v) { return vsqrtq_f32(v); }
#else
KERNEL vfloat minimum(vfloat a, vfloat b) { return a < b ? a : b; }
KERNEL vfloat maximum(vfloat a, vfloat b) { return a > b ? a : b; }
KERNEL vint minimum_int(vint a, vint b) { return a < b ? a : b; }
KERNEL vint maximum_int(vint a, vint b) { return a > b ? a : b; }
KERNEL vfloat square_root(vfloat v) { return sqrtf(v); }
#endif

KERNEL vfloat round_down(vfloat v) {
#if defined(X86)
    return X86(floor_ps)(v);
#elif defined(NEON)
    return vrndmq_f32(v);
#else
    return floorf(v);
#endif
}

KERNEL vfloat round_up(vfloat v) {
#if defined(X86)
    return X86(ceil_ps)(v);
#elif defined(NEON)
    return vrndpq_f32(v);
#else
    return ceilf(v);
#endif
}

/* Ties go to even. */
KERNEL vfloat round_to_whole(vfloat v) {
#if LANES == 16
    return _mm512_roundscale_ps(v, _MM_FROUND_NINT);
#elif defined(X86)
    return X86(round_ps)(v, _MM_FROUND_NINT);
#elif defined(NEON)
    return vrndnq_f32(v);
#else
    return rintf(v);
#endif
}

/* To a few units in the last place, for v above zero. */
KERNEL vfloat inverse_sqrt(vfloat v) {
#if LANES >= 8
#if LANES == 16
    const vfloat guess = _mm512_rsqrt14_ps(v);
#else
    const vfloat guess = _mm256_rsqrt_ps(v);
#endif
    return mad(mad(v * guess, -guess, splat(1)), 0.5F * guess, guess); /* Newton's step */
#elif defined(__CUDACC__)
    float root; /* rsqrtf would spend as long again on subnormals */
    __asm__("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(v));
    return root;

#else
    return 1.0F / square_root(v);
#endif
}

/* To a relative 1e-4, for v above zero. */
KERNEL vfloat rough_fourth_root(vfloat v) {
#if LANES == 16
    return _mm512_rsqrt14_ps(_mm512_rsqrt14_ps(v));
#elif defined(__CUDACC__)
    return inverse_sqrt(inverse_sqrt(v));
#else
    return square_root(square_root(v));
#endif
}

/* ---- Moving numbers between lanes ---- */

/* The same address. Compilers would rather extract lanes than read them back, which is slower. */
KERNEL const uint32_t *in_memory(const uint32_t lanes[LANES]) {
#if LANES > 1
    __asm__("" : "+r"(lanes) : "m"(*(const uint32_t(*)[LANES])lanes));
#endif
    return lanes;
}

/* Lane i gets lane from[i] of v. */
KERNEL vfloat permute(vfloat v, vint from) {
#if LANES == 16
    return _mm512_permutexvar_ps((x86_int)from, v);
#elif LANES == 8
    return _mm256_permutevar8x32_ps(v, (x86_int)from);
#elif defined(X86)
    return (vfloat)_mm_shuffle_epi8((x86_int)v, (x86_int)(from * 0x04040404 + 0x03020100));
#elif defined(NEON)
    return (vfloat)vqtbl1q_u8((uint8x16_t)v, (uint8x16_t)(from * 0x04040404 + 0x03020100));
#else
    (void)from;
    return v;
#endif
}

/* Lane i gets lane i ^ step, which is a constant. */
KERNEL vfloat swap_lanes(vfloat v, int step) {
#if LANES > 1 && !defined(__clang__)
    return __builtin_shuffle(v, lane_numbers() ^ step);
#else
    return permute(v, lane_numbers() ^ step);
#endif
}

/* For each lane, how many of the masked lanes come before it. */
KERNEL vint count_before(vmask mask) {
#if LANES == 8 /* one product spreads the bits out to bytes, and another adds them up */
    const uint64_t bytes = (mask_bits(mask) & 127) * 0x0002040810204081U & 0x0101010101010101U;
    return (vint)_mm256_cvtepu8_epi32(_mm_cvtsi64_si128((long long)(bytes * 0x0101010101010100U)));
#else
    const vint own = bits_of(keep(mask, from_bits(splat_int(1))));
    vint count = own;
    UNROLLED
    for (int step = 1; step < LANES; step *= 2)
        count += bits_of(keep(negate(first_lanes(step)),
                              permute(from_bits(count), (lane_numbers() - step) & (LANES - 1))));
    return count - own;
#endif
}

/* Leaves the other lanes' places as they are. */
KERNEL void store_where(void *to, vmask mask, vint v) {
    store_int(to, choose_int(mask, v, load_int(to)));
}

/* Writes the masked lanes side by side. Anything may land in the rest of LANES places. */
KERNEL void store_packed_int(void *to, vmask mask, vint v) {
#if LANES == 16
    store_int(to, (vint)_mm512_maskz_compress_epi32(mask, (x86_int)v));
#elif LANES == 8
    /* The lanes that each mask of four keeps, a byte for each. */
    static const uint32_t kept[16] = {0,      0x00,     0x01,     0x0100,    0x02,   0x0200,
                                      0x0201, 0x020100, 0x03,     0x0300,    0x0301, 0x030100,
                                      0x0302, 0x030200, 0x030201, 0x03020100};
    const uint32_t low = mask_bits(mask) & 15, high = mask_bits(mask) >> 4;
    const uint64_t order = kept[low] | (uint64_t)(kept[high] + 0x04040404)
                                           << 8 * __builtin_popcount(low);
    store_int(to, (vint)_mm256_permutevar8x32_epi32(
                      (x86_int)v, _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((long long)order))));
#else
    int32_t values[LANES];
    store_int(values, v);
    char *next = (char *)to;
    UNROLLED
    for (int lane = 0; lane < LANES; lane++) {
        memcpy(next, &values[lane], sizeof(int32_t));
        next += (mask_bits(mask) >> lane & 1) * sizeof(int32_t);
    }
#endif
}

KERNEL void store_packed(float *to, vmask mask, vfloat v) {
    store_packed_int(to, mask, bits_of(v));
}

typedef struct vvec4 {
    vfloat x, y, z, w;
} vvec4;

/* Four floats from each lane's address. Loads and a transpose beat the hardware's gathers. */
KERNEL vvec4 load_records(const float *const from[LANES]) {
#if defined(X86)
    vfloat rows[4]; /* row i holds the records of lanes i, i + 4, ... */
    UNROLLED
    for (int i = 0; i < 4; i++) {
#if LANES == 16
        rows[i] = _mm512_castps128_ps512(_mm_loadu_ps(from[i]));
        rows[i] = _mm512_insertf32x4(rows[i], _mm_loadu_ps(from[i + 4]), 1);
        rows[i] = _mm512_insertf32x4(rows[i], _mm_loadu_ps(from[i + 8]), 2);
        rows[i] = _mm512_insertf32x4(rows[i], _mm_loadu_ps(from[i + 12]), 3);
#elif LANES == 8
        rows[i] = _mm256_set_m128(_mm_loadu_ps(from[i + 4]), _mm_loadu_ps(from[i]));
#else
        rows[i] = load(from[i]);
#endif
    }
    const vfloat xy01 = X86(unpacklo_ps)(rows[0], rows[1]),
                 xy23 = X86(unpacklo_ps)(rows[2], rows[3]);
    const vfloat zw01 = X86(unpackhi_ps)(rows[0], rows[1]),
                 zw23 = X86(unpackhi_ps)(rows[2], rows[3]);
    return (vvec4){X86(shuffle_ps)(xy01, xy23, 0x44), X86(shuffle_ps)(xy01, xy23, 0xee),
                   X86(shuffle_ps)(zw01, zw23, 0x44), X86(shuffle_ps)(zw01, zw23, 0xee)};
#elif defined(NEON)
    const float32x4x2_t even = vzipq_f32(load(from[0]), load(from[2]));
    const float32x4x2_t odd = vzipq_f32(load(from[1]), load(from[3]));
    const float32x4x2_t xy = vzipq_f32(even.val[0], odd.val[0]),
                        zw = vzipq_f32(even.val[1], odd.val[1]);
    return (vvec4){xy.val[0], xy.val[1], zw.val[0], zw.val[1]};
#else
    return (vvec4){from[0][0], from[0][1], from[0][2], from[0][3]};
#endif
}

#endif
