/* Draws with OpenGL what phong would draw from the same descriptions. Call opengl_start first. */
#ifndef PHONG_PEER_PEER_H
#define PHONG_PEER_PEER_H

#include "peer/world.h"

typedef enum peer_pipeline { PEER_GLSL, PEER_FIXED_FUNCTION } peer_pipeline;

typedef struct peer peer;

/* Uploads the world and compiles shaders; only those draw textures. It fills in few defaults: the
 * view has a size, 1 or 4 samples, a camera, an ambient colour, at most eight lights of stated
 * intensity, no rig and no background, and its gamma is sRGB or none. The world, and what the view
 * points to, must outlive the peer. NULL on failure. */
peer *peer_create(const world *all, const phong_view *view, peer_pipeline pipeline,
                  phong_error *error);
void peer_destroy(peer *opengl);

/* Draws the view from another camera, with the same kind of projection. The pixels are RGBA, top
 * row first, and premultiplied in linear light. */
phong_status peer_render(const peer *opengl, const phong_camera *camera, uint8_t *pixels,
                         phong_error *error);

typedef enum peer_delivery {
    PEER_ON_DEVICE, /* each picture replaces the last */
    PEER_COPIED,    /* into pixels, one after another */
    PEER_MAPPED /* into a buffer of OpenGL's that the host can then read, with no wait between */
} peer_delivery;

/* Draws many views with as few calls as it can, and waits for them. It needs GLSL, lights that
 * follow the camera, and one kind of culling for all parts. */
phong_status peer_render_batch(peer *opengl, const phong_camera *cameras, size_t count,
                               peer_delivery delivery, uint8_t *pixels, phong_error *error);

#endif
