/* glTF 2.0 and GLB. The whole scene is priced before any of it is built, so a refusal is quick. */
#include "formats/gltf/buffers.h"
#include "formats/gltf/instances.h"
#include "formats/gltf/pose.h"
#include "formats/readers.h"

typedef struct totals {
    double instances, faces;
} totals;

static phong_status check_totals(document *doc, const totals *sum) {
    if (sum->instances > MAX_INSTANCES)
        return FAIL(doc->load->error, PHONG_ERROR_LIMIT, "%s: past the limit of %d instances",
                    doc->load->file.name, MAX_INSTANCES);
    if (sum->faces > MAX_PRIMITIVES)
        return FAIL(doc->load->error, PHONG_ERROR_LIMIT,
                    "%s: past the limit of %d triangles, lines and points", doc->load->file.name,
                    MAX_PRIMITIVES);
    return PHONG_OK;
}

static phong_status pay_for(document *doc, const placement *where, totals *sum) {
    gltf_mesh *shapes = &doc->meshes[where->mesh.index];
    pose given;
    copies all;
    TRY(ph_pose_read(doc, where, &given));
    TRY(ph_copies_find(doc, where->node, &all));
    for (const primitive *shape = shapes->primitives; shape < shapes->primitives + shapes->count;
         shape++) {
        if (!given.is_shared || !shapes->is_paid_for) {
            TRY(ph_primitive_check(doc, shape));
            TRY(ph_document_charge(doc, BUILDING, ph_primitive_cost(doc, shape, &given)));
        }
        sum->instances += (double)all.count;
        sum->faces += (double)all.count * (double)ph_primitive_faces(shape);
    }
    shapes->is_paid_for |= given.is_shared;
    TRY(check_totals(doc, sum));
    return ph_document_charge(doc, BUILDING,
                              COST_OF_INSTANCE * (double)(MAX(all.count, 1) * shapes->count));
}

/* Gives the scene's mesh for the first primitive. */
static phong_status build(document *doc, gltf_mesh *shapes, const pose *given, uint32_t *first) {
    *first = shapes->first_built;
    if (given->is_shared && shapes->is_built)
        return PHONG_OK;
    *first = (uint32_t)ph_scene_mark(doc->load->scene).meshes;
    for (size_t i = 0; i < shapes->count; i++)
        TRY(ph_primitive_build(doc, &shapes->primitives[i], given));
    if (given->is_shared) {
        shapes->is_built = true;
        shapes->first_built = *first;
    }
    return PHONG_OK;
}

/* A skinned primitive follows its joints, and not its node. */
static phong_status place_copies(document *doc, const placement *where, copies *all) {
    gltf_mesh *shapes = &doc->meshes[where->mesh.index];
    pose given;
    uint32_t first;
    TRY(ph_pose_read(doc, where, &given));
    TRY(build(doc, shapes, &given, &first));
    TRY(ph_copies_read(doc, all));
    const char *name =
        ph_json_string(doc, where->node, "name", ph_json_string(doc, where->mesh, "name", ""));
    for (size_t copy = 0; copy < all->count; copy++) {
        const affine local = ph_copy_transform(all, copy);
        TRY(in_file(doc, ph_scene_begin_instance(doc->load->scene, name, doc->load->error)));
        for (uint32_t i = 0; i < shapes->count; i++) {
            const affine to_world = is_skinned(&given, &shapes->primitives[i])
                                        ? affine_compose(&local, &given.skin->to_world)
                                        : affine_compose(&where->to_world, &local);
            if (has_size(&to_world))
                TRY(in_file(
                    doc, ph_scene_place(doc->load->scene, first + i, &to_world, doc->load->error)));
        }
    }
    return PHONG_OK;
}

static phong_status place(document *doc, const placement *where) {
    copies all;
    if (doc->meshes[where->mesh.index].count == 0)
        return PHONG_OK;
    TRY(ph_copies_find(doc, where->node, &all));
    const phong_status status = place_copies(doc, where, &all);
    ph_copies_free(&all);
    return status;
}

static phong_status open_lists(document *doc) {
    ONE_FOR_EACH(doc, accessors, ACCESSORS);
    ONE_FOR_EACH(doc, materials, MATERIALS);
    ONE_FOR_EACH(doc, meshes, MESHES);
    ONE_FOR_EACH(doc, skins, SKINS);
    TRY(ph_buffers_open(doc));
    TRY(ph_images_find(doc));
    return ph_meshopt_unpack(doc);
}

static phong_status read_scene(document *doc, placement_list *placements) {
    TRY(ph_document_open(doc));
    TRY(open_lists(doc));
    TRY(ph_nodes_walk(doc, placements));
    for (size_t i = 0; i < placements->count; i++)
        TRY(ph_mesh_read(doc, placements->items[i].mesh));
    TRY(ph_meshes_unpack(doc));
    totals sum = {0};
    for (size_t i = 0; i < placements->count; i++)
        TRY(pay_for(doc, &placements->items[i], &sum));
    for (size_t i = 0; i < placements->count; i++)
        TRY(place(doc, &placements->items[i]));
    if (!doc->mistyped.json)
        return PHONG_OK;
    return ph_item_warn(doc, doc->mistyped, "ignored \"%s\", whose value is of the wrong type",
                        doc->mistyped.json->string);
}

phong_status ph_read_gltf(model_load *load) {
    const scene_mark mark = ph_scene_mark(load->scene);
    if (!load->workers) /* a small file may name large ones, or unpack to much more */
        NEED(load->workers = ph_pool_create(load->options.threads));
    document doc = {load};
    placement_list placements = {0};
    const phong_status status = read_scene(&doc, &placements);
    free(placements.items);
    ph_buffers_close(&doc);
    ph_document_free(&doc);
    TRY(status);
    return ph_scene_require_drawn(load->scene, mark, load->file.name, load->error);
}
