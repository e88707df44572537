/* The pictures that a model's materials name. Those that are drawn are decoded at the end of the
 * load, in parallel. One that is missing or cannot be decoded is a warning. */
#ifndef PHONG_FORMATS_TEXTURES_H
#define PHONG_FORMATS_TEXTURES_H

#include "formats/side_files.h"

/* Both give the number for a phong_map. The same file gives the same number. */
phong_status ph_texture_of_file(model_load *load, side_file *file, uint32_t *number);
/* An embedded picture, still encoded. Takes over the bytes, also on failure. */
phong_status ph_texture_of_bytes(model_load *load, const char *name, void *bytes, size_t size,
                                 uint32_t *number);

/* Decodes the pictures that placed meshes use. */
phong_status ph_textures_decode(model_load *load);
void ph_textures_free(struct model_textures *textures);

#endif
