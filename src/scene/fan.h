/* The polygons round one vertex, and the normal that each has there. */
#ifndef PHONG_SCENE_FAN_H
#define PHONG_SCENE_FAN_H

#include <stddef.h>
#include <stdint.h>

/* One polygon at the vertex. */
typedef struct wedge {
    float normal[3];         /* of the polygon, of unit length */
    float weight;            /* 0 for a polygon with no area */
    uint32_t previous, next; /* the vertices on either side */
    uint32_t corner, group;
    /* Wedges on one sheet are joined by edges, which tell whether they are wound alike. This is
     * twice the sheet's number, plus 1 for one of the two windings. */
    int32_t side;

    float smoothed[3];
    uint32_t repeats; /* how far back a wedge has the same smoothed normal; 0 if none is known to */
} wedge;

typedef struct crease_test {
    float cosine;      /* of the crease angle */
    float half_cosine; /* normals this near to their mean are all within it, and wound alike */
} crease_test;

crease_test ph_crease_test(double degrees);

/* Smooths wedges of one smoothing group with each other. */
void ph_smooth_fan(wedge *wedges, size_t count, crease_test crease);

#endif
