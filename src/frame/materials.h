/* Materials as the kernel reads them. */
#ifndef PHONG_FRAME_MATERIALS_H
#define PHONG_FRAME_MATERIALS_H

#include "kernel/constants.h"
#include "scene/scene.h"

/* The light that materials are prepared for. */
typedef struct exposure {
    dvec3 ambient; /* linear */
    float gamma;
    double faintest; /* highlights below this, for light of strength 1, are left out */
} exposure;

/* As a classic material with no maps. */
void ph_prepare_classic(const phong_material *material, const exposure *light,
                        material_constants *result);

/* One of a scene's materials, with its maps and all that the view changes. False when memory runs
 * out. */
bool ph_prepare_material(const phong_scene *scene, const scene_material *stored,
                         const phong_view *view, const exposure *light, pool *workers,
                         material_constants *result);

#endif
