/* Textures, and textured things to put on a stage. */
#ifndef PHONG_TESTS_RENDER_TEXTURES_H
#define PHONG_TESTS_RENDER_TEXTURES_H

#include "render/stage.h"

/* These return the texture's number. Colours are 0xrrggbbaa. */
uint32_t add_checker(stage *s, int side, int square, uint32_t first, uint32_t second);
/* Each channel of each texel is random, between that channel of low and of high. */
uint32_t add_noise(stage *s, int width, int height, uint32_t low, uint32_t high);
/* Random colours that are opaque, or have any alpha; and normals that lean by up to 45 degrees. */
uint32_t add_confetti(stage *s, int width, int height);
uint32_t add_clouds(stage *s, int width, int height);
uint32_t add_dents(stage *s, int width, int height);

/* Gives a model both sets of coordinates, as two slanting projections from above. */
void project_uvs(model *m);

/* A white ring with coordinates, under three lights. */
model *add_mapped_ring(stage *s);

/* An unlit white rectangle that fills a picture of that size, with coordinates from 0 to 1. */
model *add_poster(stage *s, int width, int height, uint32_t diffuse_map);
/* Makes a map repeat that many times in each direction. */
void set_repeats(phong_map *map, float repeats);

/* The still life, with maps of every classic kind, a cut-out and a blended pane. */
void add_textured_still_life(stage *s, uint32_t segments);

#endif
