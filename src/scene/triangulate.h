/* Cuts polygons into triangles. */
#ifndef PHONG_SCENE_TRIANGULATE_H
#define PHONG_SCENE_TRIANGULATE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Working memory that serves polygon after polygon. Start it at zero, and free() its block. */
typedef struct triangulator {
    void *block;
    size_t bytes;
} triangulator;

/* Writes count - 2 triangles, wound like the polygon, each as three corner numbers below count.
 * Corner i lies at positions + 3 * corners[i], which is finite. normal is the polygon's unit Newell
 * normal, or zero if it has no area. False when memory runs out. */
bool ph_triangulate(triangulator *scratch, const float *positions, const uint32_t *corners,
                    uint32_t count, const float normal[3], uint32_t *triangles);

#endif
