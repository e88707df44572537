#include "formats/gltf/nodes.h"

affine ph_affine_of_parts(dvec3 translation, const double rotation[4], dvec3 scale) {
    const double x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    const double norm = x * x + y * y + z * z + w * w, s = norm > 0 ? 2 / norm : 0;
    const affine turn = {{{1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)},
                          {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w)},
                          {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y)}},
                         translation};
    return affine_compose(&turn, &(affine){{{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}}});
}

static dvec3 read_vector(document *doc, item object, const char *key, double fallback) {
    double xyz[3] = {fallback, fallback, fallback};
    (void)ph_json_numbers(doc, object, key, xyz, 3);
    return (dvec3){xyz[0], xyz[1], xyz[2]};
}

/* Some exporters write an identity matrix beside the parts that they mean. */
static affine read_transform(document *doc, item place) {
    double matrix[16], rotation[4] = {0, 0, 0, 1};
    const bool has_matrix = ph_json_numbers(doc, place, "matrix", matrix, 16);
    for (size_t i = 0; has_matrix && i < 16; i++)
        if (matrix[i] != (i % 5 == 0))
            return affine_of_columns(matrix);
    (void)ph_json_numbers(doc, place, "rotation", rotation, 4);
    return ph_affine_of_parts(read_vector(doc, place, "translation", 0), rotation,
                              read_vector(doc, place, "scale", 1));
}

static float channel(double value) { return (float)fmin(fmax(value, 0), 1); }

static double cone_degrees(document *doc, item spot, const char *key, double fallback) {
    return fmin(fmax(ph_json_number(doc, spot, key, fallback) / radians(1), 0), 90);
}

/* Lux and candela agree under the inverse square, as the scene needs. */
static phong_status add_light(document *doc, item holder, const affine *to_world) {
    item place;
    TRY(follow(doc, ph_json_extension(holder, "KHR_lights_punctual"), "light", LIGHTS, &place));
    if (!place.json)
        return PHONG_OK;
    const word type = word_of(ph_json_string(doc, place, "type", ""));
    phong_light light = phong_default_light(word_is(type, "spot") ? PHONG_SPOT : PHONG_POINT);
    if (word_is(type, "directional"))
        light.kind = PHONG_DIRECTIONAL;
    light.position = to_world->offset;
    light.direction = affine_vector(to_world, (dvec3){0, 0, -1});
    const dvec3 color = read_vector(doc, place, "color", 1);
    light.color = (phong_color){channel(color.x), channel(color.y), channel(color.z)};
    light.intensity = fmin(fmax(ph_json_number(doc, place, "intensity", 1), 0), 1e30);
    const item spot = ph_json_member(place, "spot");
    light.outer = cone_degrees(doc, spot, "outerConeAngle", M_PI_4);
    light.inner = fmin(cone_degrees(doc, spot, "innerConeAngle", 0), light.outer);
    if (!word_among(type, "point spot directional") || !dfinite(light.position) ||
        !dfinite(light.direction) || dzero(light.direction))
        return PHONG_OK;
    return in_file(doc, ph_scene_add_light(doc->load->scene, &light, doc->load->error));
}

/* A node whose children are being visited. */
typedef struct level {
    node *owner;
    item next_child;
    affine to_world;
    bool is_shown;
} level;

typedef struct walk {
    document *doc;
    placement_list *placements;
    LIST_OF(level) path; /* on the heap, so that a tree may be of any depth */
} walk;

static phong_status show(walk *tree, item place, const affine *to_world) {
    placement shown = {place, .to_world = *to_world};
    if (!is_none(place, "mesh")) {
        TRY(follow(tree->doc, place, "mesh", MESHES, &shown.mesh));
        if (has_size(to_world) || !is_none(place, "skin"))
            NEED(PUSH(*tree->placements, shown));
    }
    return add_light(tree->doc, place, to_world);
}

/* The specification allows a node one parent. With more, it is drawn under each. */
static phong_status enter(walk *tree, item place, level parent) {
    document *doc = tree->doc;
    node *entered = &doc->nodes[place.index];
    if (entered->is_open)
        return FAIL_ITEM(doc, place, "is its own ancestor");
    TRY(ph_document_charge(doc, BUILDING, COST_OF_NODE));
    const affine local = read_transform(doc, place);
    const item visibility = ph_json_extension(place, "KHR_node_visibility");
    const level here = {entered, ph_json_first(doc, place, "children"),
                        affine_compose(&parent.to_world, &local),
                        parent.is_shown && ph_json_flag(doc, visibility, "visible", true)};
    if (!entered->is_reached)
        entered->to_world = here.to_world;
    entered->is_open = entered->is_reached = true;
    NEED(PUSH(tree->path, here));
    return here.is_shown ? show(tree, place, &here.to_world) : PHONG_OK;
}

static phong_status walk_from(walk *tree, item root, bool is_shown) {
    TRY(enter(tree, root, (level){.to_world = affine_scaling(1, (dvec3){0}), is_shown}));
    while (tree->path.count > 0) {
        level *here = &tree->path.items[tree->path.count - 1];
        if (!here->next_child.json) {
            here->owner->is_open = false;
            tree->path.count--;
            continue;
        }
        item child;
        TRY(ph_json_entry(tree->doc, here->next_child, NODES, &child));
        here->next_child = next_after(here->next_child);
        TRY(enter(tree, child, *here));
    }
    return PHONG_OK;
}

/* From each node that has no parent and has not been reached. */
static phong_status walk_from_orphans(walk *tree, bool is_shown) {
    document *doc = tree->doc;
    const item *all = doc->lists[NODES].items;
    for (size_t i = 0; i < doc->lists[NODES].count; i++)
        for (item index = ph_json_first(doc, all[i], "children"); index.json;
             index = next_after(index)) {
            item child;
            TRY(ph_json_entry(doc, index, NODES, &child));
            doc->nodes[child.index].has_parent = true;
        }
    for (size_t i = 0; i < doc->lists[NODES].count; i++)
        if (!doc->nodes[i].has_parent && !doc->nodes[i].is_reached)
            TRY(walk_from(tree, all[i], is_shown));
    return PHONG_OK;
}

static phong_status walk_scene(walk *tree, item scene) {
    document *doc = tree->doc;
    for (item index = ph_json_first(doc, scene, "nodes"); index.json; index = next_after(index)) {
        item root;
        TRY(ph_json_entry(doc, index, NODES, &root));
        if (!doc->nodes[root.index].is_reached) /* some exporters list every node */
            TRY(walk_from(tree, root, true));
    }
    /* Some leave a skin's joints out of the scene. */
    return doc->lists[SKINS].count ? walk_from_orphans(tree, false) : PHONG_OK;
}

/* A file with no scene shows its nodes, and one with no nodes its meshes. */
static phong_status walk_file(walk *tree) {
    document *doc = tree->doc;
    if (doc->lists[NODES].count == 0) {
        for (size_t i = 0; i < doc->lists[MESHES].count; i++)
            NEED(PUSH(*tree->placements, ((placement){.mesh = doc->lists[MESHES].items[i],
                                                      affine_scaling(1, (dvec3){0})})));
        return PHONG_OK;
    }
    if (doc->lists[SCENES].count == 0)
        return walk_from_orphans(tree, true);
    item scene = doc->lists[SCENES].items[0];
    if (!is_none(root_of(doc), "scene"))
        TRY(follow(doc, root_of(doc), "scene", SCENES, &scene));
    return walk_scene(tree, scene);
}

phong_status ph_nodes_walk(document *doc, placement_list *placements) {
    ONE_FOR_EACH(doc, nodes, NODES);
    walk tree = {doc, placements};
    const phong_status status = walk_file(&tree);
    free(tree.path.items);
    return status;
}
