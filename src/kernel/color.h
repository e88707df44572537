/* Between linear light and display values. gamma is as in phong_view. */
#ifndef PHONG_KERNEL_COLOR_H
#define PHONG_KERNEL_COLOR_H

#include "kernel/maths.h"
#include "phong.h"

/* From 0..1 to 0..255, within 0.05. */
KERNEL vfloat encode_level(vfloat light, float gamma) {
    static const float srgb_of_fourth_root[] = {20.7391423F, -85.5529047F, 286.283832F, 50.0146349F,
                                                -16.4759401F};
    if (gamma == PHONG_GAMMA_SRGB)
        return choose(less(light, splat(0.0031308F)), light * (12.92F * 255),
                      polynomial(rough_fourth_root(light), srgb_of_fourth_root, 5));
    return 255.0F * (gamma == PHONG_GAMMA_NONE ? light : power(light, 1 / gamma));
}

/* From 0..255 to 0..1, within 0.05 of a level. */
KERNEL vfloat decode_level(vfloat level, float gamma) {
    static const float srgb[] = {-2.762235e-11F, 3.1753524e-08F, 8.6177449e-06F, 0.00011139074F,
                                 0.0010462547F};
    if (gamma == PHONG_GAMMA_SRGB)
        return choose(less(level, splat(0.04045F * 255)), level * (1 / (12.92F * 255)),
                      polynomial(level, srgb, 5));
    return gamma == PHONG_GAMMA_NONE ? level * (1.0F / 255) : power(level * (1.0F / 255), gamma);
}

/* A colour that was decoded as sRGB, as if it had been decoded with another gamma. */
KERNEL_CALL vvec3 decode_again(vvec3 light, float gamma) {
    return (vvec3){decode_level(encode_level(light.x, PHONG_GAMMA_SRGB), gamma),
                   decode_level(encode_level(light.y, PHONG_GAMMA_SRGB), gamma),
                   decode_level(encode_level(light.z, PHONG_GAMMA_SRGB), gamma)};
}

/* The bytes R, G, B, A of a colour and a straight alpha, each from 0 to 1. */
KERNEL vint encode_pixel(vvec3 light, vfloat alpha, float gamma) {
    return (vint)((vuint)round_to_int(encode_level(light.x, gamma)) |
                  (vuint)round_to_int(encode_level(light.y, gamma)) << 8 |
                  (vuint)round_to_int(encode_level(light.z, gamma)) << 16 |
                  (vuint)round_to_int(alpha * 255.0F) << 24);
}

#endif
