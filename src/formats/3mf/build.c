/* Follows the build's items through their components: first to measure them against the limits,
 * which visits each object once, and then to place their meshes. */
#include "formats/3mf/document.h"

enum { MAX_NESTING = 100 };

/* A step on the way down from the build. */
typedef struct level {
    object *owner;
    size_t next; /* component */
    affine to_world;
    const sliced_object *sliced; /* the nearest settings on the way, or NULL */
} level;

static phong_status fail_limit(model_load *load, int limit, const char *what) {
    return FAIL(load->error, PHONG_ERROR_LIMIT, "%s: past the limit of %d %s", load->file.name,
                limit, what);
}

/* Finds the target, and brings it to the unit of the part that refers to it. */
static phong_status look_up(document *file, const model_part *from, reference *link) {
    if (link->target)
        return PHONG_OK;
    TRY(ph_read_parts(file, &link->entry, 1));
    const model_part *part = file->uses[link->entry].part;
    const size_t *place = ph_map_find(&part->object_ids, KEY_OF(link->id));
    if (!place)
        return FAIL_AT(file->load, 0, "%.200s has no object %u", file->zip.names.items[link->entry],
                       link->id);
    link->target = &part->objects.items[*place];
    const affine conversion = affine_scaling(part->unit / from->unit, (dvec3){0});
    link->transform = affine_compose(&link->transform, &conversion);
    return PHONG_OK;
}

static phong_status add_size(model_load *load, object_size *whole, object_size component) {
    whole->placements += component.placements + 1;
    whole->triangles += component.triangles;
    whole->depth = MAX(whole->depth, component.depth + 1);
    if (whole->placements > MAX_INSTANCES)
        return fail_limit(load, MAX_INSTANCES, "instances in a scene");
    if (whole->triangles > MAX_PRIMITIVES)
        return fail_limit(load, MAX_PRIMITIVES, "triangles, lines and points in a scene");
    return PHONG_OK;
}

static level begin_measuring(object *owner) {
    owner->is_being_measured = true;
    owner->size = (object_size){.triangles = owner->corners.count / 3, .depth = 1};
    return (level){owner};
}

static phong_status measure(document *file, object *build) {
    level way[MAX_NESTING + 1];
    way[0] = begin_measuring(build);
    for (size_t depth = 1; depth > 0;) {
        level *here = &way[depth - 1];
        if (here->next == here->owner->components.count) {
            here->owner->is_being_measured = false;
            depth--;
            continue;
        }
        reference *link = &here->owner->components.items[here->next];
        TRY(look_up(file, here->owner->part, link));
        if (link->target->is_being_measured)
            return FAIL_AT(file->load, 0, "object %u contains itself", link->id);
        if (depth + MAX(link->target->size.depth, 1) > COUNT_OF(way))
            return fail_limit(file->load, MAX_NESTING, "nested objects");
        if (link->target->size.depth == 0) {
            way[depth++] = begin_measuring(link->target);
            continue;
        }
        TRY(add_size(file->load, &here->owner->size, link->target->size));
        here->next++;
    }
    return PHONG_OK;
}

/* place is that of the mesh among those of its build item. */
static phong_status place_mesh(document *file, const level *here, size_t place, bool is_component) {
    model_load *load = file->load;
    const volume *piece = NULL;
    uint32_t filament = 0, mesh;
    if (here->sliced) {
        piece = ph_slicer_volume(&file->project, here->sliced, place, here->owner->id);
        filament = piece && piece->filament ? piece->filament : here->sliced->filament;
    }
    if (piece ? piece->hidden : is_component && here->owner->is_other)
        return PHONG_OK;
    TRY(ph_mesh_of_object(file, here->owner, filament, &mesh));
    if (mesh == NO_INDEX)
        return PHONG_OK;
    TRY(ph_scene_begin_instance(load->scene, here->owner->name, load->error));

    const phong_status status = ph_scene_place(load->scene, mesh, &here->to_world, load->error);
    return status == PHONG_OK ? status : FAIL_IN(load->error, status, load->file.name);
}

static level descend(const document *file, level *from) {
    const reference *link = &from->owner->components.items[from->next++];
    level below = {link->target, 0, affine_compose(&from->to_world, &link->transform),
                   from->sliced};
    if (!below.sliced && link->target->part == file->root)
        below.sliced = ph_slicer_object(&file->project, link->id);
    return below;
}

static phong_status place_all(document *file, object *build) {
    level way[MAX_NESTING + 1] = {{build, .to_world = affine_scaling(1, (dvec3){0})}};
    for (size_t depth = 1, meshes = 0; depth > 0;) {
        level *here = &way[depth - 1];
        if (here->next == here->owner->components.count) {
            depth--;
            continue;
        }
        if (depth == 1)
            meshes = 0;
        way[depth] = descend(file, here);
        if (way[depth].owner->corners.count > 0)
            TRY(place_mesh(file, &way[depth], meshes++, depth > 1));
        depth++;
    }
    return PHONG_OK;
}

/* Slicers keep each object's meshes in a part of their own, one step below the build. */
static bool list_near_parts(const model_part *root, bool *is_listed, index_list *entries) {
    for (size_t i = 0; i < root->items.count; i++) {
        const reference *item = &root->items.items[i];
        const size_t *place = ph_map_find(&root->object_ids, KEY_OF(item->id));
        if (!PUSH(*entries, item->entry))
            return false;
        if (item->entry != root->entry || !place || is_listed[*place])
            continue;
        is_listed[*place] = true;
        const reference_list *components = &root->objects.items[*place].components;
        for (size_t k = 0; k < components->count; k++)
            if (!PUSH(*entries, components->items[k].entry))
                return false;
    }
    return true;
}

static phong_status read_near_parts(document *file) {
    bool *is_listed = ph_alloc_zeroed(file->root->objects.count, sizeof *is_listed);
    index_list entries = {0};
    const phong_status status = is_listed && list_near_parts(file->root, is_listed, &entries)
                                    ? ph_read_parts(file, entries.items, entries.count)
                                    : PHONG_ERROR_MEMORY;
    free(is_listed);
    free(entries.items);
    return status;
}

phong_status ph_place_build(document *file) {
    object build = {.part = file->root, .components = file->root->items};
    TRY(read_near_parts(file));
    TRY(measure(file, &build));
    return place_all(file, &build);
}
