/* Opaque textures that tile, with detail at every scale. */
#ifndef PHONG_PEER_PATTERNS_H
#define PHONG_PEER_PATTERNS_H

#include "phong.h"

typedef enum pattern {
    PATTERN_BRICK,
    PATTERN_TILE,
    PATTERN_PLANK,
    PATTERN_STONE,
    PATTERN_MOSAIC
} pattern;

/* Release the pixels with free(). */
phong_status pattern_generate(pattern kind, int side, phong_image *image, phong_error *error);

#endif
