/* The background of a pixel, with the ground's shadow on it. */
#ifndef PHONG_KERNEL_GROUND_H
#define PHONG_KERNEL_GROUND_H

#include "kernel/color.h"
#include "kernel/constants.h"
#include "kernel/depth_map.h"

/* place is in pixels from the picture's centre. */
KERNEL vfloat ground_darkness(const ground_constants *ground, vvec2 place) {
    const vvec3 pixel = {place.x, place.y, splat(1)};
    const vfloat w = dot(splat3(ground->from_pixel[2]), pixel), inverse_w = 1.0F / w;
    const vvec2 at = {dot(splat3(ground->from_pixel[0]), pixel) * inverse_w,
                      dot(splat3(ground->from_pixel[1]), pixel) * inverse_w};
    texel_square square;
    find_texels(at, splat_int(0), FILTER_BLOCK, ground->width, ground->height, &square);
    vfloat rows[2];
    UNROLLED
    for (int y = 0; y < 2; y++) { /* between the middle four of the square */
        vfloat texels[FILTER_BLOCK];
        read_texels(ground->darkness, &square, (y + 1) * ground->width, texels);
        rows[y] = mad(texels[1] - texels[2], square.offset.x + 1.0F, texels[1]);
    }
    return keep(less(splat(0), w), mad(rows[0] - rows[1], square.offset.y + 1.0F, rows[0]));
}

/* The shadow is black with some alpha. It dims the display values of an opaque background, as a
 * browser would if it showed the transparent picture on that colour. */
KERNEL vint ground_pixel(const view_constants *view, vvec2 place) {
    const vfloat darkness = ground_darkness(&view->effects.ground, place);
    if (view->background[3] == 0)
        return (vint)((vuint)round_to_int(darkness * 255.0F) << 24);
    vint pixel = splat_int((int32_t)0xff000000);
    UNROLLED
    for (int shift = 0; shift < 24; shift += 8)
        pixel |= round_to_int((1.0F - darkness) * (float)(view->background_pixel >> shift & 255))
                 << shift;
    return pixel;
}

#endif
