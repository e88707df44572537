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

KERNEL vmask is_inside(texel_pair pair, int32_t size) {
    return less_int(splat_int(-1), pair.first | (size - 1 - pair.second));
}

KERNEL texel_pair wrapped_pair(texel_pair pair, int32_t size, phong_wrap wrap) {
    const bool repeats = wrap == PHONG_REPEAT;
    return (texel_pair){choose_int(less_int(pair.first, splat_int(0)),
                                   splat_int(repeats ? size - 1 : 0), pair.first),
                        choose_int(less_int(pair.second, splat_int(size)), pair.second,
                                   splat_int(repeats ? 0 : size - 1)),
                        pair.share};
}

KERNEL vvec4 load_texels(const mip_level *level, vint index) {
    uint32_t indices[LANES];
    store_int(indices, index);
    return gather_records((const float *)level->texels, 1, indices);
}

/* What a lookup has gathered so far. Channels run to 255 unless they are decoded. */
typedef struct texel_sum {
    vvec3 color;
    vfloat alpha;
} texel_sum;

/* Constants wherever this is inlined, so that each combination gets its own code. */
typedef struct texel_format {
    bool has_color, decodes, weighted, opaque;
} texel_format;

KERNEL vfloat channel_of(vint texel, int channel, bool decodes, float gamma) {
    const vfloat level = to_float((vint)((vuint)texel >> 8 * channel) & 255);
    return decodes ? decode_level(level, gamma) : level;
}

KERNEL void add_texel(texel_sum *sum, vfloat packed, vfloat weight, texel_format format,
                      float gamma) {
    const vint texel = bits_of(packed);
    const vfloat alpha = weight * channel_of(texel, 3, false, gamma);
    sum->alpha += alpha;
    if (!format.has_color)
        return;
    const vvec3 color = {channel_of(texel, 0, format.decodes, gamma),
                         channel_of(texel, 1, format.decodes, gamma),
                         channel_of(texel, 2, format.decodes, gamma)};
    sum->color =
        mad3(color, grey(format.weighted ? mad(weight, splat(1e-3F), alpha) : weight), sum->color);
}

KERNEL void add_bilinear(texel_sum *sum, const map_constants *map, int level_number, vfloat u,
                         vfloat v, vfloat weight, texel_format format, float gamma) {
    const mip_level *level = &map->mipmap->levels[level_number];

    texel_pair x = texels_round(u, level->width), y = texels_round(v, level->height);
    const bool side_by_side = all(is_inside(x, level->width) & is_inside(y, level->height));
    if (!side_by_side) {
        x = wrapped_pair(x, level->width, map->wrap_u);
        y = wrapped_pair(y, level->height, map->wrap_v);
    }
    UNROLLED
    for (int row = 0; row < 2; row++) {
        const vint start = (row == 0 ? y.first : y.second) * level->width;
        const vfloat of_row = weight * (row == 0 ? 1.0F - y.share : y.share),
                     of_second = of_row * x.share;
        vvec4 texels = load_texels(level, start + x.first);
        if (!side_by_side)
            texels.y = load_texels(level, start + x.second).x;
        add_texel(sum, texels.x, of_row - of_second, format, gamma);
        add_texel(sum, texels.y, of_second, format, gamma);
    }
}

/* Visits each level that some lane needs: nearly always one or two. */
KERNEL vvec4 filter_levels(const map_constants *map, vfloat u, vfloat v, vfloat level,
                           texel_format format, float gamma) {
    texel_sum sum = {grey(splat(0)), splat(0)};
    int number = 0;
    while (!any(less(level, splat((float)number + 1))))
        number++;
    for (; any(less(splat((float)number - 1), level)); number++) {
        const vfloat weight = maximum(1.0F - absolute(level - (float)number), splat(0));
        if (any(less(splat(0), weight)))
            add_bilinear(&sum, map, number, u, v, weight, format, gamma);
    }
    const vfloat total = format.weighted ? 1.0F / (sum.alpha + 1e-3F) : splat(1);
    return with_w(scale(sum.color, format.decodes ? total : total * (1.0F / 255)),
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
