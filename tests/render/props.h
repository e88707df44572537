/* Things to put on a stage. */
#ifndef PHONG_TESTS_RENDER_PROPS_H
#define PHONG_TESTS_RENDER_PROPS_H

#include "render/stage.h"

/* A closed, lumpy ring round the Y axis, about 3 across, of warped quads and some triangles. */
model *add_ring(stage *s, uint32_t along, uint32_t around);

/* A square of cells by cells at a height, facing +Y, its vertices moved at random within it. */
model *add_floor(stage *s, double half_side, double height, uint32_t cells, uint64_t seed);

/* Faces +Z. Its sides are in the pixels of use_pixel_camera. */
void add_rectangle(model *m, double left, double top, double right, double bottom, double z);

/* Six faces, each with vertices of its own. */
void add_box(model *m, vec low, vec high);

vec random_vec(uint64_t *seed, double low, double high);
void paint_at_random(model *m, uint64_t seed);

/* Ambient light, and a coloured light of each kind. */
void add_three_lights(stage *s);

/* A painted ring, sunk into a floor and cut by two panes of glass, under three lights. */
void add_still_life(stage *s, uint32_t segments);

#endif
