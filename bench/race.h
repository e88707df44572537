/* One case of drawing: a camera circles, in phong and in OpenGL. */
#ifndef PHONG_BENCH_RACE_H
#define PHONG_BENCH_RACE_H

#include "bench.h"
#include "peer/world.h"

/* scene holds just the world, and the view is as peer_create wants it. Fails if the pictures
 * disagree. Fills in the times and the peer of row. */
phong_status race_frames(const bench *session, const phong_scene *scene, const world *all,
                         const phong_view *view, result *row, phong_error *error);

#endif
