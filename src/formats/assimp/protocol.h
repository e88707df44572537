/* What the library and the phong-assimp program say to each other, over one socket on the program's
 * standard input. The program greets, the library sends a request and the model's bytes, and the
 * program answers with records up to RECORD_END or a failure. Both run on one machine, so structs
 * travel as they are. */
#ifndef PHONG_FORMATS_ASSIMP_PROTOCOL_H
#define PHONG_FORMATS_ASSIMP_PROTOCOL_H

#include "base/vector.h"

#define HELPER_NAME "phong-assimp"
#define HELPER_GREETING HELPER_NAME " " PHONG_VERSION "\n"

typedef enum wire_format { WIRE_FBX, WIRE_DAE, WIRE_3DS, WIRE_FORMATS } wire_format;

typedef struct wire_request {
    uint64_t format, size;
    uint64_t seconds, memory; /* limits; memory is in bytes */
} wire_request;

/* Each record is one of these as a uint32_t, and then what its comment says. Pictures, materials
 * and meshes are numbered from 1 in the order they come, which is before their first use. */
typedef enum record_kind {
    RECORD_UP,       /* dvec3 */
    RECORD_PICTURE,  /* wire_name, uint64_t size, and the bytes; with none it is a side file */
    RECORD_MATERIAL, /* wire_material */
    RECORD_MESH,     /* wire_mesh, and its arrays */
    RECORD_NODE,     /* wire_name; its meshes follow */
    RECORD_INSTANCE, /* wire_instance */
    RECORD_END,
    RECORD_DAMAGED, /* wire_name, which gives the cause */
    RECORD_NO_MEMORY
} record_kind;

typedef struct wire_name {
    char text[1024];
} wire_name;

typedef struct wire_map {
    uint32_t picture; /* 0 for none */
    uint32_t wrap_u, wrap_v, uv_set;
    float transform[6];
} wire_map;

typedef struct wire_material {
    wire_name name;
    float diffuse[3], specular[3], emissive[3];
    float shininess, opacity;
    uint32_t has_color, is_linear, is_unlit, is_blinn;
    wire_map maps[PHONG_MAP_KINDS];
} wire_material;

/* Floats follow for each vertex, array after array: 3 of position, 3 of normal, 3 of sRGB colour,
 * and 2 for each set of texture coordinates. Then come uint32_t: each face's first corner and the
 * number of corners, and each corner's vertex. */
typedef struct wire_mesh {
    uint32_t vertices, faces, corners;
    uint32_t has_normals, has_colors, uv_sets;
    uint32_t material; /* 0 for the default */
} wire_mesh;

typedef struct wire_instance {
    uint64_t mesh;
    affine transform;
} wire_instance;

#endif
