/* Looking at pictures, and holding them to the reference renderer. */
#ifndef PHONG_TESTS_RENDER_PICTURES_H
#define PHONG_TESTS_RENDER_PICTURES_H

#include "render/stage.h"

enum { RED, GREEN, BLUE, ALPHA };

const uint8_t *pixel_at(phong_image image, int x, int y);
/* As 0xrrggbbaa. */
uint32_t rgba_at(phong_image image, int x, int y);
/* Where the stage's camera shows a point of its scene. */
const uint8_t *pixel_showing(const stage *s, phong_image image, vec point);
int count_rgba(phong_image image, uint32_t rgba);
int brightest(phong_image image, int channel);

/* The pixels with some alpha. right and bottom are just past them. */
typedef struct extent {
    int left, top, right, bottom, count;
    double area; /* the sum of their alphas, in whole pixels */
} extent;

extent extent_of(phong_image image);

/* In levels of 255. */
typedef struct difference {
    int worst, worst_alpha;
    double mean; /* of the channel that differs most, over the pixels that either picture covers */
} difference;

difference compare(phong_image a, phong_image b);
#define assert_same_picture(a, b) assert_int_equal(compare(a, b).worst, 0)

/* Draws the stage with both renderers. At one sample they must be within one level, away from
 * edges. With more, the mean error over the pixels that show the model must be under one level. */
void assert_matches_reference(stage *s);
/* The same in all three modes, ending in Phong shading. */
void check_each_shading(stage *s);

/* Redraws with each one that runs here: the same alpha as the scalar one, and within one level. */
void check_instruction_sets(stage *s);

#endif
