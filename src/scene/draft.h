/* A mesh on its way from a source to the renderer, and the steps that take it there. */
#ifndef PHONG_SCENE_DRAFT_H
#define PHONG_SCENE_DRAFT_H

#include "base/float4.h"
#include "base/memory.h"
#include "scene/mesh.h"
#include "scene/source.h"

/* For flags that tasks set side by side, and that count once they have all ended. */
#define LOAD(atomic) atomic_load_explicit(&(atomic), memory_order_relaxed)
#define STORE(atomic, value) atomic_store_explicit(&(atomic), value, memory_order_relaxed)

/* Items for each task of a parallel step; a smaller mesh starts no thread. */
enum { GRAIN = 1 << 12 };

typedef struct face_plane {
    float normal[3]; /* Newell's, of unit length; zero if there is no area */
    float area;      /* NaN if a corner is not finite */
} face_plane;

/* Until ph_draft_primitives, the mesh's attribute indices run over the source's corners. Arrays
 * move from the source to the mesh, so each always has one owner. */
typedef struct draft {
    mesh_source *source;
    mesh *mesh;
    pool *workers;
    size_t corner_count;
    bool shares_vertices; /* false if no two faces can */
    void *scratch;        /* for one step after another, until it becomes the clusters' columns */
    size_t scratch_bytes;
    face_plane *planes;        /* for each face; in the scratch until the faces are cut */
    atomic_bool out_of_memory; /* in some task */
} draft;

static inline bool is_used(const mesh *owner, size_t position) {
    return !owner->used || LOAD(owner->used[position]);
}

/* Adding 0 turns -0 into 0, which welding must not tell apart. */
static inline float4 as_stored(const affine *to_file, dvec3 position) {
    const dvec3 moved = dscale(dsub(position, to_file->offset), 1 / to_file->rows[0].x);
    return (float4){(float)moved.x, (float)moved.y, (float)moved.z} + 0;
}

static inline attribute *draft_attribute(const draft *work, attribute_name name) {
    return &work->mesh->geometry.attributes[name];
}

/* x, y and z from an array that has RECORD_PADDING. The fourth lane means nothing. */
static inline float4 triple_at(const float *values, size_t index) {
    return fload(values + 3 * index);
}

static inline float4 plane_normal(const face_plane *plane) { return fload((const float *)plane); }

static inline face_list faces_of(const draft *work) {
    face_list faces = source_faces(work->source);
    faces.vertices = draft_attribute(work, POSITIONS)->indices;
    return faces;
}

/* The steps, in order. Each returns false when memory runs out. */
bool ph_mesh_survey(mesh *owner, pool *workers); /* all that is known from the start */
bool ph_draft_attributes(draft *work);           /* moves the source's arrays into the mesh */
bool ph_draft_weld(draft *work);                 /* gives equal positions one index */
bool ph_draft_planes(draft *work);
bool ph_draft_normals(draft *work);
bool ph_draft_primitives(draft *work); /* cuts faces into primitives */
bool ph_draft_clusters(draft *work);

/* Room for count items, which holds whatever the last step left. NULL when memory runs out. */
void *ph_draft_scratch(draft *work, size_t count, size_t size);

bool ph_shares_indices(const mesh *owner, attribute_name name);
/* Gives an attribute new indices, and frees the old ones unless another attribute shares them. */
void ph_replace_indices(mesh *owner, attribute_name name, uint32_t *indices);

#endif
