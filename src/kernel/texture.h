/* Trilinear filtering of mip-maps, in linear light. */
#ifndef PHONG_KERNEL_TEXTURE_H
#define PHONG_KERNEL_TEXTURE_H

#include "kernel/color.h"
#include "kernel/constants.h"

/* Two neighbouring texels along one axis, and the share of the second. */
typedef struct texel_pair {
    vint first, second;
    vfloat share;
} texel_pair;

/* Brings a coordinate into 0..1. Mirroring is then clamping, because an edge texel meets itself. */
KERNEL vfloat wrapped(vfloat t, phong_wrap wrap) {
    if (wrap == PHONG_REPEAT)
        t -= round_down(t);
    else if (wrap == PHONG_MIRROR)
        t = absolute(t - 2.0F * round_down(0.5F * t + 0.5F));
    return saturate(t);
}

KERNEL vfloat texel_centre(vfloat t, vfloat size) {
    return (minimum(round_down(t * size), size - 1.0F) + 0.5F) / size;
}

/* Without wrapping, so they run from -1 to size. */
KERNEL texel_pair texels_round(vfloat t, int32_t size) {
    const vfloat place = mad(t, splat((float)size), splat(-0.5F)), whole = round_down(place);
    const vint first = round_to_int(whole);
    return (texel_pair){first, first + 1, place - whole};
}

/* Negative where one of them is past an edge. */
KERNEL vint margin_of(texel_pair pair, int32_t size) {
    return pair.first | (size - 2 - pair.first);
}

KERNEL texel_pair wrapped_pair(texel_pair pair, int32_t size, phong_wrap wrap) {
    const bool repeats = wrap == PHONG_REPEAT;
    return (texel_pair){choose_int(less_int(pair.first, splat_int(0)),
                                   splat_int(repeats ? size - 1 : 0), pair.first),
                        choose_int(less_int(pair.second, splat_int(size)), pair.second,
                                   splat_int(repeats ? 0 : size - 1)),
                        pair.share};
}

/* Gives the texels at an index from the first, and those after them. */
KERNEL vvec2 load_texels(const uint32_t *first, const uint32_t indices[LANES]) {
    const vvec4 texels = gather_records((const float *)first, 1, indices);
    return (vvec2){texels.x, texels.y};
}

/* Upper left and right, then lower left and right. */
KERNEL void load_square(const map_constants *map, const mip_level *level, texel_pair x,
                        texel_pair y, vint texels[4]) {
    uint32_t indices[LANES];
    if (!sign_bits(margin_of(x, level->width) | margin_of(y, level->height))) {
        store_int(indices, y.first * level->width + x.first);
        const vvec2 upper = load_texels(level->texels, indices),
                    lower = load_texels(level->texels + level->width, indices);
        texels[0] = bits_of(upper.x);
        texels[1] = bits_of(upper.y);
        texels[2] = bits_of(lower.x);
        texels[3] = bits_of(lower.y);
        return;
    }
    x = wrapped_pair(x, level->width, map->wrap_u);
    y = wrapped_pair(y, level->height, map->wrap_v);
    UNROLLED
    for (int k = 0; k < 4; k++) {
        store_int(indices,
                  (k < 2 ? y.first : y.second) * level->width + (k % 2 == 0 ? x.first : x.second));
        texels[k] = bits_of(load_texels(level->texels, indices).x);
    }
}

/* Whether R, G and B of them all are above sRGB's knee. Each byte's top bit answers for it. */
KERNEL bool are_on_the_curve(const vint texels[4]) {
    vint above = splat_int(0x808080);
    UNROLLED
    for (int k = 0; k < 4; k++)
        above &= texels[k] | ((texels[k] & 0x7f7f7f) + 0x010101 * (128 - SRGB_KNEE));
    return all(equal_int(above, splat_int(0x808080)));
}

/* What a lookup has gathered so far. Alpha runs to 255, and colours that are not decoded are bytes
 * in place. */
typedef struct texel_sum {
    vvec3 color;
    vfloat alpha;
} texel_sum;

/* Constants wherever this is inlined, so that each combination gets its own code. */
typedef struct texel_format {
    bool has_color, decodes, weighted, opaque;
} texel_format;

KERNEL void add_texel(texel_sum *sum, vint texel, vvec3 color, vfloat weight, texel_format format) {
    const vfloat alpha = weight * alpha_level_of(texel);
    sum->alpha += alpha;
    sum->color =
        mad3(color, grey(format.weighted ? mad(weight, splat(1e-3F), alpha) : weight), sum->color);
}

KERNEL void add_bilinear(texel_sum *sum, const map_constants *map, int level_number, vfloat u,
                         vfloat v, vfloat weight, texel_format format, float gamma) {
    const mip_level *level = &map->mipmap->levels[level_number];
    const texel_pair x = texels_round(u, level->width), y = texels_round(v, level->height);
    vint texels[4];
    load_square(map, level, x, y, texels);
    const vfloat lower = weight * y.share, upper = weight - lower;
    const vfloat upper_right = upper * x.share, lower_right = lower * x.share;
    const vfloat weights[4] = {upper - upper_right, upper_right, lower - lower_right, lower_right};
    if (format.decodes && gamma == PHONG_GAMMA_SRGB && are_on_the_curve(texels)) {
        UNROLLED
        for (int k = 0; k < 4; k++)
            add_texel(sum, texels[k], decode_srgb_curve(bytes_in_place(texels[k]), 256), weights[k],
                      format);
        return;
    }
    if (format.decodes) {
        ROLLED
        for (int k = 0; k < 4; k++)
            add_texel(sum, texels[k], decode_levels(levels_of(texels[k]), gamma), weights[k],
                      format);
        return;
    }
    UNROLLED
    for (int k = 0; k < 4; k++)
        add_texel(sum, texels[k], bytes_in_place(texels[k]), weights[k], format);
}

/* Visits each level that some lane needs: nearly always one or two. */
KERNEL vvec4 filter_levels(const map_constants *map, vfloat u, vfloat v, vfloat level,
                           texel_format format, float gamma) {
    texel_sum sum = {grey(splat(0)), splat(0)};
    const int last = (int)largest_lane(round_up(level));
    for (int number = (int)least_lane(level); number <= last; number++) {
        const vfloat weight = maximum(1.0F - absolute(level - (float)number), splat(0));
        if (any(less(splat(0), weight)))
            add_bilinear(&sum, map, number, u, v, weight, format, gamma);
    }
    const vfloat total = format.weighted ? 1.0F / (sum.alpha + 1e-3F) : splat(1);
    const vvec3 to_one = {splat(1.0F / 0xff), splat(1.0F / 0xff00), splat(1.0F / 0xff0000)};
    const vvec3 color = scale(format.decodes ? sum.color : mul(sum.color, to_one), total);
    return with_w(format.has_color ? color : grey(splat(0)),
                  format.opaque ? splat(1) : sum.alpha * (1.0F / 255));
}

/* A place on a texture, with v downward, and its change from one pixel to the next. */
typedef struct texture_point {
    vvec2 uv, per_x, per_y;
} texture_point;

/* Linear R, G, B and alpha, from 0 to 1. A place that is NaN gives the mean of the whole map. */
KERNEL vvec4 sample_map(const map_constants *map, const texture_point *at, bool wants_color,
                        float gamma) {
    const mipmap *levels = map->mipmap;
    const vvec2 size = {splat((float)levels->levels[0].width),
                        splat((float)levels->levels[0].height)};
    const vvec2 across = {at->per_x.x * size.x, at->per_x.y * size.y},
                down = {at->per_y.x * size.x, at->per_y.y * size.y};
    const vfloat widest = minimum(maximum(dot2(across, across), dot2(down, down)), splat(0x1p40F));
    const vfloat footprint = maximum(widest, splat(1)); /* in texels, squared */
    const vfloat level = minimum(0.5F * log2_near_one(footprint, footprint - 1.0F),
                                 splat((float)levels->level_count - 1));
    vfloat u = wrapped(at->uv.x, map->wrap_u), v = wrapped(at->uv.y, map->wrap_v);
    if (map->nearest) {
        u = choose(less(splat(1), widest), u, texel_centre(u, size.x));
        v = choose(less(splat(1), widest), v, texel_centre(v, size.y));
    }
    if (!wants_color)
        return filter_levels(map, u, v, level, (texel_format){false, false, false}, gamma);
    if (!levels->encoded)
        return filter_levels(map, u, v, level, (texel_format){true, false, false}, gamma);
    if (gamma == PHONG_GAMMA_SRGB && !levels->has_alpha)
        return filter_levels(map, u, v, level, (texel_format){true, true, false, true},
                             PHONG_GAMMA_SRGB);
    if (gamma == PHONG_GAMMA_SRGB && !levels->weighted)
        return filter_levels(map, u, v, level, (texel_format){true, true, false}, PHONG_GAMMA_SRGB);
    return filter_levels(map, u, v, level, (texel_format){true, true, levels->weighted}, gamma);
}

#endif
