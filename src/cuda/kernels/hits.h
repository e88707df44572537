/* The visibility buffer, and the way from a hit in it back to the scene. */
#ifndef PHONG_CUDA_KERNELS_HITS_H
#define PHONG_CUDA_KERNELS_HITS_H

#include "cuda/kernels/threads.h"
#include "kernel/locate.h"

/* For a key above 0, whose bits then rise with it. */
KERNEL hit make_hit(float key, uint32_t id) { return (hit)(uint32_t)bits_of(key) << 32 | ~id; }
KERNEL float key_of(hit seen) { return from_bits((int32_t)(seen >> 32)); }
KERNEL uint32_t id_of(hit seen) { return ~(uint32_t)seen; }

/* Of a pixel's first sample. */
KERNEL uint32_t place_of(const launch *job, uint32_t view, int32_t x, int32_t y) {
    return (uint32_t)((((int32_t)view * job->rows + y - job->top) * job->width + x) * job->samples);
}

/* A primitive, and how it is drawn. */
typedef struct source {
    draw what;
    const gpu_instance *placed;
    uint32_t primitive;
} source;

KERNEL source source_of(const launch *job, const gpu_view *view, uint32_t id) {
    uint32_t index = 0;
    for (uint32_t left = job->instance_count; left > 1; left -= left / 2)
        index += job->instances[index + left / 2].first_id <= id ? left / 2 : 0;
    const gpu_instance *placed = &job->instances[index];
    const gpu_mesh *owner = placed->owner;
    const part *run = find_part(owner->parts, owner->part_count, id - placed->first_id);
    return (source){{&view->constants, ON_BOUNDARY(&view->instances[index]),
                     ON_BOUNDARY(&view->materials[run->material]), &owner->shape, run->kind},
                    placed,
                    id - placed->first_id};
}

/* x and y are pixels from the picture's corner, and offset is from that pixel's own. */
KERNEL vvec2 from_centre(const gpu_view *view, int32_t x, int32_t y, vvec2 offset) {
    return (vvec2){(float)x - 0.5F * (float)view->constants.width + offset.x,
                   (float)y - 0.5F * (float)view->constants.height + offset.y};
}

/* at then points to read. */
KERNEL void find_point(const source *from, shading_needs needs, bool lit, vvec2 place, face *read,
                       face_point *at) {
#ifndef __CUDACC__
    *read = (face){0}; /* GCC cannot tell that only what needs asks for is used */
#endif
    read_face(&from->what, needs, lit, &from->primitive, read);
    locate(&from->what, needs, read, 0, ray_through(from->what.view, place), at);
}

#endif
