/* EXT_mesh_gpu_instancing: the copies that one node draws of its mesh. */
#ifndef PHONG_FORMATS_GLTF_INSTANCES_H
#define PHONG_FORMATS_GLTF_INSTANCES_H

#include "formats/gltf/accessors.h"

enum { TRANSLATIONS, ROTATIONS, SCALES, INSTANCE_PARTS };

typedef struct copies {
    size_t count; /* 1 without the extension */
    accessor *parts[INSTANCE_PARTS];
    float *values[INSTANCE_PARTS];
} copies;

phong_status ph_copies_find(document *doc, item holder, copies *found);
/* Reads the values, which need freeing also on failure. */
phong_status ph_copies_read(document *doc, copies *all);
void ph_copies_free(copies *all);

/* From a copy to its node. */
affine ph_copy_transform(const copies *all, size_t index);

#endif
