/* What a material's maps say at the point that a ray hits. */
#include "render/reference.h"

void reference_load_maps(const reference *r, const phong_material *m, const phong_image *textures,
                         pyramid *maps) {
    const bool alpha_counts = m->alpha != PHONG_ALPHA_IGNORE && !m->maps[PHONG_MAP_OPACITY].texture;
    for (int kind = 0; kind < PHONG_MAP_KINDS; kind++)
        if (m->maps[kind].texture)
            maps[kind] = pyramid_create(textures[m->maps[kind].texture - 1],
                                        kind <= PHONG_MAP_EMISSIVE ? r->view->gamma : 1,
                                        kind == PHONG_MAP_DIFFUSE && alpha_counts);
}

static vec transformed(const phong_map *map, vec uv) {
    const float *t = map->transform;
    for (int i = 0; i < 6; i++)
        if (t[i] != 0)
            return (vec){t[0] * uv.x + t[1] * uv.y + t[2], t[3] * uv.x + t[4] * uv.y + t[5], 0};
    return uv;
}

static const vertex *corner(const hit *h, int i) {
    return &h->triangle->polygon->corners[h->triangle->corners[i]];
}

static vec corner_uv(const hit *h, const phong_map *map, int i) {
    return transformed(map, corner(h, i)->uvs[map->second_uvs]);
}

static footprint footprint_of(const hit *h, const phong_map *map) {
    const vec a = corner_uv(h, map, 0), b = corner_uv(h, map, 1), c = corner_uv(h, map, 2);
    return (footprint){combine(h->barycentric, a, b, c), combine(h->rightward, a, b, c),
                       combine(h->downward, a, b, c)};
}

static bool has_uvs(const polygon *p, phong_map_kind kind) {
    return p->has_uvs[p->material->maps[kind].second_uvs];
}

texel reference_map(const hit *h, phong_map_kind kind) {
    const polygon *p = h->triangle->polygon;
    const phong_map *map = &p->material->maps[kind];
    if (!map->texture)
        return (texel){{1, 1, 1}, 1};
    if (!has_uvs(p, kind))
        return pyramid_mean(&p->maps[kind]);
    return pyramid_sample(&p->maps[kind], map, footprint_of(h, map));
}

static double grey_of(texel t) { return (t.color.x + t.color.y + t.color.z) / 3; }
static double strength_of(const phong_map *map) { return map->strength != 0 ? map->strength : 1; }

double reference_alpha(const hit *h) {
    const polygon *p = h->triangle->polygon;
    if (!p->material->maps[PHONG_MAP_OPACITY].texture)
        return reference_map(h, PHONG_MAP_DIFFUSE).alpha;
    const texel t = reference_map(h, PHONG_MAP_OPACITY);
    return p->maps[PHONG_MAP_OPACITY].has_alpha ? t.alpha : grey_of(t);
}

double reference_occlusion(const hit *h) {
    const phong_map *map = &h->triangle->polygon->material->maps[PHONG_MAP_OCCLUSION];
    return 1 + strength_of(map) * (reference_map(h, PHONG_MAP_OCCLUSION).color.x - 1);
}

/* From tangent space: x is the way that u grows, and y is square to that, on the side where v does.
 */
static vec from_tangent_space(const hit *h, const phong_map *map, vec N, vec local) {
    const vec AB = minus(corner(h, 1)->position, corner(h, 0)->position);
    const vec AC = minus(corner(h, 2)->position, corner(h, 0)->position);
    const vec ab = minus(corner_uv(h, map, 1), corner_uv(h, map, 0));
    const vec ac = minus(corner_uv(h, map, 2), corner_uv(h, map, 0));
    const double area = cross(ab, ac).z;
    if (area == 0)
        return N;
    const vec dP_du = times(1 / area, minus(times(ac.y, AB), times(ab.y, AC)));
    const vec dP_dv = times(1 / area, minus(times(ab.x, AC), times(ac.x, AB)));
    const vec T = unit(minus(dP_du, times(dot(N, dP_du), N)));
    const double hand = dot(cross(dP_du, dP_dv), h->triangle->polygon->mean.normal) < 0 ? -1 : 1;
    return unit(combine(local, T, times(hand, cross(N, T)), N));
}

/* The rise from a texel before the point to a texel after it, over the run. step is that texel. */
static double slope(const pyramid *p, const phong_map *map, footprint f, vec step) {
    const double texels = exp2(fmax(pyramid_level(p, f), 0));
    footprint before = f, after = f;
    before.at = minus(f.at, times(texels, step));
    after.at = plus(f.at, times(texels, step));
    const double rise =
        grey_of(pyramid_sample(p, map, after)) - grey_of(pyramid_sample(p, map, before));
    return rise * 0.01 * p->levels[0].width / (2 * texels);
}

vec reference_mapped_normal(const hit *h, vec N) {
    const polygon *p = h->triangle->polygon;
    const phong_map *map = &p->material->maps[PHONG_MAP_NORMAL];
    if (map->texture) {
        const vec n = minus(times(2, reference_map(h, PHONG_MAP_NORMAL).color), (vec){1, 1, 1});
        const double k = strength_of(map);
        return from_tangent_space(h, map, N, (vec){k * n.x, k * n.y, n.z});
    }
    map = &p->material->maps[PHONG_MAP_BUMP];
    if (!map->texture)
        return N;
    const pyramid *heights = &p->maps[PHONG_MAP_BUMP];
    const footprint f = footprint_of(h, map);
    const double along_u = slope(heights, map, f, (vec){1.0 / heights->levels[0].width, 0, 0});
    const double along_v = slope(heights, map, f, (vec){0, 1.0 / heights->levels[0].height, 0});
    const double k = strength_of(map);
    return from_tangent_space(h, map, N, (vec){-k * along_u, -k * along_v, 1});
}
