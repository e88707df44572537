#ifndef PHONG_TESTS_GLTF_DRACO_ENCODER_H
#define PHONG_TESTS_GLTF_DRACO_ENCODER_H

#include "phong.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Positions and normals, without loss, as attributes 0 and 1. A mesh with no faces becomes a point
 * cloud. Gives the size, or 0 on failure. */
size_t encode_draco(const phong_mesh *given, bool edgebreaker, char *bytes, size_t room);

#ifdef __cplusplus
}
#endif
#endif
