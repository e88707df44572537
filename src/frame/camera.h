/* Cameras, from a request to axes and a lens. */
#ifndef PHONG_FRAME_CAMERA_H
#define PHONG_FRAME_CAMERA_H

#include "scene/scene.h"

/* A camera with its defaults filled in. */
typedef struct pose {
    dvec3 eye;
    affine axes; /* the rows are right, up and back; the offset is zero */
    bool ortho;
    double half_height; /* of the picture: at distance 1, or everywhere if ortho */
    double near, far;   /* 0 and infinite for none */
} pose;

phong_status ph_camera_pose(const phong_scene *scene, const phong_camera *camera, pose *result,
                            phong_error *error);

/* The rows are the scene's right, up and front. */
affine ph_scene_axes(dvec3 up);

#endif
