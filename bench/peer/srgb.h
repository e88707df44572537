/* The sRGB curve of IEC 61966-2-1, from 0 to 1. */
#ifndef PHONG_PEER_SRGB_H
#define PHONG_PEER_SRGB_H

#include <math.h>

static inline double linear_of(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

static inline double encoded_of(double linear) {
    return linear <= 0.0031308 ? linear * 12.92 : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

#endif
