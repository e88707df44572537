/* The forms in which other programs give a camera's place. A pose is a rotation and a shift. */
#ifndef PHONG_JOB_POSES_H
#define PHONG_JOB_POSES_H

#include "base/vector.h"

/* From camera-to-world to world-to-camera, or back. */
static inline affine invert_pose(affine move) {
    affine inverse = affine_transpose(&move);
    inverse.offset = dscale(affine_vector(&inverse, move.offset), -1);
    return inverse;
}

/* From OpenGL's camera to OpenCV's, whose Y and Z are the opposites, or back. */
static inline affine swap_camera_axes(affine to_world) {
    static const affine FLIP = {{{1, 0, 0}, {0, -1, 0}, {0, 0, -1}}};
    return affine_compose(&to_world, &FLIP);
}

#endif
