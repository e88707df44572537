/* One view as each kind of pass sees it. */
#ifndef PHONG_FRAME_PASSES_H
#define PHONG_FRAME_PASSES_H

#include "frame/effects.h"

/* Start it at zero. Albedo and centres borrow all but their materials from the colour. */
typedef struct frame_set {
    frame color;
    frame albedo;  /* every material is unlit */
    frame centres; /* for depth, normal, mask, id and edges: one sample, and nothing is blended */
    effect_plans planned; /* for the colour */
} frame_set;

static inline bool wants_centres(const phong_passes *targets) {
    return targets->depth || targets->normal.pixels || targets->mask || targets->id;
}

static inline bool wants_edges(const frame_set *views, const phong_passes *targets) {
    return views->color.view.edges.kind != PHONG_EDGES_NONE && targets->color.pixels;
}

/* Derives from the colour frame those others that the targets need, and then leaves only the view's
 * term in it. False when memory runs out. */
bool ph_frames_derive(frame_set *views, const phong_passes *targets);
void ph_frames_free(frame_set *views);

/* Gives a frame the colour's materials as the centres have them. False when memory runs out. */
bool ph_copy_solid_materials(frame *derived, const frame *color);

#endif
