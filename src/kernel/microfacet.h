/* glTF's materials as Kd, Ks and a Blinn exponent. */
#ifndef PHONG_KERNEL_MICROFACET_H
#define PHONG_KERNEL_MICROFACET_H

#include "kernel/maths.h"

/* The share of light that plastic, wood or paint reflects, seen head-on. */
#define DIELECTRIC_F0 0.04F
#define BRIGHTEST_HIGHLIGHT 0.7F /* Ks */

/* Matches the microfacet lobe, short of where a light with no size would leave no highlight to see.
 */
KERNEL vfloat blinn_exponent(vfloat roughness) {
    const vfloat width = maximum(roughness * roughness, splat(0.0625F));
    return maximum(2.0F / (width * width) - 2.0F, splat(1));
}

/* Ks from the reflectance: brighter as the highlight narrows, up to a limit, and faded where it is
 * so wide that it would wash the colour out. */
KERNEL vvec3 specular_color(vvec3 F0, vfloat exponent) {
    const vfloat brightest = maximum(maximum(F0.x, F0.y), maximum(F0.z, splat(1e-6F)));
    return scale(F0, minimum(0.125F * exponent + 1.0F, BRIGHTEST_HIGHLIGHT / brightest) *
                         minimum(0.1F * exponent, splat(1)));
}

/* A mirror has nothing to reflect here, so a metal gets a diffuse colour instead. */
KERNEL vvec3 diffuse_color(vvec3 diffuse, vvec3 F0) {
    return mad3(saturate3(sub(F0, grey(splat(DIELECTRIC_F0)))), grey(splat(0.75F)), diffuse);
}

#endif
