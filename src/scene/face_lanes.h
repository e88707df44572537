/* Several faces of a draft at a time, in the vectors that every processor of a family has. */
#ifndef PHONG_SCENE_FACE_LANES_H
#define PHONG_SCENE_FACE_LANES_H

#if defined(__x86_64__) || defined(__aarch64__)
#define LANES 4
#endif

#include "kernel/maths.h"
#include "scene/draft.h"

KERNEL vvec3 minimum3(vvec3 a, vvec3 b) {
    return (vvec3){minimum(a.x, b.x), minimum(a.y, b.y), minimum(a.z, b.z)};
}
KERNEL vvec3 maximum3(vvec3 a, vvec3 b) {
    return (vvec3){maximum(a.x, b.x), maximum(a.y, b.y), maximum(a.z, b.z)};
}

typedef struct face_lanes {
    uint32_t first[LANES], size[LANES]; /* in corners */
    uint32_t largest;
    size_t count; /* the last face fills the other lanes */
} face_lanes;

KERNEL face_lanes faces_from(const draft *work, size_t face, size_t end) {
    face_lanes faces = {.count = MIN(end - face, LANES)};
    UNROLLED
    for (size_t lane = 0; lane < LANES; lane++) {
        const size_t own = MIN(face + lane, end - 1);
        faces.first[lane] = face_start(work, own);
        faces.size[lane] = face_start(work, own + 1) - faces.first[lane];
        faces.largest = MAX(faces.largest, faces.size[lane]);
    }
    return faces;
}

/* A face's last corner stands for those past it. */
KERNEL vvec3 corner_positions(const draft *work, const face_lanes *faces, uint32_t corner) {
    const attribute *positions = draft_attribute(work, POSITIONS);
    const float *from[LANES];
    UNROLLED
    for (size_t lane = 0; lane < LANES; lane++)
        from[lane] =
            positions->values +
            3 * (size_t)positions->indices[faces->first[lane] + MIN(corner, faces->size[lane] - 1)];
    return xyz(load_records(from));
}

#endif
