/* A 3MF file on its way into the scene. */
#ifndef PHONG_FORMATS_3MF_DOCUMENT_H
#define PHONG_FORMATS_3MF_DOCUMENT_H

#include "formats/3mf/slicer.h"

/* What has been made of an entry of the package. */
typedef struct entry_use {
    model_part *part;
    uint32_t texture;
} entry_use;

typedef struct document {
    model_load *load;
    package zip;
    entry_use *uses; /* for each entry */
    model_part *root;
    slicer_project project;
    name_map meshes;           /* the scene's, by part, object and filament */
    uint64_t copied_triangles; /* in meshes that differ from an earlier one only in filament */
} document;

/* Reads those of the parts that have not been read, in parallel. */
phong_status ph_read_parts(document *file, const uint32_t *entries, size_t count);

/* Places the root's build items. */
phong_status ph_place_build(document *file);

/* The scene's mesh for an object that is printed in a filament; made when first asked for. */
phong_status ph_mesh_of_object(document *file, object *owner, uint32_t filament, uint32_t *mesh);

/* The colours and texture coordinates of one mesh, as its triangles come to need them. */
typedef struct palette {
    document *file;
    const object *owner;
    uint32_t mesh; /* counting from 1 */
    float_list colors, uvs;
} palette;

/* A property that is not defined is a warning, and looks plain. */
phong_status ph_look_of_property(palette *mesh, uint32_t group_id, uint32_t index,
                                 corner_look *look);
/* Filaments count from 1. One that is not there stands for the first. */
phong_status ph_material_of_filament(document *file, uint32_t number, uint32_t *material);

#endif
