/* A material at one point: its constants, times its maps and the vertex colours. */
#ifndef PHONG_KERNEL_SURFACE_H
#define PHONG_KERNEL_SURFACE_H

#include "kernel/locate.h"
#include "kernel/microfacet.h"
#include "kernel/texture.h"

typedef struct surface {
    vvec3 Ke, Kd, Ks;
    vvec3 decal; /* the part of Kd that the vertex colours do not multiply */
    vfloat shininess, occlusion;
    vfloat alpha; /* before the material's opacity */
} surface;

KERNEL surface plain_surface(const material_constants *material, bool has_vertex_colors) {
    const bool white = has_vertex_colors && material->takes_vertex_colors;
    return (surface){splat3(material->emissive),
                     white ? grey(splat(1)) : splat3(material->diffuse),
                     splat3(material->specular),
                     grey(splat(0)),
                     splat(material->gloss.shininess),
                     splat(1),
                     splat(1)};
}

KERNEL bool has_map(const draw *what, phong_map_kind kind) {
    return what->material->maps[kind].mipmap != NULL;
}

KERNEL vvec2 turned_uv(const float m[6], vvec2 step) {
    return (vvec2){mad(step.x, splat(m[0]), step.y * m[1]),
                   mad(step.x, splat(m[3]), step.y * m[4])};
}

KERNEL vvec2 moved_uv(const float m[6], vvec2 uv) {
    return (vvec2){mad(uv.x, splat(m[0]), mad(uv.y, splat(m[1]), splat(m[2]))),
                   mad(uv.x, splat(m[3]), mad(uv.y, splat(m[4]), splat(m[5])))};
}

/* One set of a mesh's texture coordinates, at a point and along the triangle's two edges. */
typedef struct uv_frame {
    texture_point point;
    vvec2 edges[2];
} uv_frame;

KERNEL vvec2 along_edges(const vvec2 edges[2], vvec2 amounts, vvec2 start) {
    return (vvec2){mad(edges[0].x, amounts.x, mad(edges[1].x, amounts.y, start.x)),
                   mad(edges[0].y, amounts.x, mad(edges[1].y, amounts.y, start.y))};
}

KERNEL uv_frame interpolate_uvs(const face_point *at, int set) {
    const vvec2 *uvs = at->faces->uvs[set],
                corners[3] = {pick2(at, uvs[0]), pick2(at, uvs[1]), pick2(at, uvs[2])};
    const vvec2 edges[2] = {sub2(corners[1], corners[0]), sub2(corners[2], corners[0])},
                zero = {splat(0), splat(0)};
    return (uv_frame){{along_edges(edges, at->on_triangle, corners[0]),
                       along_edges(edges, at->per_x, zero), along_edges(edges, at->per_y, zero)},
                      {edges[0], edges[1]}};
}

/* The sets of coordinates that the material's maps follow. */
KERNEL void find_uvs(const draw *what, const face_point *at, uv_frame sets[2]) {
    if (what->material->follows_uvs[0])
        sets[0] = interpolate_uvs(at, 0);
    if (what->material->follows_uvs[1])
        sets[1] = interpolate_uvs(at, 1);
}

KERNEL_CALL vvec4 look_up(const draw *what, const uv_frame sets[2], phong_map_kind kind,
                          bool wants_color) {
    const map_constants *map = &what->material->maps[kind];
    const texture_point *given = &sets[map->uv_set].point;
    const texture_point at = {moved_uv(map->transform, given->uv),
                              turned_uv(map->transform, given->per_x),
                              turned_uv(map->transform, given->per_y)};
    return sample_map(map, &at, wants_color, what->view->gamma);
}

/* The alpha of the maps. diffuse_alpha is the diffuse map's, or 1. */
KERNEL vfloat mapped_alpha(const draw *what, const uv_frame sets[2], vfloat diffuse_alpha) {
    if (!has_map(what, PHONG_MAP_OPACITY))
        return diffuse_alpha;
    const bool in_alpha = what->material->maps[PHONG_MAP_OPACITY].mipmap->has_alpha;
    const vvec4 texel = look_up(what, sets, PHONG_MAP_OPACITY, !in_alpha);
    return in_alpha ? texel.w : texel.y;
}

KERNEL vmask survives_cut(const material_constants *material, vfloat alpha) {
    return negate(less(alpha, splat(material->alpha_cutoff)));
}

KERNEL shading_needs needs_for_alpha(const draw *what) {
    shading_needs needs = needs_of(what);
    needs.colors = what->geometry->has_alpha;
    needs.quads &= needs.colors;
    needs.maps = true;
    return needs;
}

KERNEL vmask is_solid(const draw *what, shading_needs needs, const face_point *at) {
    uv_frame sets[2];
    find_uvs(what, at, sets);
    const bool from_diffuse = has_map(what, PHONG_MAP_DIFFUSE) && !has_map(what, PHONG_MAP_OPACITY);
    vfloat alpha = mapped_alpha(
        what, sets, from_diffuse ? look_up(what, sets, PHONG_MAP_DIFFUSE, false).w : splat(1));
    if (needs.colors)
        alpha *= interpolate_color(needs, at).w;
    return survives_cut(what->material, alpha);
}

/* Maps can change the roughness only where each pixel is lit. */
KERNEL void apply_workflow(const draw *what, const uv_frame sets[2], vvec4 specular_texel,
                           bool per_pixel, surface *result) {
    const material_constants *material = what->material;
    vvec3 F0 = mul(splat3(material->reflectance), xyz(specular_texel));
    vfloat roughness = 1.0F - (1 - material->roughness) * specular_texel.w;
    if (material->workflow == PHONG_METALLIC_ROUGHNESS) {
        const vvec3 texel = has_map(what, PHONG_MAP_METALLIC_ROUGHNESS)
                                ? xyz(look_up(what, sets, PHONG_MAP_METALLIC_ROUGHNESS, true))
                                : grey(splat(1));
        const vfloat metallic = material->metallic * texel.z;
        roughness = material->roughness * texel.y;
        F0 = mad3(result->Kd, grey(metallic), grey((1.0F - metallic) * DIELECTRIC_F0));
        result->Kd = scale(result->Kd, 1.0F - metallic);
    }
    const vfloat exponent = blinn_exponent(per_pixel ? roughness : splat(material->roughness));
    result->Kd = diffuse_color(result->Kd, F0);
    result->Ks =
        material->derives_specular ? specular_color(F0, exponent) : splat3(material->specular);
    if (material->derives_shininess)
        result->shininess = exponent;
}

KERNEL void apply_maps(const draw *what, const uv_frame sets[2], bool per_pixel, surface *result) {
    const material_constants *material = what->material;
    vfloat alpha = splat(1);
    if (has_map(what, PHONG_MAP_DIFFUSE)) {
        const vvec4 texel = look_up(what, sets, PHONG_MAP_DIFFUSE, true);
        if (material->alpha == PHONG_ALPHA_DECAL) {
            result->decal = scale(xyz(texel), texel.w);
            result->Kd = mad3(result->Kd, grey(1.0F - texel.w), result->decal);
        } else {
            result->Kd = mul(result->Kd, xyz(texel));
        }
        alpha = texel.w;
    }
    result->alpha *= mapped_alpha(what, sets, alpha);
    if (has_map(what, PHONG_MAP_EMISSIVE))
        result->Ke = mul(result->Ke, xyz(look_up(what, sets, PHONG_MAP_EMISSIVE, true)));
    if (has_map(what, PHONG_MAP_OCCLUSION))
        result->occlusion += material->maps[PHONG_MAP_OCCLUSION].strength *
                             (look_up(what, sets, PHONG_MAP_OCCLUSION, true).x - 1.0F);
    const vvec4 specular = has_map(what, PHONG_MAP_SPECULAR)
                               ? look_up(what, sets, PHONG_MAP_SPECULAR, true)
                               : with_w(grey(splat(1)), splat(1));
    result->Ks = mul(result->Ks, xyz(specular));
    if (material->workflow != PHONG_CLASSIC)
        apply_workflow(what, sets, specular, per_pixel, result);
    if (material->only_specular)
        result->Kd = result->decal = grey(splat(0));
}

/* The normal, tilted by the normal map in the frame of the triangle's texture coordinates. */
KERNEL vvec3 tilt_normal(const draw *what, const face_point *at, const uv_frame sets[2],
                         vvec3 normal) {
    const map_constants *map = &what->material->maps[PHONG_MAP_NORMAL];
    const vvec3 texel = sub(xyz(look_up(what, sets, PHONG_MAP_NORMAL, true)),
                            grey(splat(map->mipmap->level_normal))),
                N = normalize(normal);
    const vvec2 uv1 = turned_uv(map->transform, sets[map->uv_set].edges[0]),
                uv2 = turned_uv(map->transform, sets[map->uv_set].edges[1]);
    const vvec3 edge1 = sub(corner_of(at, 1), corner_of(at, 0)),
                edge2 = sub(corner_of(at, 2), corner_of(at, 0));
    const vfloat inverse = 1.0F / cross2(uv1, uv2);
    const vvec3 right = sub(scale(edge1, uv2.y * inverse), scale(edge2, uv1.y * inverse));
    const vvec3 up = sub(scale(edge1, uv2.x * inverse), scale(edge2, uv1.x * inverse));
    const vvec3 T = normalize(sub(right, scale(N, dot(N, right)))), B = cross(N, T);
    const vfloat strength = map->strength * map->mipmap->slope_gain *
                            pick(at, at->faces->side); /* the back mirrors the front */
    const vfloat x = strength * texel.x, y = strength * texel.y;
    const vvec3 tilted =
        mad3(T, grey(x), mad3(B, grey(with_sign_of(y, dot(B, up))), scale(N, texel.z)));
    return choose3(less(splat(1e-6F), length_squared(tilted)), tilted, N); /* not where it is NaN */
}

#endif
