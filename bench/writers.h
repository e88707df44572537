/* A mesh as a model file. The binary ones assume a little-endian machine. The caller checks the
 * stream for errors. */
#ifndef PHONG_BENCH_WRITERS_H
#define PHONG_BENCH_WRITERS_H

#include "peer/meshes.h"

#include <stdio.h>

/* These hold only positions, as scans do. */
void write_obj(const triangle_mesh *mesh, FILE *file);
void write_ply(const triangle_mesh *mesh, FILE *file);

/* With a normal for each facet. */
void write_stl(const triangle_mesh *mesh, FILE *file);
/* With a normal for each vertex. */
void write_glb(const triangle_mesh *mesh, FILE *file);

#endif
