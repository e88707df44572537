/* The finished values of a pixel, in each pass. */
#ifndef PHONG_KERNEL_PIXEL_H
#define PHONG_KERNEL_PIXEL_H

#include "kernel/ground.h"
#include "kernel/locate.h"

/* The bytes of the mean of a pixel's samples, which is premultiplied, over a colour and its bytes.
 */
KERNEL vint over_color(vvec4 mean, vvec4 color, vint bytes, float gamma) {
    const vfloat behind = color.w * (1.0F - mean.w), alpha = mean.w + behind;
    const vvec3 mixed = scale(mad3(xyz(color), grey(behind), xyz(mean)), 1.0F / alpha);
    return choose_int(less(splat(0), mean.w),
                      encode_pixel(saturate3(mixed), saturate(alpha), gamma), bytes);
}

KERNEL vint over_background(const view_constants *view, vvec4 mean) {
    return over_color(mean, with_w(splat3(view->background), splat(view->background[3])),
                      splat_int((int32_t)view->background_pixel), view->gamma);
}

/* The background with the ground's shadow on it. place is in pixels from the picture's centre. */
KERNEL vint over_backdrop(const view_constants *view, vvec4 mean, vvec2 place) {
    if (!view->effects.ground.darkness)
        return over_background(view, mean);
    const vint bytes = ground_pixel(view, place);
    return over_color(mean, decode_pixel(bytes, view->gamma), bytes, view->gamma);
}

/* In the file's units. 0 means empty, so what touches the eye is given the least that is more. */
KERNEL vfloat depth_of(const view_constants *view, const face_point *at) {
    return maximum(mad(at->P.z, splat(-view->unit), splat(view->eye_step)), splat(0x1p-126F));
}

KERNEL shading_needs needs_for_normals(const draw *what) {
    const shading_needs of_color = needs_of(what);
    return (shading_needs){.mode = of_color.mode == PHONG_FLAT ? PHONG_FLAT : PHONG_PHONG,
                           .quads = of_color.quads};
}

/* The unit normal that lights the point, before normal maps, as the bytes of a pixel. */
KERNEL vint encode_normal(const draw *what, shading_needs needs, const face_point *at) {
    const view_constants *view = what->view;
    const vvec3 normal =
        needs.mode == PHONG_FLAT ? pick3(at, at->faces->normals[0]) : interpolate_normal(needs, at);
    const vvec3 N = transform(view->normals_out,
                              surface_at(at->P, normal, toward_eye(&view->lighting, at->P)).N);
    return encode_pixel(saturate3(mad3(N, grey(splat(0.5F)), grey(splat(0.5F)))), splat(1),
                        PHONG_GAMMA_NONE);
}

#endif
