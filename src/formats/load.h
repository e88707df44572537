/* The loading of one model: what every reader is given. */
#ifndef PHONG_FORMATS_LOAD_H
#define PHONG_FORMATS_LOAD_H

#include "formats/collector.h"
#include "formats/input.h"
#include "formats/name_map.h"

#include <inttypes.h>

typedef struct model_load {
    phong_scene *scene;
    phong_load_options options;
    const char *path; /* NULL if the model lies in no folder */
    input file;
    pool *workers;            /* NULL for a small file */
    mesh_collector mesh;      /* goes into the scene after the reader, unless that added meshes */
    struct side_files *sides; /* NULL until the model names one */
    struct model_textures *textures; /* likewise */
    name_map warnings;
    phong_error *error; /* never NULL */
} model_load;

/* Exporters write a strong Ks with a tiny exponent, which would wash a model out. */
static inline float imported_specular_scale(float shininess) { return MIN(1, shininess / 10); }

/* A damaged model. The message starts with its name, and with the line unless that is 0. */
#define FAIL_AT(load, line, ...) (ph_load_complain(load, line, __VA_ARGS__), PHONG_ERROR_FORMAT)
PRINTF_LIKE(3) void ph_load_complain(model_load *load, uint64_t line, const char *format, ...);

/* Starts with the model's name and the line. Repeats are dropped, and so is a flood. */
PRINTF_LIKE(3)
phong_status ph_load_warn(model_load *load, uint64_t line, const char *format, ...);

#endif
