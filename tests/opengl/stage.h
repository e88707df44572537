/* A scene that a test adjusts, and then gives to both phong and OpenGL. */
#ifndef PHONG_TESTS_OPENGL_STAGE_H
#define PHONG_TESTS_OPENGL_STAGE_H

#include "peer/peer.h"
#include "support/check.h"

/* A side of so few texels that the default stage enlarges them nearly everywhere. */
enum { STAGE_SMALL_TEXTURE = 16 };

typedef struct stage {
    size_t triangles;
    mesh_shape shape;
    peer_pipeline pipeline;
    bool open;        /* some faces are left out, so that the backs of others show */
    bool painted;     /* with vertex colours */
    bool interior;    /* instead of the shape; it needs a texture_side */
    int texture_side; /* of the diffuse map; 0 for none */
    phong_material material;
    phong_color ambient;
    phong_camera camera;
    phong_view view; /* its camera and ambient colour are the two above */
} stage;

/* The lights of the default stage, in the order of their kinds: directional, point and spot. */
extern const phong_light stage_lights[3];

/* A glossy pot under all of stage_lights, with one sample. */
stage default_stage(void);

/* A close camera in the middle of the coral, whose near plane cuts the wall. */
void move_inside(stage *set);

/* Fails with PHONG_ERROR_ARGUMENT if phong's picture of one is not OpenGL's of the other. */
phong_status compare_stages(const stage *ours, const stage *theirs, phong_error *error);

#define assert_agrees(set) assert_ok(compare_stages(set, set, &error))
void assert_agrees_in_every_shading(stage set);

/* A cmocka group's set-up. */
int start_opengl(void **state);

#endif
