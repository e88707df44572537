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

/* From 0..1, within 0.02 of a level. */
KERNEL vfloat decode_value(vfloat value, float gamma) {
    static const float srgb[] = {0.0872824173F, -0.307377753F, 0.667160823F,
                                 0.519381872F,  0.0327460955F, 0.000916889927F};
    if (gamma == PHONG_GAMMA_SRGB)
        return choose(less(value, splat(0.04045F)), value * (1 / 12.92F),
                      polynomial(value, srgb, 6));
    return gamma == PHONG_GAMMA_NONE ? value : power(value, gamma);
}

/* A colour that was decoded as sRGB, as if it had been decoded with another gamma. */
KERNEL vvec3 decode_again(vvec3 light, float gamma) {
    return (vvec3){decode_value(encode_level(light.x, PHONG_GAMMA_SRGB) * (1.0F / 255), gamma),
                   decode_value(encode_level(light.y, PHONG_GAMMA_SRGB) * (1.0F / 255), gamma),
                   decode_value(encode_level(light.z, PHONG_GAMMA_SRGB) * (1.0F / 255), gamma)};
}

/* The bytes R, G, B, A of a colour and a straight alpha, each from 0 to 1. */
KERNEL vint encode_pixel(vvec3 light, vfloat alpha, float gamma) {
    return (vint)((vuint)round_to_int(encode_level(light.x, gamma)) |
                  (vuint)round_to_int(encode_level(light.y, gamma)) << 8 |
                  (vuint)round_to_int(encode_level(light.z, gamma)) << 16 |
                  (vuint)round_to_int(alpha * 255.0F) << 24);
}

#endif
