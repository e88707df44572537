/* For each format, whether a file's first lines look like it, and its reader. load.c lists them. */
#ifndef PHONG_FORMATS_READERS_H
#define PHONG_FORMATS_READERS_H

#include "formats/extensions.h"
#include "formats/load.h"
#include "formats/text.h"

bool ph_is_3ds(const input *file, text head);
bool ph_is_3mf(const input *file, text head);
bool ph_is_dae(const input *file, text head);
bool ph_is_fbx(const input *file, text head);
bool ph_is_gltf(const input *file, text head);
bool ph_is_obj(const input *file, text head);
bool ph_is_off(const input *file, text head);
bool ph_is_ply(const input *file, text head);
bool ph_is_stl(const input *file, text head);

/* Whether the file is about as long as a binary STL file with its count. Such a file may start with
 * any bytes, even a byte-order mark. */
bool ph_has_stl_size(const input *file);

phong_status ph_read_3mf(model_load *load);
phong_status ph_read_assimp(model_load *load);
phong_status ph_read_gltf(model_load *load);
phong_status ph_read_obj(model_load *load);
phong_status ph_read_off(model_load *load);
phong_status ph_read_ply(model_load *load);
phong_status ph_read_stl(model_load *load);

#endif
