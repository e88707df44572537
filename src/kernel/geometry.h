/* A mesh as the kernel reads it. */
#ifndef PHONG_KERNEL_GEOMETRY_H
#define PHONG_KERNEL_GEOMETRY_H

#include <stdbool.h>
#include <stdint.h>

/* Every primitive has three corners: a line repeats its second, and a point its first. */
typedef enum primitive_kind { TRIANGLES, LINES, POINTS, PRIMITIVE_KINDS } primitive_kind;

/* Arrays of values and of indices end with this many spare, so that any record can be loaded as
 * four. */
enum { RECORD_PADDING = 4 };

typedef enum attribute_name {
    POSITIONS, /* x, y, z, within a few units of zero */
    NORMALS,   /* x, y, z of unit length, or zero to face the eye */
    COLORS,    /* linear r, g, b, a */
    UVS,       /* u, v; NaN where a corner has none */
    SECOND_UVS,
    ATTRIBUTES
} attribute_name;

static inline uint32_t attribute_floats(attribute_name name) {
    if (name >= UVS)
        return 2;
    return name == COLORS ? 4 : 3;
}

typedef struct attribute {
    float *values;     /* NULL if the mesh has none */
    uint32_t *indices; /* three for each primitive; attributes may share one array */
} attribute;

/* Primitives are in the file's order. */
typedef struct geometry {
    attribute attributes[ATTRIBUTES];
    bool colors_encoded; /* they were display values, and have been decoded as sRGB */
    bool has_alpha;      /* some colour's is below 1 */

    /* A convex quad is the triangles (0, 1, 2) and (2, 3, 0), so that the corner which each lacks
     * is the other's second. This holds the other half, or the primitive itself. NULL if none. */
    uint32_t *partners;

    /* For flat shading, unless every face is one primitive: each primitive's face, and each face's
     * mean position, Newell normal and mean colour. */
    uint32_t *faces;
    float *face_values[UVS];
} geometry;

#endif
