/* The Phong reflection model:
 *
 *     I = Ke + Ka Ia + sum over the lights with N.L > 0 of  f I_light (Kd N.L + Ks S) */
#ifndef PHONG_KERNEL_LIGHTING_H
#define PHONG_KERNEL_LIGHTING_H

#include "kernel/constants.h"
#include "kernel/maths.h"

typedef struct surface_point {
    vvec3 P;          /* in view space */
    vvec3 N, V;       /* the unit normal, and the unit vector toward the eye */
    vvec3 mirrored_V; /* 2 (N.V) N - V, whose angle to any L is that of R to V */
} surface_point;

/* The light that reaches the eye, before Kd and Ks colour it. */
typedef struct reflection {
    vvec3 diffuse, specular;
} reflection;

KERNEL vvec3 toward_eye(const lighting_constants *lighting, vvec3 P) {
    return lighting->ortho ? (vvec3){splat(0), splat(0), splat(1)}
                           : scale(P, -inverse_sqrt(length_squared(P)));
}

/* Sets all but P. The normal is of any length; where it is zero, the surface faces the eye. */
KERNEL void face_surface(surface_point *at, vvec3 normal, vvec3 V) {
    const vmask has_normal = less(splat(4 * TINY), length_squared(normal));
    vvec3 N = normalize(normal);
    if (__builtin_expect(!all(has_normal), false))
        N = choose3(has_normal, N, V);
    at->N = N;
    at->V = V;
    at->mirrored_V = mad3(N, grey(2.0F * dot(N, V)), scale(V, splat(-1)));
}

KERNEL surface_point surface_at(vvec3 P, vvec3 normal, vvec3 V) {
    surface_point at;
    at.P = P;
    face_surface(&at, normal, V);
    return at;
}

/* Gives f, and sets L to the unit vector toward the light. L is zero for a light exactly at P. */
KERNEL vfloat attenuation(const light_constants *light, vvec3 P, vvec3 *L) {
    if (light->kind == PHONG_DIRECTIONAL) {
        *L = splat3(light->backward);
        return splat(1);
    }
    const vvec3 to_light = sub(splat3(light->position), P);
    const vfloat d_squared = length_squared(to_light), inverse_d = inverse_sqrt(d_squared);
    const float c = light->attenuation[0], l = light->attenuation[1], q = light->attenuation[2];
    const vfloat f = 1.0F / mad(d_squared, mad(inverse_d, splat(l), splat(q)), splat(c));
    *L = scale(to_light, inverse_d);
    if (light->kind == PHONG_POINT)
        return f;
    const vfloat t =
        saturate((light->outer_versine - versine(*L, splat3(light->backward))) * light->cone_scale);
    return f * t * t;
}

/* 1 - R.V for Phong's highlight, and 1 - N.H for Blinn's. */
KERNEL vfloat highlight_versine(phong_highlight kind, const surface_point *at, vvec3 L) {
    if (kind == PHONG_HIGHLIGHT_BLINN) {
        const vvec3 sum = add(L, at->V);
        return choose(less(splat(1e-12F), length_squared(sum)), versine(at->N, normalize(sum)),
                      splat(1));
    }
    return versine(L, at->mirrored_V);
}

/* S = (1 - versine)^n, for a versine below reach, which is at most 1. */
KERNEL vfloat highlight(vfloat versine, float reach, vfloat shininess) {
    if (reach < 0.29F) /* the base is then above sqrt(1/2), and needs no reduction */
        return power_of_two(-versine * shininess * log2_over(-versine));
    return power_of_two(shininess * log2_near_one(1.0F - versine, -versine));
}

/* One term of the sum. shininess is gloss's, unless a map changes it. */
KERNEL void add_light(reflection *sum, const light_constants *light,
                      const highlight_constants *gloss, const surface_point *at, vfloat shininess) {
    vvec3 L;
    const vfloat f = attenuation(light, at->P, &L);
    const vfloat N_dot_L = dot(at->N, L), R_dot_V = dot(L, at->mirrored_V);
    const vmask lit = less(splat(0), N_dot_L);
    sum->diffuse = mad3(splat3(light->color), grey(keep(lit, f * N_dot_L)), sum->diffuse);
    if (!any(lit & less(splat(gloss->least_R_dot_V), R_dot_V)))
        return;
    const vfloat off_peak = highlight_versine(gloss->kind, at, L);
    const vmask shines = lit & less(off_peak, splat(gloss->reach));
    const vfloat S = highlight(off_peak, gloss->reach, shininess);
    sum->specular = mad3(splat3(light->color), grey(keep(shines, f * S)), sum->specular);
}

KERNEL reflection reflect_lights(const lighting_constants *lighting,
                                 const material_constants *material, const surface_point *at,
                                 vfloat shininess) {
    reflection sum = {0};
    for (size_t i = 0; !material->unlit && i < lighting->light_count; i++)
        add_light(&sum, &lighting->lights[i], &material->gloss, at, shininess);
    return sum;
}

#endif
