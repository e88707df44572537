/* Meshes and their primitives. Each primitive becomes one mesh of the scene. */
#ifndef PHONG_FORMATS_GLTF_MESHES_H
#define PHONG_FORMATS_GLTF_MESHES_H

#include "formats/gltf/accessors.h"
#include "formats/gltf/materials.h"

typedef enum primitive_mode {
    MODE_POINTS,
    MODE_LINES,
    MODE_LINE_LOOP,
    MODE_LINE_STRIP,
    MODE_TRIANGLES,
    MODE_TRIANGLE_STRIP,
    MODE_TRIANGLE_FAN
} primitive_mode;

enum { JOINT_SETS = 4 }; /* of four joints each */

/* The vertex attributes that are read. Those before JOINTS can be morphed. */
typedef enum slot {
    POSITION,
    NORMAL,
    COLOR,
    UV,
    JOINTS = UV + 2,
    WEIGHTS = JOINTS + JOINT_SETS,
    SLOTS = WEIGHTS + JOINT_SETS
} slot;

typedef struct primitive {
    item place;
    primitive_mode mode;
    material material;
    accessor *indices, *attributes[SLOTS]; /* NULL where it has none; it has positions */
} primitive;

typedef struct gltf_mesh {
    primitive *primitives; /* NULL until it is read */
    size_t count;
    bool is_paid_for, is_built; /* in its own pose, which nodes share */
    uint32_t first_built;       /* the scene's mesh for its first primitive; the others follow */
} gltf_mesh;

/* Reads a mesh's JSON, unless that has been done. */
phong_status ph_mesh_read(document *doc, item place);
/* Decodes in parallel the primitives that have been read and have KHR_draco_mesh_compression. */
phong_status ph_meshes_unpack(document *doc);
/* After that: fails unless the attributes fit together. */
phong_status ph_primitive_check(document *doc, const primitive *shape);

typedef struct slot_name {
    char text[24];
} slot_name;

/* As in the file, such as "TEXCOORD_1". */
slot_name ph_slot_name(const primitive *shape, slot which);

static inline size_t listed_corners(const primitive *shape) {
    return (shape->indices ? shape->indices : shape->attributes[POSITION])->count;
}

static inline uint32_t corners_of_face(primitive_mode mode) {
    return 1U + (mode >= MODE_LINES) + (mode >= MODE_TRIANGLES);
}

size_t ph_primitive_faces(const primitive *shape);

/* The vertices of a primitive that are read: the first count, or else the picked ones. Primitives
 * that share one long list of vertices would otherwise each copy all of it. */
typedef struct vertex_set {
    size_t count;
    index_list picks;
} vertex_set;

/* Lists the faces in a source. The caller frees the picks, also on failure. */
phong_status ph_primitive_connect(document *doc, const primitive *shape, mesh_source *source,
                                  vertex_set *vertices);

/* The caller frees the values, also on failure. */
static inline phong_status read_vertices(document *doc, accessor *from, const vertex_set *vertices,
                                         float **values) {
    return vertices->picks.count ? ph_accessor_pick(doc, from, &vertices->picks, values)
                                 : ph_accessor_floats(doc, from, vertices->count, values);
}

#endif
