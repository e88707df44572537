/* A view's camera, material and lights as the numbers that OpenGL takes, in camera space. */
#ifndef PHONG_PEER_SETUP_H
#define PHONG_PEER_SETUP_H

#include "base/vector.h"

enum { PEER_MAX_LIGHTS = 8 };

typedef struct light_setup {
    float position[4]; /* w is 0 for a directional light, and the rest then points toward it */
    float color[4];
    float axis[3], attenuation[3];
    float inner, outer; /* half-angles in degrees; 180 unless it is a spot light */
} light_setup;

typedef struct setup {
    float to_camera[16], projection[16]; /* column-major */
    bool ortho, has_ambient;
    float ambient_light[4];
    float emissive[4], ambient[4], diffuse[4], specular[4], shininess;
    size_t light_count;
    light_setup lights[PEER_MAX_LIGHTS];
} setup;

/* bounds give the near and far planes that the camera leaves open. The projection puts the top row
 * first in memory, which makes front faces clockwise. */
setup setup_view(const phong_view *view, const phong_material *material, dbox bounds);

#endif
