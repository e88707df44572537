/* Between linear light and display values. gamma is as in phong_view. */
#ifndef PHONG_KERNEL_COLOR_H
#define PHONG_KERNEL_COLOR_H

#include "kernel/maths.h"
#include "phong.h"

KERNEL vvec3 power3(vvec3 base, float exponent) {
    return (vvec3){power(base.x, exponent), power(base.y, exponent), power(base.z, exponent)};
}

/* For each channel. */
KERNEL vvec3 choose_below(vvec3 value, float limit, vvec3 below, vvec3 above) {
    return (vvec3){choose(less(value.x, splat(limit)), below.x, above.x),
                   choose(less(value.y, splat(limit)), below.y, above.y),
                   choose(less(value.z, splat(limit)), below.z, above.z)};
}

/* From 0..1 to 0..255, within 0.05. */
KERNEL vvec3 encode_levels(vvec3 light, float gamma) {
    static const float srgb_of_root[] = {20.7391423F, -85.5529047F, 286.283832F, 50.0146349F,
                                         -16.4759401F};
    if (gamma != PHONG_GAMMA_SRGB)
        return scale(gamma == PHONG_GAMMA_NONE ? light : power3(light, 1 / gamma), splat(255));
    const vvec3 root = {rough_fourth_root(light.x), rough_fourth_root(light.y),
                        rough_fourth_root(light.z)};
    return choose_below(light, 0.0031308F, scale(light, splat(12.92F * 255)),
                        polynomial3(root, srgb_of_root, 5));
}

/* Below this level sRGB is a straight line. */
enum { SRGB_KNEE = 11 };

/* From 0..255 to 0..1, within 0.05 of a level, above the knee. G comes multiplied by gain, and B by
 * its square, which costs nothing if gain is a constant. */
KERNEL vvec3 decode_srgb_curve(vvec3 levels, float gain) {
    static const float fit[] = {-2.762235e-11F, 3.1753524e-08F, 8.6177449e-06F, 0.00011139074F,
                                0.0010462547F};
    vvec3 sum = grey(splat(0));
    float share = 1 / (gain * gain * gain * gain);
    UNROLLED
    for (int i = 0; i < 5; i++) {
        const vvec3 term = {splat(fit[i]), splat(fit[i] * share), splat(fit[i] * share * share)};
        sum = i == 0 ? term : mad3(sum, levels, term);
        share *= gain;
    }
    return sum;
}

KERNEL vvec3 decode_levels(vvec3 levels, float gamma) {
    if (gamma == PHONG_GAMMA_SRGB)
        return choose_below(levels, 0.04045F * 255, scale(levels, splat(1 / (12.92F * 255))),
                            decode_srgb_curve(levels, 1));
    const vvec3 values = scale(levels, splat(1.0F / 255));
    return gamma == PHONG_GAMMA_NONE ? values : power3(values, gamma);
}

/* A pixel's R, 256 G and 65536 B, which need no shifts. */
KERNEL vvec3 bytes_in_place(vint pixel) {
    return (vvec3){to_float(pixel & 0xff), to_float(pixel & 0xff00), to_float(pixel & 0xff0000)};
}

KERNEL vvec3 levels_of(vint pixel) {
    return mul(bytes_in_place(pixel), (vvec3){splat(1), splat(0x1p-8F), splat(0x1p-16F)});
}

KERNEL vfloat alpha_level_of(vint pixel) { return to_float((vint)((vuint)pixel >> 24)); }

/* Linear light and straight alpha, from 0 to 1. */
KERNEL vvec4 decode_pixel(vint pixel, float gamma) {
    return with_w(decode_levels(levels_of(pixel), gamma), alpha_level_of(pixel) * (1.0F / 255));
}

/* A colour that was decoded as sRGB, as if it had been decoded with another gamma. */
KERNEL_CALL vvec3 decode_again(vvec3 light, float gamma) {
    return decode_levels(encode_levels(light, PHONG_GAMMA_SRGB), gamma);
}

/* The bytes R, G, B, A of a colour and a straight alpha, each from 0 to 1. */
KERNEL vint encode_pixel(vvec3 light, vfloat alpha, float gamma) {
    const vvec3 levels = encode_levels(light, gamma);
    return (vint)((vuint)round_to_int(levels.x) | (vuint)round_to_int(levels.y) << 8 |
                  (vuint)round_to_int(levels.z) << 16 | (vuint)round_to_int(alpha * 255.0F) << 24);
}

#endif
