/* Writes glTF files. In their JSON, ' stands for ". */
#ifndef PHONG_TESTS_GLTF_ASSET_H
#define PHONG_TESTS_GLTF_ASSET_H

#include "formats/files.h"

enum { BYTE = 5120, UBYTE, SHORT, USHORT, UINT = 5125, FLOAT };

typedef struct growing {
    char *bytes;
    size_t size;
} growing;

PRINTF_LIKE(2) void append(growing *text, const char *format, ...);
void append_base64(growing *json, const growing *data);

/* One buffer, with its views and accessors. Starts zeroed. */
typedef struct asset {
    growing buffer, views, accessors;
    int view_count, accessor_count;
    const char *uri; /* of the buffer, if it is to be written to side.bin */
} asset;

/* Gives the offset. */
size_t add_bytes(asset *file, const void *bytes, size_t size);
/* These give the number of the new entry. more is further members, each after a comma. */
PRINTF_LIKE(2) int add_raw_view(asset *file, const char *format, ...);
int add_view(asset *file, const void *bytes, size_t size, const char *more);
PRINTF_LIKE(2) int add_accessor(asset *file, const char *format, ...);
/* A view and its accessor. */
int add_array(asset *file, int type, int width, const void *values, size_t size, const char *more);
#define ADD(file, type, width, values) add_array(file, type, width, values, sizeof(values), "")

/* Writes a .glb or a .gltf file with further top-level members, and frees the asset. Gives path. */
PRINTF_LIKE(3) const char *save(asset *file, const char *path, const char *format, ...);
/* Writes JSON as it is, but for the quotes. */
const char *write_json(const char *path, const char *json);
/* The caller frees the bytes. */
growing read_file(const char *path);

/* An open tent of four triangles, of which no view is symmetric. */
extern const float TENT[15], TENT_NORMALS[15], TENT_UVS[10];
extern const uint32_t TENT_INDICES[12];
#define TENT_FACES "s off\nf 2 1 5\nf 3 2 5\nf 4 3 5\nf 1 2 3\n"
#define TENT_OBJ PYRAMID_VERTICES TENT_FACES

/* Accessors 0 to 3 are its positions, indices, normals and texture coordinates. */
asset tent_asset(void);
/* The same tent, with its normals, from arrays. */
phong_mesh tent_mesh(void);
/* Adds the mesh to the scene, or to a new one if that is NULL. */
phong_scene *with_mesh(phong_scene *scene, const phong_mesh *mesh);

/* The file loads with no warning, and looks like the twin, which this destroys. */
void assert_looks_like(const char *path, phong_scene *twin);

#define ONE_NODE "'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}]"
#define MESH_OF(members) "'meshes':[{'primitives':[{" members "}]}]"
#define FACETED "'attributes':{'POSITION':0},'indices':1"
#define SMOOTH "'attributes':{'POSITION':0,'NORMAL':2,'TEXCOORD_0':3},'indices':1"

/* Files that use much of the reader. */
const char *write_meshopt_tent(const char *path);
const char *write_draco_tent(const char *path, bool edgebreaker);
const char *write_busy_scene(const char *path);
/* A file of one primitive with Draco's attributes 0 and 1 as its positions and normals. */
const char *write_draco(const char *path, const void *bytes, size_t size, int mode);

#endif
