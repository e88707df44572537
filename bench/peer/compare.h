/* How far a picture from phong is from OpenGL's. */
#ifndef PHONG_PEER_COMPARE_H
#define PHONG_PEER_COMPARE_H

#include "phong.h"

/* Levels are of 255, in the channel that differs most. Shares and the mean are over the pixels
 * that either picture covers. */
typedef struct difference {
    double coverage; /* share whose alpha differs */
    double outliers; /* share that differs by more than a level */
    double mean;     /* levels */
    int smooth;      /* most levels anywhere away from the edges in OpenGL's picture */
} difference;

typedef struct tolerance {
    difference most;
    int edge_step; /* neighbours further apart than this many levels are on an edge */
} tolerance;

/* Fails, and gives all the figures, if any is over its limit or if next to nothing is drawn.
 * theirs comes from peer_render; ours is tightly packed, and gamma is its view's. */
phong_status compare_pictures(const phong_image *ours, const uint8_t *theirs, float gamma,
                              tolerance allowed, phong_error *error);

#endif
