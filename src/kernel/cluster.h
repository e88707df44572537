/* How a mesh's primitives are grouped for drawing. */
#ifndef PHONG_KERNEL_CLUSTER_H
#define PHONG_KERNEL_CLUSTER_H

#include "kernel/geometry.h"

#include <stddef.h>

enum {
    CLUSTER_SIZE = 64,   /* primitives, at most */
    CLUSTER_PADDING = 16 /* the widest vector may run this far past an array's end */
};

/* A run of primitives, in the file's order, that are drawn alike. */
typedef struct part {
    uint32_t first, material;
    primitive_kind kind;
} part;

/* Primitives that lie close together and are drawn alike, to be culled as one. */
typedef struct cluster {
    float centre[3], radius;
    float half[3]; /* of its box */
    float spread;  /* sine of the widest angle from axis to a face's normal; over 1 past 90° */
    float axis[3];
    uint32_t part;         /* one of those that it draws from */
    uint32_t first, count; /* among the primitives of all the mesh's clusters */
    bool has_twins;        /* each triangle is also listed wound the other way */
} cluster;

/* Each cluster has these arrays of its primitives, one after another. */
enum {
    CORNER_COLUMN, /* three of them: where each corner's position starts, in floats */
    NUMBER_COLUMN = CORNER_COLUMN + 3, /* in the file's order */
    SURFACE_COLUMN,                    /* equal where primitives may share a shading */
    COLUMNS
};

/* Of count parts, the one that holds a primitive. */
static inline const part *find_part(const part *parts, size_t count, uint32_t primitive) {
    for (size_t left = count; left > 1; left -= left / 2)
        parts += parts[left / 2].first <= primitive ? left / 2 : 0;
    return parts;
}

#endif
