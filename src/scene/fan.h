/* The polygons round one vertex, and the normal that each has there. */
#ifndef PHONG_SCENE_FAN_H
#define PHONG_SCENE_FAN_H

#include "base/vector.h"

/* One polygon at the vertex. */
typedef struct wedge {
    dvec3 normal;            /* of the polygon, of unit length */
    double weight;           /* 0 for a polygon with no area */
    uint32_t previous, next; /* the vertices on either side */
    uint32_t corner, group;
    /* Wedges on one sheet are joined by edges, which tell whether they are wound alike. */
    uint32_t sheet;
    bool reversed;
    dvec3 smoothed; /* the result */
} wedge;

typedef struct crease_test {
    double cosine;      /* of the crease angle */
    double half_cosine; /* normals this near to their mean are all within it, and wound alike */
} crease_test;

crease_test ph_crease_test(double degrees);

/* Smooths wedges of one smoothing group with each other. */
void ph_smooth_fan(wedge *wedges, size_t count, crease_test crease);

#endif
