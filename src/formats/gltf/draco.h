/* The Draco decoder, for C. */
#ifndef PHONG_FORMATS_GLTF_DRACO_H
#define PHONG_FORMATS_GLTF_DRACO_H

#include "phong.h"

#ifdef __cplusplus
extern "C" {
#endif

struct draco_array {
    void *values; /* packed; the caller frees them, also on failure */
    size_t count;
    unsigned width; /* components of each */
    unsigned type;  /* glTF's componentType */
    bool normalized;
};

struct draco_request {
    const void *bytes;
    size_t size;
    const uint64_t *ids; /* of the attributes that are wanted; UINT64_MAX skips a place */
    size_t id_count;
    /* Asked before memory is taken for so many numbers. */
    bool (*may_unpack)(void *context, double numbers);
    void *context;
};

/* attributes has a place for each id. indices stay empty for a point cloud. */
phong_status ph_draco_decode(const struct draco_request *request, struct draco_array *indices,
                             struct draco_array *attributes);

#ifdef __cplusplus
}
#endif
#endif
