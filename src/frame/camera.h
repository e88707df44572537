/* Cameras, from a request to axes and a lens. */
#ifndef PHONG_FRAME_CAMERA_H
#define PHONG_FRAME_CAMERA_H

#include "scene/scene.h"

/* A camera with its defaults filled in. */
typedef struct pose {
    dvec3 eye;
    affine axes; /* the rows are right, up and back; the offset is zero */
    bool ortho;
    double spans[2];   /* the picture's width and height: at distance 1, or everywhere if ortho */
    double axis_at[2]; /* where the axis meets it, from 0 at the left or top to 1 */
    double near, far;  /* 0 and infinite for none */
    bool keeps_far;    /* even where it could come nearer, to the back of the scene */
} pose;

/* Where a camera's view space lies. */
typedef struct view_space {
    dvec3 eye;        /* its origin */
    double unit;      /* of length */
    double step;      /* from the camera's eye to the origin, along the axis */
    double near, far; /* in that space */
} view_space;

view_space ph_view_space(const phong_scene *scene, const pose *camera);

static inline bool is_length(double value) { return isfinite(value) && value >= 0; }

static inline dvec3 camera_up(const phong_scene *scene, const phong_camera *camera) {
    return dzero(camera->up) ? scene->up : dnormalize(camera->up);
}

static inline affine pose_to_world(const pose *camera) {
    affine result = affine_transpose(&camera->axes);
    result.offset = camera->eye;
    return result;
}

phong_status ph_check_camera(const phong_camera *camera, phong_error *error);
/* aspect is the picture's width over its height. */
phong_status ph_camera_pose(const phong_scene *scene, const phong_camera *camera, double aspect,
                            pose *result, phong_error *error);

/* The rows are the scene's right, up and front. */
affine ph_scene_axes(dvec3 up);

#endif
