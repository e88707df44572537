/* Between display values and linear light, one number at a time. gamma is as in phong_view. */
#ifndef PHONG_BASE_GAMMA_H
#define PHONG_BASE_GAMMA_H

#include "phong.h"

#include <math.h>

static inline double gamma_decode(double value, float gamma) {
    if (gamma != PHONG_GAMMA_SRGB)
        return pow(fmax(value, 0), gamma);
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static inline double gamma_encode(double light, float gamma) {
    if (gamma != PHONG_GAMMA_SRGB)
        return pow(fmax(light, 0), 1.0 / gamma);
    return light <= 0.0031308 ? light * 12.92 : 1.055 * pow(light, 1 / 2.4) - 0.055;
}

#endif
