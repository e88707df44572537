/* What the benchmarks draw, and in what light. */
#ifndef PHONG_PEER_SUBJECTS_H
#define PHONG_PEER_SUBJECTS_H

#include "peer/compare.h"
#include "peer/world.h"

/* A ROOM is a cube of twelve triangles, seen from inside. */
typedef enum subject_kind { PLAIN, TEXTURED, INTERIOR, ROOM } subject_kind;

typedef struct subject {
    const char *name;
    subject_kind kind;
    mesh_shape shape;
    size_t triangles;
} subject;

/* Start it at zero. */
typedef struct subject_stage {
    world all;
    phong_scene *scene;
} subject_stage;

/* Makes the subject, the first time. Gives a view with a size its lights, and a camera that may go
 * round; back faces are culled. */
phong_status stage_view(const subject *wanted, subject_stage *made, phong_view *view,
                        phong_camera *camera, phong_error *error);
void stage_free(subject_stage *made);

/* How far OpenGL's picture of a subject may be from ours. */
tolerance tolerance_for(const world *all, int samples);

#endif
