/* The material libraries of an OBJ file. */
#ifndef PHONG_FORMATS_MTL_H
#define PHONG_FORMATS_MTL_H

#include "formats/side_files.h"

enum { MTL_MAPS = PHONG_MAP_BUMP + 1 }; /* MTL has the first kinds of phong_map_kind */

typedef struct mtl_map {
    side_file *image; /* NULL if there is no such map */
    float scale[3], offset[3];
    float bump_strength;
    bool clamp;
} mtl_map;

/* A material as its file states it. Numbers that it leaves out are NaN. */
typedef struct mtl_material {
    float ambient[3], diffuse[3], specular[3], emissive[3];
    float exponent, dissolve, transparency, illumination;
    mtl_map maps[MTL_MAPS];
    bool linear;          /* otherwise its colours are sRGB */
    uint32_t scene_index; /* DEFAULT_MATERIAL until it is used */
} mtl_material;

/* Starts zeroed. */
typedef struct mtl_library {
    LIST_OF(mtl_material) materials;
    name_map names, short_names; /* the latter lack what may be a comment */
    name_map statements;         /* the mtllib lines that were read */
    bool incomplete;             /* a file could not be read, which explains unknown names */
    bool uses_maps;              /* in some material that is used */
} mtl_library;

/* Reads the files that an mtllib statement lists. What is wrong with them is only a warning. */
phong_status ph_mtl_read(mtl_library *library, model_load *load, word names);

/* The scene's material for a usemtl statement. */
phong_status ph_mtl_use(mtl_library *library, model_load *load, const char *name, uint32_t *index);

void ph_mtl_free(mtl_library *library);

/* "red #comment" is "red", but 3ds Max's "Material #25" is a name. */
static inline word without_comment(word name) {
    const char *mark = word_find(name, " #");
    if (!mark || (mark + 2 < name.at + name.length && is_digit(mark[2])))
        return name;
    while (mark > name.at && mark[-1] == ' ')
        mark--;
    return word_between(name.at, mark);
}

#endif
