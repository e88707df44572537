/* A mesh on its way from a source to the renderer, and the steps that take it there. */
#ifndef PHONG_SCENE_DRAFT_H
#define PHONG_SCENE_DRAFT_H

#include "base/float4.h"
#include "base/memory.h"
#include "scene/mesh.h"

/* For flags that tasks set side by side, and that count once they have all ended. */
#define LOAD(atomic) atomic_load_explicit(&(atomic), memory_order_relaxed)
#define STORE(atomic, value) atomic_store_explicit(&(atomic), value, memory_order_relaxed)

/* Items for each task of a parallel step; a smaller mesh starts no thread. */
enum { GRAIN = 1 << 12 };

static const uint32_t LABEL_BIT = 0x80000000U;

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
    bool shares_vertices; /* or may, between faces */
    void *scratch;        /* for one step after another, until it becomes the clusters' columns */
    size_t scratch_bytes;
    face_plane *planes;        /* for each face; in the scratch until the faces are cut */
    atomic_bool out_of_memory; /* in some task */
} draft;

/* Small enough for a loop to keep in registers. */
typedef struct face_list {
    const uint32_t *vertices; /* of each corner */
    const uint32_t *starts;   /* as in mesh_source */
    uint32_t size;
} face_list;

static inline face_list source_faces(const mesh_source *source) {
    return (face_list){source->corners, source->face_starts, source->face_size};
}

static inline uint32_t first_corner(face_list faces, size_t face) {
    return faces.starts ? faces.starts[face] : (uint32_t)face * faces.size;
}

static inline uint32_t size_of_face(face_list faces, size_t face) {
    return faces.starts ? faces.starts[face + 1] - faces.starts[face] : faces.size;
}

static inline size_t source_corner_count(const mesh_source *source) {
    return source->face_starts ? source->face_starts[source->face_count]
                               : source->face_count * source->face_size;
}

static inline dvec3 source_position(const mesh_source *source, size_t index) {
    if (source->float_positions)
        return dvec3_from(source->float_positions + 3 * index);
    const double *xyz = source->positions + 3 * index;
    return (dvec3){xyz[0], xyz[1], xyz[2]};
}

static inline bool is_used(const mesh *owner, size_t position) {
    return !owner->used || LOAD(owner->used[position]);
}

/* Adding 0 turns -0 into 0, which welding must not tell apart. */
static inline float4 as_stored(const affine *to_file, dvec3 position) {
    const dvec3 moved = dscale(dsub(position, to_file->offset), 1 / to_file->rows[0].x);
    return (float4){(float)moved.x, (float)moved.y, (float)moved.z} + 0;
}

static inline uint32_t primitives_in_face(uint32_t size) { return size < 3 ? 1 : size - 2; }

static inline primitive_kind kind_of_face(uint32_t size) {
    if (size >= 3)
        return TRIANGLES;
    return size == 2 ? LINES : POINTS;
}

static inline attribute *draft_attribute(const draft *work, attribute_name name) {
    return &work->mesh->geometry.attributes[name];
}

/* x, y and z from an array that has RECORD_PADDING. The fourth lane means nothing. */
static inline float4 triple_at(const float *values, size_t index) {
    return fload(values + 3 * index);
}

static inline float4 plane_normal(const face_plane *plane) { return fload((const float *)plane); }

/* The dot product of a plane's normal with the normal at each corner of a triangle. */
static inline float4 agreements(const face_plane *plane, const float *normals,
                                const uint32_t at[3]) {
    const float4 own = plane_normal(plane);
    return fsums(own * triple_at(normals, at[0]), own * triple_at(normals, at[1]),
                 own * triple_at(normals, at[2]));
}

static inline face_list faces_of(const draft *work) {
    face_list faces = source_faces(work->source);
    faces.vertices = draft_attribute(work, POSITIONS)->indices;
    return faces;
}

/* 0 for a face that is smoothed with no other. */
static inline uint32_t smoothing_group(const draft *work, size_t face) {
    if (size_of_face(faces_of(work), face) < 3)
        return 0;
    return work->source->face_groups ? work->source->face_groups[face] : 1;
}

static inline uint32_t previous_vertex(const uint32_t *vertices, uint32_t size, uint32_t at) {
    return vertices[at > 0 ? at - 1 : size - 1];
}

/* The next that is another, round a face that has some area. */
static inline uint32_t next_vertex(const uint32_t *vertices, uint32_t size, uint32_t at) {
    if (size == 3)
        return vertices[at < 2 ? at + 1 : 0];
    const uint32_t vertex = vertices[at];
    do
        at = at + 1 < size ? at + 1 : 0;
    while (vertices[at] == vertex);
    return vertices[at];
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

/* Fills in the normals that are NO_INDEX, or all of them if there are no indices yet. */
bool ph_draft_smooth(draft *work, size_t given_count);
/* Sizes the array for count normals and its padding. */
bool ph_fit_normals(const draft *work, size_t count);
/* For each primitive, in the scratch: its own number, or a hash with LABEL_BIT that it has in
 * common with those that may share its shading. NULL when memory runs out. */
const uint32_t *ph_label_surfaces(draft *work);

#endif
