/* One part of a world, in OpenGL's own memory. */
#ifndef PHONG_PEER_UPLOAD_H
#define PHONG_PEER_UPLOAD_H

#include "peer/world.h"

#include <GL/gl.h>

enum { UPLOAD_BUFFERS = 5 };

typedef struct upload {
    GLuint arrays, buffers[UPLOAD_BUFFERS], texture;
    GLsizei index_count;
} upload;

/* OpenGL builds the mip-maps, and filters trilinearly. gamma is sRGB or none. */
upload upload_create(const world_part *part, float gamma);
void upload_destroy(const upload *part);
void upload_draw(const upload *part);

#endif
