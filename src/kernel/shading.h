/* The colour of a primitive at a place in the picture: flat, Gouraud and Phong shading. */
#ifndef PHONG_KERNEL_SHADING_H
#define PHONG_KERNEL_SHADING_H

#include "kernel/lighting.h"
#include "kernel/surface.h"

KERNEL reflection light_point(const draw *what, const surface *finish, vvec3 P, vvec3 normal,
                              vfloat side) {
    const lighting_constants *lighting = &what->view->lighting;
    const surface_point at = surface_at(P, scale(normal, side), toward_eye(lighting, P));
    const vvec3 ambient = scale(splat3(what->material->diffuse_ambient), finish->occlusion);
    return reflect_lights(lighting, what->material, &at, finish->shininess, ambient);
}

/* -1 where a normal points away from the eye and both sides are drawn, and 1 elsewhere. */
KERNEL vfloat side_by_normal(const draw *what, vvec3 P, vvec3 normal) {
    if (what->material->culled && what->kind == TRIANGLES)
        return splat(1);
    return with_sign_of(splat(1), what->view->lighting.ortho ? normal.z : -dot(P, normal));
}

KERNEL vfloat side_at(const draw *what, const face_point *at, vvec3 P, vvec3 normal) {
    return any(at->side_unknown)
               ? choose(at->side_unknown, side_by_normal(what, P, normal), at->side)
               : at->side;
}

/* Lights each corner and interpolates. The corners' colours multiply Kd here, if asked. */
KERNEL reflection shade_gouraud(const draw *what, const face_point *at, const surface *finish,
                                bool tints) {
    reflection sum = {grey(splat(0)), grey(splat(0))};
    for (int k = 0; k < at->corner_count; k++) {
        const vvec3 P = at->corners[k], normal = normal_to_view(what, corner_normal(what, at, k));
        const reflection corner =
            light_point(what, finish, P, normal, side_at(what, at, P, normal));
        const vvec3 tint = tints ? xyz(corner_color(what, at, k)) : grey(splat(1));
        sum.diffuse = mad3(corner.diffuse, scale(tint, at->weights[k]), sum.diffuse);
        sum.specular = mad3(corner.specular, grey(at->weights[k]), sum.specular);
    }
    return sum;
}

/* Lights the middle of the polygon, with the polygon's own normal. */
KERNEL reflection shade_flat(const draw *what, const face_point *at, const surface *finish) {
    const vvec3 P = point_to_view(what, xyz(face_mean(what, at, POSITIONS)));
    const vvec3 normal = normal_to_view(what, face_normal(what, at));
    return light_point(what, finish, P, normal, side_by_normal(what, P, normal));
}

/* Kd times the vertex colour. */
KERNEL surface untextured_surface(const draw *what, const face_point *at, phong_shading mode,
                                  bool tints) {
    const material_constants *material = what->material;
    surface result = {splat3(material->emissive),
                      splat3(material->diffuse),
                      splat3(material->specular),
                      splat(material->shininess),
                      splat(1),
                      splat(1)};
    if (!has(what, COLORS))
        return result;
    if (material->takes_vertex_colors)
        result.Kd = grey(splat(1));
    const vvec4 color = mode == PHONG_FLAT ? as_linear(what, face_mean(what, at, COLORS))
                                           : interpolate_color(what, at);
    if (tints)
        result.Kd = mul(result.Kd, xyz(color));
    result.alpha = color.w;
    return result;
}

/* Clamps the light, and premultiplies it. What transmission takes from the opacity spares the
 * highlight. */
KERNEL vvec4 with_opacity(const material_constants *material, vvec3 body, vvec3 highlight,
                          vfloat alpha) {
    if (material->alpha == PHONG_ALPHA_CUT_OUT)
        alpha = keep(survives_cut(material, alpha), splat(1));
    else if (material->alpha != PHONG_ALPHA_BLEND)
        alpha = splat(1);
    alpha = saturate(alpha) * material->opacity;
    const vvec3 color = saturate3(mad3(body, grey(splat(material->body_opacity)), highlight));
    const vfloat cover =
        maximum(maximum(color.x, color.y), maximum(color.z, splat(material->body_opacity)));
    return with_w(scale(color, alpha), cover * alpha);
}

/* What shade must be ready for. Constants wherever it is inlined, so the plain case stays lean. */
typedef struct shading_needs {
    phong_shading mode;
    bool maps; /* or a workflow */
    bool blended;
} shading_needs;

/* Premultiplied linear light from 0 to 1, and alpha. x and y are as for locate. */
KERNEL vvec4 shade(const draw *what, shading_needs needs, const uint32_t primitives[LANES],
                   vfloat x, vfloat y) {
    const material_constants *material = what->material;
    face_point at;
    locate(what, primitives, x, y, needs.maps, &at);
    const bool tints_corners = needs.mode == PHONG_GOURAUD && has(what, COLORS) &&
                               material->workflow == PHONG_CLASSIC &&
                               material->alpha != PHONG_ALPHA_DECAL;
    surface finish = untextured_surface(what, &at, needs.mode, !tints_corners);
    uv_frame uvs[2];
    if (needs.maps) {
        find_uvs(what, &at, uvs);
        apply_maps(what, uvs, &finish);
    }

    reflection sum;
    if (needs.mode == PHONG_PHONG) {
        vvec3 normal = interpolate_normal(what, &at);
        const vfloat side = side_at(what, &at, at.P, normal);
        if (needs.maps && has_map(what, PHONG_MAP_NORMAL))
            normal = tilt_normal(what, &at, uvs, normal);
        sum = light_point(what, &finish, at.P, normal, side);
    } else {
        sum = needs.mode == PHONG_GOURAUD ? shade_gouraud(what, &at, &finish, tints_corners)
                                          : shade_flat(what, &at, &finish);
    }

    const vvec3 body = mad3(finish.Kd, sum.diffuse,
                            mad3(splat3(material->own_ambient), grey(finish.occlusion), finish.Ke));
    if (needs.blended)
        return with_opacity(material, body, mul(finish.Ks, sum.specular), finish.alpha);
    return with_w(saturate3(mad3(finish.Ks, sum.specular, body)), splat(1));
}

#endif
