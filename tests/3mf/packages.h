/* Writes 3MF files, and builds their twins from arrays. */
#ifndef PHONG_TESTS_PACKAGES_H
#define PHONG_TESTS_PACKAGES_H

#include "formats/files.h"

/* A tetrahedron with no symmetry. Each triangle takes the same further attributes. */
#define VERTICES                                                                                   \
    "<vertices><vertex x='0' y='0' z='0'/><vertex x='4' y='0' z='0'/>"                             \
    "<vertex x='0' y='3' z='0'/><vertex x='0.5' y='0.5' z='2'/></vertices>"
#define TRIANGLES(more)                                                                            \
    "<triangle v1='0' v2='2' v3='1' " more "/><triangle v1='0' v2='1' v3='3' " more "/>"           \
    "<triangle v1='1' v2='2' v3='3' " more "/><triangle v1='2' v2='0' v3='3' " more "/>"
#define MESH_OF(triangles) "<mesh>" VERTICES "<triangles>" triangles "</triangles></mesh>"
#define MESH MESH_OF(TRIANGLES(""))
#define OBJECT(id, body) "<object id='" #id "'>" body "</object>"
#define COMPONENTS(id, body) OBJECT(id, "<components>" body "</components>")
#define SHIFT(x) " transform='1 0 0 0 1 0 0 0 1 " #x " 0 0'"
#define ITEM "<item objectid='1'/>"
#define MODEL_WITH(attributes, resources, items)                                                   \
    "<model xmlns='http://schemas.microsoft.com/3dmanufacturing/core/2015/02' " attributes         \
    "><resources>" resources "</resources><build>" items "</build></model>"
#define MODEL(resources, items) MODEL_WITH("", resources, items)
#define ROOT "3D/3dmodel.model"

typedef struct zip_entry {
    const char *name, *bytes;
    size_t size;        /* default: up to the NUL */
    size_t stated_size; /* default: the true one */
} zip_entry;

/* These write a.3mf and return its name. The entries end with one that has no name. */
const char *write_archive(const zip_entry *entries, bool zip64);
#define PACKAGE(...) write_archive((const zip_entry[]){__VA_ARGS__, {0}}, false)
const char *write_model(const char *model);

/* Valid until the next call. */
zip_entry entry_of_file(const char *name, const char *path);

enum { GREY = 1 << 24 }; /* stands for the default colour */
phong_color color_of(uint32_t rrggbb);

/* The tetrahedron as arrays, with the default material. */
phong_mesh tetrahedron(void);
phong_scene *scene_of(phong_mesh mesh);
/* Tetrahedra of the given colours, 5 apart along X. */
phong_scene *row_of(const uint32_t *colors, size_t count);
#define ROW(...) row_of((uint32_t[]){__VA_ARGS__}, COUNT_OF(((uint32_t[]){__VA_ARGS__})))

/* The file loads with no warning and looks like the twin, which this destroys. */
void assert_like(const char *path, phong_scene *twin);

#endif
