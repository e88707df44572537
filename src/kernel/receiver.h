/* Shadows on a point of a face. They are sampled at each pixel, wherever the light is worked out.
 */
#ifndef PHONG_KERNEL_RECEIVER_H
#define PHONG_KERNEL_RECEIVER_H

#include "kernel/locate.h"
#include "kernel/occlusion.h"
#include "kernel/shadows.h"

KERNEL void find_receiver(const draw *what, shading_needs needs, const face_point *at,
                          receiver *result) {
    const vvec3 normal =
        needs.mode == PHONG_FLAT ? pick3(at, at->faces->normals[0]) : interpolate_normal(needs, at);
    const vfloat to_unit = inverse_sqrt(length_squared(normal));
    const vvec3 *corners = at->faces->corners, N = scale(normal, to_unit);
    const vvec3 area = pick3(at, cross(sub(corners[1], corners[0]), sub(corners[2], corners[0])));
    const vfloat side = what->view->lighting.ortho ? area.z : -dot(area, at->P);
    result->P = at->P;
    result->N = N;
    /* Rounding blurs the plane of a triangle far smaller than a texel, and its normal serves. */
    result->plane =
        normalize(mad3(area, grey(with_sign_of(splat(1), side)), scale(N, splat(1e-8F))));
    vfloat bulge = splat(0);
    if (needs.shadows && needs.mode != PHONG_FLAT)
        FOR_EACH_CORNER (corner_count(needs)) {
            const vvec3 own = pick3(at, at->faces->normals[k]);
            bulge = mad(maximum(dot(sub(corner_of(at, k), at->P), own), splat(0)), at->weights[k],
                        bulge);
        }
    result->bulge = bulge * to_unit;
    result->openness = needs.occlusion
                           ? 1.0F - look_up_occlusion(&what->view->effects.occlusion, result)
                           : splat(1);
}

/* Adds what the light at index gives with nothing in its way, times the share that arrives. */
KERNEL void add_past_shadow(const draw *what, size_t index, const receiver *at,
                            const reflection *unshadowed, reflection *sum) {
    const shadow_constants *shadow = &what->view->effects.shadows[index];
    const vvec3 both = add(unshadowed->diffuse, unshadowed->specular);
    if (!any(less(splat(0), both.x + both.y + both.z)))
        return;
    const vvec3 share = grey(light_reaching(shadow, at));
    sum->diffuse = mad3(unshadowed->diffuse, share, sum->diffuse);
    sum->specular = mad3(unshadowed->specular, share, sum->specular);
}

/* For Phong shading. */
KERNEL void add_shadowed_lights(const draw *what, const surface_point *lit, vfloat shininess,
                                const receiver *at, reflection *sum) {
    const lighting_constants *lighting = &what->view->lighting;
    for (size_t i = 0; i < lighting->light_count; i++) {
        reflection own = {grey(splat(0)), grey(splat(0))};
        add_light(&own, &lighting->lights[i], &what->material->gloss, lit, shininess);
        add_past_shadow(what, i, at, &own, sum);
    }
}

/* For flat and Gouraud shading, in which each light is interpolated on its own. With tints, a
 * corner's colour multiplies its diffuse light. */
KERNEL_CALL void add_shadowed_corners(const draw *what, shading_needs needs,
                                      const face_point *point, const receiver *at, bool tints,
                                      reflection *sum) {
    const lighting_constants *lighting = &what->view->lighting;
    const face *faces = point->faces;
    const bool flat = needs.mode == PHONG_FLAT;
    const int count = flat ? 1 : corner_count(needs);
    surface_point lit[4];
    vvec3 weights[4];
    for (int k = 0; k < count; k++) {
        const vvec3 P = pick3(point, flat ? faces->middle : faces->corners[k]);
        lit[k] = surface_at(P, pick3(point, faces->normals[k]), toward_eye(lighting, P));
        weights[k] = tints ? pick3(point, xyz(faces->colors[k])) : grey(splat(1));
    }
    for (size_t i = 0; i < lighting->light_count; i++) {
        reflection mean = {grey(splat(0)), grey(splat(0))};
        for (int k = 0; k < count; k++) {
            const vfloat share = flat ? splat(1) : point->weights[k];
            reflection own = {grey(splat(0)), grey(splat(0))};
            add_light(&own, &lighting->lights[i], &what->material->gloss, &lit[k],
                      splat(what->material->gloss.shininess));
            mean.diffuse = mad3(own.diffuse, scale(weights[k], share), mean.diffuse);
            mean.specular = mad3(own.specular, grey(share), mean.specular);
        }
        add_past_shadow(what, i, at, &mean, sum);
    }
}

#endif
