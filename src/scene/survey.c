/* The counts and bounds of a source, which take far less time than making it fit to draw. */
#include "scene/draft.h"

typedef struct bounds_job {
    const mesh *mesh;

    dbox *boxes; /* for each range */
    atomic_bool any_not_finite;
} bounds_job;

static void mark_used(void *context, size_t begin, size_t end) {
    const mesh *owner = context;
    const uint32_t *corners = owner->source->corners;
    atomic_uchar *used = owner->used;
    for (size_t corner = begin; corner < end; corner++)
        STORE(used[corners[corner]], 1);
}

/* Without indices, the faces use the first positions. */
static size_t positions_in_reach(const mesh_source *source) {
    return source->corners ? source->position_count : source_corner_count(source);
}

static void bound_range(void *context, size_t begin, size_t end) {
    bounds_job *job = context;
    const mesh owner = *job->mesh;
    const mesh_source source = *owner.source;
    dbox box = dbox_empty();
    for (size_t i = begin; i < end; i++) {
        const dvec3 position = source_position(&source, i);
        if (!is_used(&owner, i))
            continue;
        if (dfinite(position))
            box = dbox_with(box, position);
        else
            job->any_not_finite = true;
    }
    job->boxes[begin / GRAIN] = box;
}

static uint32_t corner_vertex(const mesh_source *source, uint32_t corner) {
    return source->corners ? source->corners[corner] : corner;
}

typedef struct face_check {
    bool finite;
    bool has_extent; /* a polygon's area, or a line's length; a point always counts */
} face_check;

/* With to_file, of the face as it will be stored, in floats. */
static face_check check_face(const mesh_source *source, const affine *to_file, size_t face) {
    const uint32_t first = first_corner(source_faces(source), face),
                   size = size_of_face(source_faces(source), face);
    face_check result = {true, size == 1};
    dvec3 start = {0}, previous = {0};
    for (uint32_t at = 0; at < size; at++) {
        dvec3 next = source_position(source, corner_vertex(source, first + at));
        if (to_file) {
            const float4 stored = as_stored(to_file, next);
            next = (dvec3){stored[0], stored[1], stored[2]};
        }
        start = at == 0 ? next : start;
        result.finite &= dfinite(next);
        result.has_extent |=
            size == 2 ? !dzero(dsub(next, start)) : at > 1 && spans_area(start, previous, next);
        previous = next;
    }
    return result;
}

/* A face that is not finite is dropped, but with a warning. */
static bool is_collapsed(const mesh_source *source, size_t face) {
    const face_check check = check_face(source, NULL, face);
    return check.finite && !check.has_extent;
}

/* Whether the bounds are far larger than those of a sample of the faces that are not collapsed. */
static bool has_strays(const mesh *owner) {
    enum { SAMPLE = 64, TIMES = 16 };
    const mesh_source *source = owner->source;
    const face_list faces = source_faces(source);
    dbox box = dbox_empty();
    for (size_t face = 0; face < source->face_count; face += source->face_count / SAMPLE + 1) {
        if (is_collapsed(source, face))
            continue;
        for (uint32_t corner = first_corner(faces, face); corner < first_corner(faces, face + 1);
             corner++)
            box = dbox_with(box, source_position(source, corner_vertex(source, corner)));
    }
    return box.min.x <= box.max.x &&
           dlargest(dbox_half(owner->bounds)) > TIMES * dlargest(dbox_half(box));
}

static void mark_used_unless_collapsed(void *context, size_t begin, size_t end) {
    const mesh *owner = context;
    const face_list faces = source_faces(owner->source);
    for (size_t face = begin; face < end; face++) {
        if (is_collapsed(owner->source, face))
            continue;
        for (uint32_t corner = first_corner(faces, face); corner < first_corner(faces, face + 1);
             corner++)
            STORE(owner->used[corner_vertex(owner->source, corner)], 1);
    }
}

/* Leaving out collapsed faces takes longer. */
static bool find_bounds(mesh *owner, bool leaves_out_collapsed, pool *workers, bool *all_finite) {
    const mesh_source *source = owner->source;
    const size_t count = positions_in_reach(source), ranges = (count + GRAIN - 1) / GRAIN;
    bounds_job job = {owner, ph_alloc(ranges, sizeof(dbox))};
    const bool marks = (source->corners && !source->was_soup) || leaves_out_collapsed;
    free(owner->used);
    owner->used = marks ? ph_alloc_zeroed(source->position_count, 1) : NULL;
    const bool allocated = job.boxes && (owner->used || !marks);
    if (allocated) {
        if (leaves_out_collapsed)
            ph_pool_run_ranges(workers, source->face_count, GRAIN, mark_used_unless_collapsed,
                               owner);
        else if (marks)
            ph_pool_run_ranges(workers, source_corner_count(source), 4 * (size_t)GRAIN, mark_used,
                               owner);
        ph_pool_run_ranges(workers, count, GRAIN, bound_range, &job);
        owner->bounds = dbox_empty();
        for (size_t i = 0; i < ranges; i++)
            owner->bounds = dbox_union(owner->bounds, job.boxes[i]);
    }
    free(job.boxes);
    *all_finite = !job.any_not_finite;
    return allocated;
}

dbox ph_mesh_bounds(const mesh *owner, const affine *transform, dbox others) {
    const dvec3 centre = affine_point(transform, dbox_centre(owner->bounds));
    const dvec3 half = affine_half_box(transform, dbox_half(owner->bounds));
    if (dbox_holds(others, (dbox){dsub(centre, half), dadd(centre, half)}))
        return others;
    bool keeps_axes = true;
    for (const dvec3 *row = transform->rows; row < transform->rows + 3; row++)
        keeps_axes &= (row->x != 0) + (row->y != 0) + (row->z != 0) <= 1;
    if (keeps_axes)
        return dbox_with(dbox_with(others, affine_point(transform, owner->bounds.min)),
                         affine_point(transform, owner->bounds.max));
    for (size_t i = 0; i < positions_in_reach(owner->source); i++) {
        const dvec3 position = source_position(owner->source, i);
        if (is_used(owner, i) && dfinite(position))
            others = dbox_with(others, affine_point(transform, position));
    }
    return others;
}

/* A face with no colour must not take the white that lets its neighbours' colours show. */
static uint32_t material_of_face(const mesh_source *source, size_t face) {
    const uint32_t material =
        source->face_materials ? source->face_materials[face] : source->material;
    if (material != DEFAULT_MATERIAL || !source->colors || !source->corner_colors)
        return material;
    const face_list faces = source_faces(source);
    for (uint32_t corner = first_corner(faces, face); corner < first_corner(faces, face + 1);
         corner++)
        if (source->corner_colors[corner] != NO_INDEX)
            return material;
    return UNPAINTED_MATERIAL;
}

static bool continue_part(mesh *owner, size_t *capacity, part next) {
    const part *last = owner->parts + owner->part_count - (owner->part_count > 0);
    if (owner->part_count > 0 && last->material == next.material && last->kind == next.kind)
        return true;
    if (!ph_reserve(&owner->parts, capacity, owner->part_count + 2, sizeof(part)))
        return false;
    owner->parts[owner->part_count++] = next;
    return true;
}

static bool count_faces(mesh *owner, bool all_finite) {
    const mesh_source *source = owner->source;
    const bool faces_differ =
        source->face_starts || source->face_materials || source->corner_colors;
    size_t capacity = 0;
    bool any_extent[PRIMITIVE_KINDS] = {[POINTS] = true};
    if (!RESERVE(owner->parts, capacity, 1))
        return false;
    for (size_t face = 0, alike; face < source->face_count; face += alike) {
        const uint32_t size = size_of_face(source_faces(source), face);
        const primitive_kind kind = kind_of_face(size);
        if (!continue_part(
                owner, &capacity,
                (part){(uint32_t)owner->primitive_count, material_of_face(source, face), kind}))
            return false;
        const bool needs_check = !all_finite || !any_extent[kind];
        const face_check check =
            needs_check ? check_face(source, &owner->to_file, face) : (face_check){true};
        alike = needs_check || faces_differ ? 1 : source->face_count - face;
        owner->primitive_count += alike * primitives_in_face(size);
        owner->dropped_faces += !check.finite;
        if (check.finite) {
            owner->drawn[kind] += alike * primitives_in_face(size);
            owner->polygon_count += kind == TRIANGLES ? alike : 0;
            any_extent[kind] |= check.has_extent;
        }
    }
    owner->parts[owner->part_count] = (part){.first = (uint32_t)owner->primitive_count};
    if (!any_extent[TRIANGLES])
        owner->polygon_count = owner->drawn[TRIANGLES] = 0;
    if (!any_extent[LINES])
        owner->drawn[LINES] = 0;
    return true;
}

/* The scale is a power of two, and the origin stays at zero if that is near, so that a file's
 * floats are usually kept exactly. */
static affine choose_storage(dbox bounds) {
    if (bounds.min.x > bounds.max.x)
        return affine_scaling(1, (dvec3){0});
    const dvec3 centre = dbox_centre(bounds);
    const double reach = dlargest(dbox_half(bounds));
    return affine_scaling(power_of_two_near(reach),
                          dlargest(centre) > 2 * reach ? centre : (dvec3){0});
}

bool ph_mesh_survey(mesh *owner, pool *workers) {
    bool all_finite;
    if (!find_bounds(owner, false, workers, &all_finite))
        return false;
    /* A collapsed face at the origin must not take the precision of a model far from it. */
    if (has_strays(owner) && !find_bounds(owner, true, workers, &all_finite))
        return false;
    owner->to_file = choose_storage(owner->bounds);
    owner->vertex_count = owner->source->was_soup ? source_corner_count(owner->source)
                                                  : owner->source->position_count;
    owner->face_count = owner->source->face_count;
    return count_faces(owner, all_finite);
}
