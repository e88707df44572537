/* The pyramid of formats/files.h, in each format. */
#ifndef PHONG_TESTS_ASSIMP_SAMPLES_H
#define PHONG_TESTS_ASSIMP_SAMPLES_H

#include "formats/files.h"

/* Pieces of text for the places that the names say. Any may be NULL. */
typedef struct dae_pieces {
    const char *asset, *image, *shading, *inputs, *libraries, *nodes;
} dae_pieces;

#define DAE_INSTANCE                                                                               \
    "<instance_geometry url='#g'><bind_material><technique_common>"                                \
    "<instance_material symbol='m' target='#m'/></technique_common></bind_material>"               \
    "</instance_geometry>"

typedef struct fbx_pieces {
    const char *settings, *geometry, *objects, *connections;
} fbx_pieces;

/* These return the name of the file. */
const char *write_dae(dae_pieces pieces);
const char *write_fbx(fbx_pieces pieces);
const char *write_binary_fbx(void);
/* Its square is two triangles. group is that of every face, or -1 for none. */
const char *write_3ds(float master_scale, int group);

/* Valid until the next call. */
const char *bytes_of_file(const char *path, size_t *size);

#endif
