/* A few colours that stand for all those of some pictures. */
#ifndef PHONG_IMAGE_PALETTE_H
#define PHONG_IMAGE_PALETTE_H

#include "image/census.h"

/* The index after the last colour is for transparent pixels. */
enum { MOST_PALETTE_COLORS = 255, PALETTE_SIZE = 256 };

typedef struct color_palette {
    int count;                       /* at least 1 */
    float channels[3][PALETTE_SIZE]; /* whole numbers; those from count on are near to nothing */
} color_palette;

/* Keeps every colour if they are few, and otherwise those that fill much of the pictures. False
 * when memory runs out. */
bool ph_palette_choose(const color_census *census, color_palette *palette);

/* The index of the nearest colour. */
int ph_palette_find(const color_palette *palette, const float color[3]);

#endif
