/* Drawing every pass, and holding depth, normal, mask and id to rays of the tests' own. */
#ifndef PHONG_TESTS_RENDER_PASSES_H
#define PHONG_TESTS_RENDER_PASSES_H

#include "render/stage.h"

/* Neither side is a whole number of blocks or tiles. */
enum { WIDTH = 75, HEIGHT = 53 };

typedef struct shown {
    uint8_t color[HEIGHT][WIDTH][4], albedo[HEIGHT][WIDTH][4];
    struct {
        uint8_t normal[HEIGHT][WIDTH][4];
        float depth[HEIGHT][WIDTH];
        int32_t id[HEIGHT][WIDTH][2];
        uint8_t mask[HEIGHT][WIDTH];
    } data;
} shown;

/* What draw_all drew last. */
extern shown seen;

static inline phong_image image_of(void *pixels) { return (phong_image){pixels, WIDTH, HEIGHT}; }

/* Neither builds the scene again. */
void draw_passes(stage *s, const phong_passes *passes);
void draw_all(stage *s);

/* A depth of 0 means empty. */
void assert_pixel(int x, int y, double depth, int instance, int face);

/* Builds and draws the stage, which must be opaque. */
void assert_matches_rays(stage *s);

#endif
