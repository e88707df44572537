/* The depth maps that a view's shadows, occlusion and ground need, on any device.
 *
 * A device draws each planned map that it does not hold already, and then points the constants at
 * it: a light's shadow at its keys, the occlusion at what search_horizons and then smooth_occlusion
 * make of them, and the ground at what ph_darken_ground does. */
#ifndef PHONG_FRAME_EFFECTS_H
#define PHONG_FRAME_EFFECTS_H

#include "frame/frame.h"

enum { MAP_IDENTITY = 26 };

typedef struct map_plan {
    pose camera;                   /* of a cube, only the eye and the lens count */
    int width, height;             /* of a face */
    int faces;                     /* 1 or CUBE_FACES; 0 if there is no such map */
    bool two_sided;                /* whatever the materials say */
    double identity[MAP_IDENTITY]; /* all that its keys depend on */
} map_plan;

enum { OCCLUSION_MAP, GROUND_MAP, FIRST_SHADOW_MAP };

/* Start it at zero. Its arrays serve view after view. */
typedef struct effect_plans {
    map_plan *maps; /* the shadows' are in the order of the lights */
    size_t map_count;
    shadow_constants *shadows;
    horizon_search *search;
    frame drawing; /* of one face of one map */
    size_t map_capacity, shadow_capacity, search_capacity;

    /* The scene's box along its own axes, which takes a while to find. */
    dbox footprint;
    dvec3 footprint_up;
    uint64_t footprint_revision;
} effect_plans;

/* Fills in color->view.effects, but for its keys and darkness. False when memory runs out. */
bool ph_effects_plan(effect_plans *planned, frame *color, const phong_view *view);
void ph_effects_free(effect_plans *planned);

/* Makes planned->drawing the frame of one face of a map. False when memory runs out. */
bool ph_effects_frame(effect_plans *planned, const frame *color, const map_plan *plan, int face,
                      pool *workers);

/* Points the colour frame at what a device has made of the map at index. */
void ph_use_map(const effect_plans *planned, frame *color, size_t index, const float *texels);

bool ph_same_map(const map_plan *a, const map_plan *b);

static inline size_t texels_of(const map_plan *plan) {
    return (size_t)plan->faces * (size_t)plan->width * (size_t)plan->height;
}

/* Floats from the start of a map's memory to its keys. Occlusion comes before them, and then what
 * its search finds. */
static inline size_t keys_offset(const map_plan *plan, size_t index) {
    return index == OCCLUSION_MAP ? 2 * texels_of(plan) : 0;
}

/* The texels from (left, top) to (right, bottom) round the camera's axis, with y up. Lengths are
 * at distance 1, or everywhere if the camera is orthographic. */
typedef struct map_window {
    double left, bottom, right, top;
    double texel;
    int border;   /* texels to add at each side */
    int multiple; /* of which its width and height are made one */
} map_window;

/* Gives a plan of one face its size and its lens. */
void ph_open_window(map_plan *plan, const map_window *window);

/* How the frame finds a point in the map. */
depth_map ph_map_constants(const frame *color, const map_plan *plan);

/* shadows.c: fills in the plan and the constants of each light's. */
void ph_plan_shadows(effect_plans *planned, frame *color);

/* occlusion.c */
void ph_plan_occlusion(effect_plans *planned, frame *color);

#endif
