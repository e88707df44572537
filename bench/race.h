/* One case of drawing: a camera circles a mesh, in phong and in OpenGL. */
#ifndef PHONG_BENCH_RACE_H
#define PHONG_BENCH_RACE_H

#include "bench.h"

/* scene holds just the mesh, and the view is as peer_create wants it. Fails if the pictures
 * disagree. Fills in the times and the peer of row. */
phong_status race_frames(const bench *session, const phong_scene *scene, const phong_mesh *mesh,
                         const phong_view *view, result *row, phong_error *error);

#endif
