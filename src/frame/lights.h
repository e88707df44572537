/* Lights and rigs as the kernel reads them. */
#ifndef PHONG_FRAME_LIGHTS_H
#define PHONG_FRAME_LIGHTS_H

#include "frame/camera.h"
#include "kernel/constants.h"

enum { MAX_RIG_LIGHTS = 6 };

/* Where lights shine. */
typedef struct stage {
    affine world_to_view;   /* a rotation, a shift and a division by unit */
    affine camera_to_world; /* a rotation and a shift */
    double unit;
    dvec3 centre;  /* of the scene */
    double radius; /* of the scene; 0 makes an automatic intensity 1 */
    float gamma;
} stage;

phong_status ph_check_gamma(float gamma, phong_error *error);
dvec3 ph_linear_color(phong_color color, float gamma);
/* Caps it, so that sums and products of colours fit in floats. */
void ph_store_color(dvec3 color, float result[3]);

/* Fills in a rig's lights, and gives their number. */
size_t ph_rig_lights(phong_rig rig, dvec3 up, phong_light lights[MAX_RIG_LIGHTS]);

/* A light in the world. */
typedef struct light_source {
    phong_light_kind kind;
    dvec3 position, direction;
    double outer;
} light_source;

light_source ph_light_source(const phong_light *light, const stage *where);

phong_status ph_prepare_light(const phong_light *light, const stage *where, light_constants *result,
                              phong_error *error);

/* The sum of the lights' strengths where they are strongest; infinite if that has no bound. */
double ph_peak_light(const lighting_constants *lighting);

/* What the scene's own lights are multiplied by, to expose it well. */
double ph_file_light_gain(const phong_scene *scene);

#endif
