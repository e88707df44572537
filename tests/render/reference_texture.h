/* The reference renderer's textures: OpenGL's trilinear filter, in double precision. */
#ifndef PHONG_TESTS_RENDER_REFERENCE_TEXTURE_H
#define PHONG_TESTS_RENDER_REFERENCE_TEXTURE_H

#include "render/vec.h"

enum { REFERENCE_MAX_LEVELS = 15 };

typedef struct texel {
    vec color;
    double alpha;
} texel;

typedef struct level {
    int width, height;
    texel *texels; /* bottom row first */
} level;

typedef struct pyramid {
    level levels[REFERENCE_MAX_LEVELS];
    int count;
    bool weighted; /* colours are held multiplied by alpha */
    bool has_alpha;
} pyramid;

/* Texture coordinates as x and y, and their change from one pixel to the next. */
typedef struct footprint {
    vec at, rightward, downward;
} footprint;

double reference_decode_channel(double c, double gamma);

pyramid pyramid_create(phong_image image, double gamma, bool weighted);
void pyramid_destroy(pyramid *p);

/* The coordinates are already transformed. */
texel pyramid_sample(const pyramid *p, const phong_map *map, footprint f);
texel pyramid_mean(const pyramid *p);
/* log2 of the texels that a pixel spans. */
double pyramid_level(const pyramid *p, footprint f);

#endif
