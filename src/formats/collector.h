/* A mesh that grows as its file is read. An array that would say nothing stays empty. */
#ifndef PHONG_FORMATS_COLLECTOR_H
#define PHONG_FORMATS_COLLECTOR_H

#include "formats/lists.h"
#include "scene/builder.h"

/* Display values r, g, b of the first vertices or faces. NaN marks one that has none. */
typedef struct color_list {
    float_list values;
    float full; /* the value of full intensity; 0 tells 1, 255 or 65535 from the values */
} color_list;

typedef struct mesh_collector {
    size_t position_count;
    bool narrow;   /* the positions are floats */
    bool was_soup; /* as in mesh_source */
    double_list positions;
    float_list float_positions, normals, uvs;
    color_list vertex_colors, face_colors; /* a face's colour hides those of its vertices */

    size_t face_count, corner_count;
    uint32_t face_size, material;
    /* As in mesh_source, where empty stands for NULL. */
    index_list face_starts, corners, corner_normals, corner_uvs, face_materials, face_groups;
} mesh_collector;

/* These three return PHONG_ERROR_MEMORY or PHONG_ERROR_LIMIT without a message. */
phong_status ph_collect_positions(mesh_collector *mesh, const double *xyz, size_t count);
/* count faces of size corners each. The caller lists the corners. */
phong_status ph_collect_faces(mesh_collector *mesh, size_t size, size_t count);
/* Moves the arrays to a zeroed source, which needs freeing also on failure. */
phong_status ph_collector_finish(mesh_collector *mesh, mesh_source *source);

void ph_collector_free(mesh_collector *mesh);

/* Gives count colours to the vertices or faces from first on. False when memory runs out. */
static inline bool set_colors(color_list *colors, size_t first, const double *rgb, size_t count) {
    return pad_floats(&colors->values, 3 * first, NAN) &&
           append_as_floats(&colors->values, rgb, 3 * count);
}

#endif
