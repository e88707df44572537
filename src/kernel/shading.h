/* The colour of a face at a place in the picture, in steps: begin_shading; if awaits_lights,
 * face_the_lights and then add_light for each light; and finish_shading. A processor overlaps the
 * work of several vectors far better when it takes each step for all of them. */
#ifndef PHONG_KERNEL_SHADING_H
#define PHONG_KERNEL_SHADING_H

#include "kernel/receiver.h"
#include "kernel/surface.h"

typedef struct shading {
    surface finish;
    surface_point at; /* for Phong shading */
    reflection sum;   /* its diffuse part starts with the ambient light, where Ka follows Kd */
} shading;

/* Gouraud shading interpolates intensities, in which each corner's colour multiplies its own light.
 */
KERNEL reflection interpolate_light(shading_needs needs, const face_point *at, vvec3 ambient,
                                    bool tints) {
    reflection sum = {0};
    for (int k = 0; k < corner_count(needs); k++) {
        const vvec3 weight = tints ? scale(pick3(at, xyz(at->faces->colors[k])), at->weights[k])
                                   : grey(at->weights[k]);
        sum.diffuse = mad3(add(pick3(at, at->faces->lit[k].diffuse), ambient), weight, sum.diffuse);
        sum.specular =
            mad3(pick3(at, at->faces->lit[k].specular), grey(at->weights[k]), sum.specular);
    }
    return sum;
}

KERNEL bool has_own_finish(shading_needs needs) {
    return needs.colors || needs.maps || needs.occlusion;
}

KERNEL surface surface_of(const material_constants *material, shading_needs needs,
                          const shading *state) {
    return has_own_finish(needs) ? state->finish : plain_surface(material, false);
}

KERNEL vvec3 ambient_on(const material_constants *material, const surface *finish) {
    return scale(splat3(material->diffuse_ambient), finish->occlusion);
}

/* Starts the sum of Phong shading. sight is that of the face_point. */
KERNEL void face_the_lights(const draw *what, shading_needs needs, vvec2 sight, shading *state) {
    const surface finish = surface_of(what->material, needs, state);
    const vvec3 seen = {sight.x, sight.y, splat(-1)};
    face_surface(&state->at, state->at.N, toward_eye(&what->view->lighting, seen));
    state->sum = (reflection){ambient_on(what->material, &finish), grey(splat(0))};
}

KERNEL void begin_shading(const draw *what, shading_needs needs, const face_point *at,
                          shading *state) {
    const material_constants *material = what->material;
    const bool tints_corners =
        needs.mode == PHONG_GOURAUD && needs.colors && material->workflow == PHONG_CLASSIC;
    surface finish = plain_surface(material, needs.colors);
    if (needs.colors) {
        const vvec4 color = interpolate_color(needs, at);
        finish.Kd = tints_corners ? finish.Kd : mul(finish.Kd, xyz(color));
        finish.alpha = color.w;
    }
    uv_frame uvs[2];
    if (needs.maps) {
        find_uvs(what, at, uvs);
        apply_maps(what, uvs, needs.mode == PHONG_PHONG, &finish);
    }
    receiver shaded;
    if (needs.shadows || needs.occlusion) {
        find_receiver(what, needs, at, &shaded);
        if (needs.occlusion)
            finish.occlusion *= ambient_reaching(&what->view->effects.ground, &shaded);
    }
    const vvec3 ambient = ambient_on(material, &finish);
    if (tints_corners && material->alpha == PHONG_ALPHA_DECAL) {
        reflection untinted = interpolate_light(needs, at, ambient, false);
        if (needs.shadows)
            add_shadowed_corners(what, needs, at, &shaded, false, &untinted);
        finish.Ke = mad3(finish.decal, untinted.diffuse, finish.Ke);
        finish.Kd = sub(finish.Kd, finish.decal);
    }
    if (has_own_finish(needs))
        state->finish = finish;
    if (needs.mode == PHONG_FLAT) {
        state->sum = (reflection){add(pick3(at, at->faces->lit[0].diffuse), ambient),
                                  pick3(at, at->faces->lit[0].specular)};
    } else if (needs.mode == PHONG_GOURAUD) {
        state->sum = interpolate_light(needs, at, ambient, tints_corners);
    } else {
        vvec3 normal = interpolate_normal(needs, at);
        if (needs.maps && has_map(what, PHONG_MAP_NORMAL))
            normal = tilt_normal(what, at, uvs, normal);
        if (what->view->lighting.has_positions) /* nothing else reads it */
            state->at.P = at->P;
        state->at.N = normal;
    }
    if (needs.shadows && needs.mode == PHONG_PHONG) {
        face_the_lights(what, needs, at->sight, state);
        add_shadowed_lights(what, &state->at, finish.shininess, &shaded, &state->sum);
    } else if (needs.shadows) {
        add_shadowed_corners(what, needs, at, &shaded, tints_corners, &state->sum);
    }
}

/* False where begin_shading has added the lights already. */
KERNEL bool awaits_lights(shading_needs needs) {
    return needs.mode == PHONG_PHONG && !needs.shadows;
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

/* Premultiplied linear light from 0 to 1, and alpha. */
KERNEL vvec4 finish_shading(const material_constants *material, shading_needs needs,
                            const shading *state) {
    const surface finish = surface_of(material, needs, state);
    const vvec3 glow = mad3(splat3(material->own_ambient), grey(finish.occlusion), finish.Ke);
    const vvec3 body = mad3(finish.Kd, state->sum.diffuse, glow);
    if (needs.blended)
        return with_opacity(material, body, mul(finish.Ks, state->sum.specular), finish.alpha);
    return with_w(saturate3(mad3(finish.Ks, state->sum.specular, body)), splat(1));
}

#endif
