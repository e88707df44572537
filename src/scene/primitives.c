/* Cuts faces into triangles, lines and points. */
#include "scene/draft.h"
#include "scene/triangulate.h"

#include <string.h>

typedef struct cut_job {
    draft *work;
    uint32_t *range_starts;
    uint32_t *indices[ATTRIBUTES]; /* the new ones; NULL where an earlier attribute's are shared */
} cut_job;

static bool is_bilinear(const mesh *owner, const uint32_t *vertices, uint32_t size) {
    return size == 4 && is_convex_quad((dvec3[]){
                            mesh_position(owner, vertices[0]), mesh_position(owner, vertices[1]),
                            mesh_position(owner, vertices[2]), mesh_position(owner, vertices[3])});
}

static void store_face_values(const draft *work, size_t face) {
    const geometry *shape = &work->mesh->geometry;
    const uint32_t first = first_corner(faces_of(work), face),
                   size = size_of_face(faces_of(work), face);
    for (attribute_name name = 0; name < UVS; name++) {
        const attribute *from = &shape->attributes[name];
        const size_t floats = attribute_floats(name);
        for (size_t axis = 0; shape->face_values[name] && axis < floats; axis++) {
            double sum = 0;
            for (uint32_t corner = first; name != NORMALS && corner < first + size; corner++)
                sum += from->values[floats * from->indices[corner] + axis];
            shape->face_values[name][floats * face + axis] =
                name == NORMALS ? work->planes[face].normal[axis] : (float)(sum / size);
        }
    }
}

/* Writes, for each corner of each of the face's primitives, a corner of the face. */
static bool cut_face(const draft *work, size_t face, uint32_t primitive, triangulator *scratch,
                     uint32_t *cut) {
    const geometry *shape = &work->mesh->geometry;
    const attribute *positions = &shape->attributes[POSITIONS];
    const uint32_t size = size_of_face(faces_of(work), face), count = primitives_in_face(size);
    const uint32_t *vertices = positions->indices + first_corner(faces_of(work), face);
    const face_plane *plane = &work->planes[face];
    const bool bilinear = is_bilinear(work->mesh, vertices, size);
    for (uint32_t i = 0; i < count; i++) {
        shape->faces[primitive + i] = (uint32_t)face;
        shape->partners[primitive + i] = primitive + (bilinear ? 1 - i : i);
    }
    if (size > 3 && !bilinear && !isnan(plane->area))
        return ph_triangulate(scratch, positions->values, vertices, size, plane->normal, cut);
    static const uint32_t halves[6] = {0, 1, 2, 2, 3, 0};
    const bool dropped = size > 3 && !bilinear; /* its triangles shrink to nothing */
    for (size_t i = 0; i < 3 * (size_t)count; i++)
        cut[i] = dropped ? 0 : MIN(halves[i], size - 1);
    return true;
}

/* A point, a line or a triangle, in a mesh of nothing else. */
static void copy_faces(void *context, size_t begin, size_t end) {
    const cut_job *job = context;
    const face_list faces = faces_of(job->work);
    for (attribute_name name = 0; name < ATTRIBUTES; name++) {
        const uint32_t *from = draft_attribute(job->work, name)->indices;
        uint32_t *to = job->indices[name];
        for (size_t face = begin; to && face < end; face++) {
            const uint32_t first = first_corner(faces, face), last = size_of_face(faces, face) - 1;
            for (uint32_t k = 0; k < 3; k++)
                to[3 * face + k] = from[first + MIN(k, last)];
        }
    }
}

static void cut_faces(void *context, size_t begin, size_t end) {
    const cut_job *job = context;
    draft *work = job->work;
    const face_list faces = faces_of(work);
    triangulator scratch = {0};
    size_t capacity = 6;
    uint32_t *cut = ph_alloc(capacity, sizeof *cut);
    uint32_t primitive = job->range_starts[begin / GRAIN];
    for (size_t face = begin; face < end; face++) {
        const size_t count = primitives_in_face(size_of_face(faces, face));
        if (!cut || !RESERVE(cut, capacity, 3 * count) ||
            !cut_face(work, face, primitive, &scratch, cut)) {
            work->out_of_memory = true;
            break;
        }
        for (attribute_name name = 0; name < ATTRIBUTES; name++)
            for (size_t i = 0; job->indices[name] && i < 3 * count; i++)
                job->indices[name][3 * (size_t)primitive + i] =
                    draft_attribute(work, name)->indices[first_corner(faces, face) + cut[i]];
        store_face_values(work, face);
        primitive += (uint32_t)count;
    }
    free(cut);
    free(scratch.block);
}

/* The first primitive of each range of faces. */
static uint32_t *find_range_starts(const draft *work) {
    uint32_t *starts = ph_alloc(work->source->face_count / GRAIN + 1, sizeof *starts),
             primitives = 0;
    for (size_t face = 0; starts && face < work->source->face_count; face++) {
        if (face % GRAIN == 0)
            starts[face / GRAIN] = primitives;
        primitives += primitives_in_face(size_of_face(faces_of(work), face));
    }
    return starts;
}

static bool allocate_face_data(const draft *work) {
    geometry *shape = &work->mesh->geometry;
    shape->faces = ph_alloc(work->mesh->primitive_count, sizeof(uint32_t));
    shape->partners = ph_alloc(work->mesh->primitive_count, sizeof(uint32_t));
    bool allocated = shape->faces && shape->partners;
    for (attribute_name name = 0; name < UVS; name++) {
        if (!shape->attributes[name].values)
            continue;
        const size_t floats = attribute_floats(name) * work->source->face_count + RECORD_PADDING;
        shape->face_values[name] = ph_alloc_zeroed(floats, sizeof(float));
        allocated &= shape->face_values[name] != NULL;
    }
    return allocated;
}

/* For each attribute, the first with the same array of indices. */
static void find_holders(const attribute all[ATTRIBUTES], attribute_name holders[ATTRIBUTES]) {
    for (attribute_name name = 0; name < ATTRIBUTES; name++)
        for (holders[name] = 0; all[holders[name]].indices != all[name].indices;)
            holders[name]++;
}

static bool cut_all_faces(draft *work) {
    mesh *owner = work->mesh;
    const attribute *all = owner->geometry.attributes;
    const bool has_larger_faces = owner->primitive_count > work->source->face_count;
    cut_job job = {work, has_larger_faces ? find_range_starts(work) : NULL};
    bool done = !has_larger_faces || (job.range_starts && allocate_face_data(work));
    attribute_name holders[ATTRIBUTES];
    find_holders(all, holders);
    for (attribute_name name = 0; name < ATTRIBUTES; name++) {
        if (all[name].indices && holders[name] == name) {
            job.indices[name] =
                ph_alloc(3 * owner->primitive_count + RECORD_PADDING, sizeof(uint32_t));
            done &= job.indices[name] != NULL;
        }
    }
    if (done)
        ph_pool_run_ranges(work->workers, work->source->face_count, GRAIN,
                           has_larger_faces ? cut_faces : copy_faces, &job);
    free(job.range_starts);
    for (attribute_name name = 0; name < ATTRIBUTES; name++)
        ph_replace_indices(owner, name, job.indices[holders[name]]);
    return done && !work->out_of_memory;
}

static bool pad_index_arrays(mesh *owner) {
    attribute *all = owner->geometry.attributes;
    const size_t count = 3 * owner->primitive_count;
    attribute_name holders[ATTRIBUTES];
    find_holders(all, holders);
    for (attribute_name name = 0; name < ATTRIBUTES; name++) {
        if (all[name].indices && holders[name] == name) {
            if (!RESIZE(all[name].indices, count + RECORD_PADDING))
                return false;
            memset(all[name].indices + count, 0, RECORD_PADDING * sizeof(uint32_t));
        }
        for (attribute_name other = name + 1; other < ATTRIBUTES; other++)
            if (holders[other] == name)
                all[other].indices = all[name].indices;
    }
    return true;
}

bool ph_draft_primitives(draft *work) {
    const size_t faces = work->source->face_count;
    const bool only_triangles =
        work->mesh->primitive_count == faces && work->corner_count == 3 * faces;
    return (only_triangles || cut_all_faces(work)) && pad_index_arrays(work->mesh);
}
