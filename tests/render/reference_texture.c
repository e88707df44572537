#include "render/reference_texture.h"

#include "render/pictures.h"

double reference_decode_channel(double c, double gamma) {
    if (gamma != PHONG_GAMMA_SRGB)
        return pow(c, gamma);
    return c <= 0.04045 ? c / 12.92 : pow((c + 0.055) / 1.055, 2.4);
}

static texel add_weighted(texel sum, double weight, texel t) {
    return (texel){plus(sum.color, times(weight, t.color)), sum.alpha + weight * t.alpha};
}

static level new_level(int width, int height) {
    return (level){width, height, test_calloc((size_t)width * (size_t)height, sizeof(texel))};
}

/* The mean over each new texel's area, along one axis: x if along_x, and otherwise y. */
static level halve(level from, bool along_x) {
    const int old_side = along_x ? from.width : from.height, side = old_side > 1 ? old_side / 2 : 1;
    const level to = new_level(along_x ? side : from.width, along_x ? from.height : side);
    const double span = (double)old_side / side;
    for (int i = 0; i < to.width * to.height; i++) {
        const int x = i % to.width, y = i / to.width;
        const double start = span * (along_x ? x : y), end = fmin(start + span, old_side);
        for (int k = (int)start; k < end; k++)
            to.texels[i] =
                add_weighted(to.texels[i], (fmin(k + 1, end) - fmax(k, start)) / span,
                             from.texels[along_x ? y * from.width + k : k * to.width + x]);
    }
    return to;
}

pyramid pyramid_create(phong_image image, double gamma, bool weighted) {
    level last = new_level(image.width, image.height);
    pyramid p = {{last}, 1, weighted};
    for (int i = 0; i < image.width * image.height; i++) {
        const uint8_t *bytes = pixel_at(image, i % image.width, image.height - 1 - i / image.width);
        const vec color = {reference_decode_channel(bytes[RED] / 255.0, gamma),
                           reference_decode_channel(bytes[GREEN] / 255.0, gamma),
                           reference_decode_channel(bytes[BLUE] / 255.0, gamma)};
        const double alpha = bytes[ALPHA] / 255.0;
        last.texels[i] = (texel){times(weighted ? alpha : 1, color), alpha};
        p.has_alpha |= alpha < 1;
    }
    while (last.width > 1 || last.height > 1) {
        const level narrower = halve(last, true);
        last = p.levels[p.count++] = halve(narrower, false);
        test_free(narrower.texels);
    }
    return p;
}

void pyramid_destroy(pyramid *p) {
    while (p->count > 0)
        test_free(p->levels[--p->count].texels);
}

static int wrap(double index, int size, phong_wrap mode) {
    if (mode == PHONG_CLAMP)
        return (int)fmin(fmax(index, 0), size - 1);
    const int period = mode == PHONG_MIRROR ? 2 * size : size;
    const int within = (int)(index - period * floor(index / period));
    return within < size ? within : period - 1 - within;
}

static texel fetch(level l, const phong_map *map, double x, double y) {
    return l.texels[wrap(y, l.height, map->wrap_v) * l.width + wrap(x, l.width, map->wrap_u)];
}

static texel mix(texel a, texel b, double share) {
    return add_weighted(add_weighted((texel){0}, 1 - share, a), share, b);
}

static texel bilinear(level l, const phong_map *map, vec at) {
    const double x = at.x * l.width - 0.5, y = at.y * l.height - 0.5, i = floor(x), j = floor(y);
    return mix(mix(fetch(l, map, i, j), fetch(l, map, i + 1, j), x - i),
               mix(fetch(l, map, i, j + 1), fetch(l, map, i + 1, j + 1), x - i), y - j);
}

static texel straighten(const pyramid *p, texel t) {
    return (texel){times(p->weighted && t.alpha > 0 ? 1 / t.alpha : 1, t.color), t.alpha};
}

double pyramid_level(const pyramid *p, footprint f) {
    const vec size = {p->levels[0].width, p->levels[0].height, 0};
    return log2(fmax(length(product(size, f.rightward)), length(product(size, f.downward))));
}

texel pyramid_mean(const pyramid *p) { return straighten(p, p->levels[p->count - 1].texels[0]); }

texel pyramid_sample(const pyramid *p, const phong_map *map, footprint f) {
    const level full = p->levels[0];
    const double lambda = fmax(pyramid_level(p, f), 0);
    if (lambda == 0 && map->nearest)
        return straighten(
            p, fetch(full, map, floor(f.at.x * full.width), floor(f.at.y * full.height)));
    if (lambda >= p->count - 1)
        return pyramid_mean(p);
    const level *finer = &p->levels[(int)lambda];
    return straighten(p, mix(bilinear(finer[0], map, f.at), bilinear(finer[1], map, f.at),
                             lambda - floor(lambda)));
}
