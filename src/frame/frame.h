/* All that one view of a scene needs, on any device. */
#ifndef PHONG_FRAME_FRAME_H
#define PHONG_FRAME_FRAME_H

#include "frame/lights.h"

/* Start it at zero. Its arrays serve view after view. */
typedef struct frame {
    const phong_scene *scene;
    pose camera;
    view_constants view;
    affine world_to_view;
    instance_constants *instances; /* as the scene's */
    material_constants *materials; /* as the scene's */
    light_constants *lights;
    light_source *sources; /* as the lights */
    phong_rig rig;
    size_t rig_light_count; /* they come first; 0 for the models' own */
    size_t instance_capacity, material_capacity, light_capacity, source_capacity;
} frame;

/* The scene must be complete, and the view's width and height must be filled in. */
phong_status ph_frame_prepare(frame *result, const phong_scene *scene, const phong_view *view,
                              pool *workers, phong_error *error);
void ph_frame_free(frame *prepared);

/* Finishes a frame with no lights, whose scene, camera, materials, size and samples are filled in.
 * False when memory runs out. */
bool ph_frame_project(frame *result, pool *workers);

void ph_store_affine(float rows[3][4], const affine *m, double factor);

/* count is 1, 4 or 16. */
void ph_place_samples(view_constants *view, int count);

/* How one part of the instance at index is drawn. */
static inline draw draw_of(const frame *prepared, size_t index, const part *style) {
    const mesh *owner = &prepared->scene->meshes[prepared->scene->instances[index].mesh];
    return (draw){&prepared->view, &prepared->instances[index],
                  &prepared->materials[style->material], &owner->geometry, style->kind};
}

#endif
