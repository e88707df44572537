/* Reading the faces and positions of a mesh_source. */
#ifndef PHONG_SCENE_SOURCE_H
#define PHONG_SCENE_SOURCE_H

#include "kernel/geometry.h"
#include "scene/builder.h"

/* Small enough for a loop to keep in registers. */
typedef struct face_list {
    const uint32_t *vertices; /* of each corner */
    const uint32_t *starts;   /* as in mesh_source */
    uint32_t size;
} face_list;

static inline face_list source_faces(const mesh_source *source) {
    return (face_list){source->corners, source->face_starts, source->face_size};
}

static inline uint32_t first_corner(face_list faces, size_t face) {
    return faces.starts ? faces.starts[face] : (uint32_t)face * faces.size;
}

static inline uint32_t size_of_face(face_list faces, size_t face) {
    return faces.starts ? faces.starts[face + 1] - faces.starts[face] : faces.size;
}

static inline size_t source_corner_count(const mesh_source *source) {
    return source->face_starts ? source->face_starts[source->face_count]
                               : source->face_count * source->face_size;
}

static inline dvec3 source_position(const mesh_source *source, size_t index) {
    if (source->float_positions)
        return dvec3_from(source->float_positions + 3 * index);
    const double *xyz = source->positions + 3 * index;
    return (dvec3){xyz[0], xyz[1], xyz[2]};
}

static inline uint32_t primitives_in_face(uint32_t size) { return size < 3 ? 1 : size - 2; }

static inline primitive_kind kind_of_face(uint32_t size) {
    if (size >= 3)
        return TRIANGLES;
    return size == 2 ? LINES : POINTS;
}

#endif
