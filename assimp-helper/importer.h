/* phong-assimp: reads one model with Assimp and hands it to the library, as protocol.h says. The
 * program is short-lived, so it frees little and a failure ends it. */
#ifndef PHONG_ASSIMP_HELPER_IMPORTER_H
#define PHONG_ASSIMP_HELPER_IMPORTER_H

#include "formats/assimp/protocol.h"
#include "formats/lists.h"
#include "formats/name_map.h"

#include <assimp/scene.h>

typedef struct placed_node {
    const struct aiNode *node;
    affine to_world;
} placed_node;

typedef struct sent_material {
    uint32_t number;  /* 0 until it is sent, and for one that Assimp made up */
    uint32_t uv_sets; /* that its maps need */
} sent_material;

typedef struct model {
    wire_format format;
    word bytes;
    const struct aiScene *scene;
    bool has_linear_colors, has_useful_normals;
    LIST_OF(placed_node) nodes;
    name_map node_names;
    uint32_t *mesh_numbers; /* 0 until they are sent */
    sent_material *materials;
    name_map picture_numbers;
    uint32_t meshes_sent, materials_sent;
} model;

/* ---- channel.c ---- */

void ph_receive(void *bytes, size_t size);
void ph_send(const void *bytes, size_t size);
void ph_send_record(record_kind kind, const void *bytes, size_t size);
void ph_flush(void);
/* These end the program. */
_Noreturn void ph_finish(record_kind kind);
_Noreturn void ph_refuse(const char *cause);

/* Ends the program if an allocation has failed. */
static inline void require(bool allocated) {
    if (!allocated)
        ph_finish(RECORD_NO_MEMORY);
}

/* Cut short if it is too long. */
wire_name ph_name_of(const char *text);

/* ---- inspect.c: what Assimp does not tell, or gets wrong ---- */

bool ph_is_cut_short(wire_format format, word bytes);
bool ph_3ds_has_smoothing_groups(word bytes);
/* Drops the blanks on both sides of each tag, and returns the new size. A NUL follows the bytes. */
size_t ph_trim_xml(char *bytes, size_t size);

/* ---- The rest ---- */

const struct aiScene *ph_import(wire_format format, word bytes);
void ph_send_scene(model *source);
/* Unless it has been sent already. */
const sent_material *ph_send_material(model *source, unsigned index);
/* Returns its number, or 0 if it has no faces. */
uint32_t ph_send_mesh(model *source, const struct aiMesh *mesh);

/* A copy of a skinned mesh, in the world as its bones stand. False if it has no such bones. */
bool ph_pose_mesh(const model *source, const struct aiMesh *mesh, const affine *to_world,
                  struct aiMesh *posed);

static inline affine affine_of(const struct aiMatrix4x4 *m) {
    return (affine){{{m->a1, m->a2, m->a3}, {m->b1, m->b2, m->b3}, {m->c1, m->c2, m->c3}},
                    {m->a4, m->b4, m->c4}};
}

#endif
