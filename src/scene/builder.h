/* What readers and shapes use to fill a scene. */
#ifndef PHONG_SCENE_BUILDER_H
#define PHONG_SCENE_BUILDER_H

#include "base/error.h"
#include "base/pool.h"
#include "base/vector.h"

#define NO_INDEX UINT32_MAX

enum {
    MAX_CORNERS = 1000000000,    /* of a mesh; also its positions, normals and colours */
    MAX_PRIMITIVES = 2000000000, /* triangles, lines and points of a scene, with instances */
    MAX_INSTANCES = 10000000,
    MAX_INSTANCE_NAME = 255, /* bytes; a longer one is cut */
    MAX_MATERIALS = 10000000,
    MAX_FILE_LIGHTS = 65536,
    TEXTURE_PADDING = 16
};

/* Every scene has these. The second is the first, for the faces of a mesh that its colours miss. */
enum { DEFAULT_MATERIAL, UNPAINTED_MATERIAL, BUILT_IN_MATERIALS };

/* A mesh as a file lists it. The arrays come from base/memory.h, and every index is in range. */
typedef struct mesh_source {
    size_t position_count;
    double *positions;      /* x, y, z; faces with a non-finite corner are dropped with a warning */
    float *float_positions; /* instead of positions, where the file holds floats */
    size_t normal_count;
    float *normals; /* x, y, z of any length, or NULL; unusable ones are computed instead */
    size_t color_count;
    float *colors;       /* r, g, b from 0 to 1, or NULL */
    float *alphas;       /* one for each colour, or NULL */
    bool colors_encoded; /* as display values */
    size_t uv_counts[2];
    float *uvs[2]; /* u, v with v upward, as phong_map has it; or NULL */

    /* A face of one corner is a point, of two a line, and of more a polygon. */
    size_t face_count;
    uint32_t face_size;    /* corners of every face, if face_starts is NULL */
    uint32_t *face_starts; /* each face's first corner, and then the number of corners */

    uint32_t *corners;        /* each corner's position; NULL counts 0, 1, 2, ... */
    uint32_t *corner_normals; /* each corner's normal or NO_INDEX; NULL: as its position */
    uint32_t *corner_colors;  /* each corner's colour or NO_INDEX; NULL: as its position */
    uint32_t *corner_uvs[2];  /* each corner's coordinates or NO_INDEX; NULL: as its position */

    uint32_t material;        /* of every face, if face_materials is NULL */
    uint32_t *face_materials; /* from ph_scene_add_material, or DEFAULT_MATERIAL */
    uint32_t *face_groups;    /* smoothing groups, 0 for a faceted face; NULL if there are none */

    bool was_soup; /* each corner was a vertex of the file's, and the reader has left out repeats */
    bool join_by_index; /* otherwise polygons meet wherever positions are equal */
    phong_smoothing smoothing;
} mesh_source;

/* Frees the arrays and zeroes the source. */
void ph_source_free(mesh_source *source);

/* Makes a mesh, which is not drawn until it is placed. Frees the source, also on failure. name
 * starts each message and warning. */
phong_status ph_scene_make_mesh(phong_scene *scene, mesh_source *source, const char *name,
                                pool *workers, uint32_t *index, phong_error *error);
/* Starts what users know as an instance: a node, a placed object or a whole file. It keeps its
 * number whether or not anything of it is drawn. */
phong_status ph_scene_begin_instance(phong_scene *scene, const char *name, phong_error *error);
/* Adds a mesh to that instance, whose faces it numbers on. */
phong_status ph_scene_place(phong_scene *scene, uint32_t mesh_index, const affine *transform,
                            phong_error *error);

/* Makes a mesh and places it once, as it is. Frees the source, also on failure. name starts each
 * message and warning. Nothing to draw is an error. */
phong_status ph_scene_add_source(phong_scene *scene, mesh_source *source, const char *name,
                                 pool *workers, phong_error *error);

/* Without has_color, the diffuse colour gives way to the view's, or to the default. */
phong_status ph_scene_add_material(phong_scene *scene, const char *name,
                                   const phong_material *material, bool has_color, uint32_t *index,
                                   phong_error *error);

/* These two fill the lists of phong_scene_info. */
PRINTF_LIKE(3)
phong_status ph_scene_warn(phong_scene *scene, phong_error *error, const char *format, ...);
phong_status ph_scene_add_input(phong_scene *scene, const char *path, phong_error *error);
/* Textures take three steps. Readers declare them, with no pixels yet, and name them in materials.
 * A material is drawn without a map that never gets pixels; if that is its diffuse map, it is drawn
 * as if it had no colour. */
phong_status ph_scene_declare_texture(phong_scene *scene, const char *name, uint32_t *number,
                                      phong_error *error);
/* Once the meshes are placed: whether anything placed so far uses a texture. */
bool ph_scene_uses_texture(const phong_scene *scene, uint32_t number);
/* Takes over the image, whose rows are packed, whose sides are within PHONG_MAX_TEXTURE_SIZE, and
 * which has TEXTURE_PADDING spare bytes at its end. Threads may fill different textures at once. */
void ph_scene_fill_texture(phong_scene *scene, uint32_t number, phong_image image);

/* For PHONG_RIG_FILE: in world space, with an intensity in any unit that all the lights share. */
phong_status ph_scene_add_light(phong_scene *scene, const phong_light *light, phong_error *error);

/* A format's up axis. It counts only before the scene's first mesh, and if the user set none. */
void ph_scene_suggest_up(phong_scene *scene, dvec3 up);

/* How much a scene held at some moment. */
typedef struct scene_mark {
    size_t meshes, instances, instance_names, materials, textures, warnings, inputs, lights;
    dvec3 up;
    dbox bounds;
} scene_mark;

scene_mark ph_scene_mark(const phong_scene *scene);
/* Fails, with the cause, unless something has been placed since the mark. Warns if none of it
 * shows. */
phong_status ph_scene_require_drawn(phong_scene *scene, scene_mark mark, const char *name,
                                    phong_error *error);
/* Takes back all that was added since the mark. */
void ph_scene_restore(phong_scene *scene, scene_mark mark);
/* Ends a call that adds to the scene: makes an object of what is new, or takes it back. */
phong_status ph_scene_conclude(phong_scene *scene, scene_mark mark, phong_status status,
                               phong_error *error);

#endif
