/* Writes depth, normal, mask and id, from one sample at the centre of each pixel. */
#ifndef PHONG_CUDA_KERNELS_PASSES_H
#define PHONG_CUDA_KERNELS_PASSES_H

#include "cuda/kernels/patch.h"
#include "kernel/pixel.h"

typedef struct centre_values {
    int32_t normal, instance, face;
    float depth;
} centre_values;

KERNEL centre_values values_at(const launch *job, const pixel_walk *pixel, hit seen,
                               bool with_normal) {
    const source from = source_of(job, pixel->view, id_of(seen));
    const shading_needs needs = needs_for_normals(&from.what);
    face read;
    face_point at;
    find_point(&from, needs, with_normal,
               from_centre(pixel->view, pixel->x, pixel->y, (vvec2){0.5F, 0.5F}), &read, &at);
    const uint32_t *faces = from.what.geometry->faces;
    return (centre_values){
        with_normal ? encode_normal(&from.what, needs, &at) : 0, (int32_t)from.placed->number,
        (int32_t)(from.placed->first_face + (faces ? faces[from.primitive] : from.primitive)),
        depth_of(from.what.view, &at)};
}

KERNEL void run_write_passes(const launch *job, thread self) {
    for (pixel_walk at = start_walk(job, self); at.y < at.end; at.y += PATCH_STEP) {
        int32_t *normals = (int32_t *)row_in(job, &at, NORMAL_PLANE);
        float *depths = (float *)row_in(job, &at, DEPTH_PLANE);
        uint8_t *masks = (uint8_t *)row_in(job, &at, MASK_PLANE);
        int32_t *ids = (int32_t *)row_in(job, &at, ID_PLANE);
        const hit seen = take_hit(job, &at);
        const centre_values values =
            seen ? values_at(job, &at, seen, normals != NULL) : (centre_values){0, -1, -1, 0};
        if (normals)
            normals[at.x] = values.normal;
        if (depths)
            depths[at.x] = values.depth;
        if (masks)
            masks[at.x] = seen ? 255 : 0;
        if (ids) {
            ids[2 * (size_t)at.x] = values.instance;
            ids[2 * (size_t)at.x + 1] = values.face;
        }
    }
}

#endif
