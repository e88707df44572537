/* The framebuffers that OpenGL draws into, and the way from them to the caller's memory. */
#ifndef PHONG_PEER_TARGET_H
#define PHONG_PEER_TARGET_H

#include "phong.h"

#include <GL/gl.h>

typedef struct target {
    int width, height;
    GLuint drawn, resolved; /* framebuffers; resolved is 0 with one sample */
    GLuint color, depth, resolved_color;
} target;

target target_create(const phong_view *view);
void target_destroy(const target *frame);

/* Makes it the place to draw, and empties it. */
void target_clear(const target *frame);
/* Averages the samples. */
void target_resolve(const target *frame);
/* Waits for the drawing, averages the samples and copies out the pixels. */
void target_read(const target *frame, uint8_t *pixels);

#endif
