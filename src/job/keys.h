/* Materials and lights as "key=value key=value". */
#ifndef PHONG_JOB_KEYS_H
#define PHONG_JOB_KEYS_H

#include "job/setting.h"

/* The largest colour, and exponent: far past any use, and safe to multiply as floats. */
#define MAX_FACTOR 1e9

/* Both end with a NULL name. */
extern const setting PH_MATERIAL_KEYS[], PH_LIGHT_KEYS[];

typedef struct light_list {
    phong_light *items;
    size_t count, capacity;
} light_list;

setter ph_set_material; /* phong_view; adds to its material_fields */
setter ph_add_light;    /* light_list; needs ph_complete_lights */

/* Fills in the intensity and attenuation of lights that gave none. */
void ph_complete_lights(light_list *lights, bool textbook);

#endif
