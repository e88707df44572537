/* The soft shadow under a scene: what a depth map from below shows near the ground, blurred more
 * the higher it is. It depends on no camera and no light. */
#ifndef PHONG_FRAME_GROUND_H
#define PHONG_FRAME_GROUND_H

#include "frame/effects.h"

/* How far past the scene's footprint the shadow can be seen, in the scene's radii. */
#define GROUND_SPREAD 0.2

/* Plans no map where the ground cannot be seen. */
void ph_plan_ground(effect_plans *planned, frame *color);

/* The floats that the next call needs: the map's keys, and room to work in after them. */
static inline size_t ground_floats(const map_plan *plan) { return 3 * texels_of(plan); }

/* Turns the keys at the start of texels into the ground's darkness. */
void ph_darken_ground(const phong_scene *scene, const map_plan *plan, float *texels);

#endif
