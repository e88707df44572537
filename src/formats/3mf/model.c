/* Reads a part's objects and build. groups.c reads its other resources. */
#include "formats/3mf/model.h"

#include <stdio.h>

static double millimetres_in(word unit) {
    static const struct {
        const char *name;
        double millimetres;
    } units[] = {
        {"micron", 0.001}, {"centimeter", 10}, {"inch", 25.4}, {"foot", 304.8}, {"meter", 1000}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (word_is(unit, units[i].name))
            return units[i].millimetres;
    return 1;
}

/* Slices only repeat the meshes. */
static bool is_known_extension(word address) {
    return word_find(address, "/core/") || word_find(address, "/material/") ||
           word_find(address, "/production/") || word_find(address, "/slice/");
}

static phong_status note_extension(model_part *part, const char *name) {
    if (!part->unknown_extension)
        NEED(part->unknown_extension = ph_alloc_copy(name, strlen(name) + 1, 1));
    return PHONG_OK;
}

static phong_status start_model(xml_reader *xml) {
    model_part *part = xml->context;
    part->unit = millimetres_in(word_of(ph_xml_text(xml, "unit")));
    char required[256];
    (void)snprintf(required, sizeof required, "%s", ph_xml_text(xml, "requiredextensions"));
    for (char *rest = required, *prefix; (prefix = strsep(&rest, " "));) {
        const char *address = ph_xml_text(xml, prefix); /* of xmlns:prefix */
        if (*address && !is_known_extension(word_of(address)))
            TRY(note_extension(part, address));
    }
    return PHONG_OK;
}

/* Files often leave it out of their required extensions. */
static phong_status start_lattice(xml_reader *xml) {
    return note_extension(xml->context, "for beam lattices");
}

static object *current_object(const xml_reader *xml) {
    return LAST(((model_part *)xml->context)->objects);
}

static phong_status start_object(xml_reader *xml) {
    model_part *part = xml->context;
    object fresh = {.part = part,
                    .group = NO_INDEX,
                    .is_other = strcmp(ph_xml_text(xml, "type"), "other") == 0};
    TRY(ph_xml_index(xml, "id", &fresh.id));
    TRY(ph_xml_optional_index(xml, "pid", &fresh.group));
    TRY(ph_xml_optional_index(xml, "pindex", &fresh.index));
    if (ph_map_find(&part->object_ids, KEY_OF(fresh.id)))
        return XML_FAIL(xml, PHONG_ERROR_FORMAT, "a second object has the id %u", fresh.id);
    NEED(ph_map_add(&part->object_ids, KEY_OF(fresh.id), part->objects.count));
    NEED(ph_names_add(&part->object_names, ph_xml_text(xml, "name")));
    fresh.name = part->object_names.items[part->object_names.count - 1];
    NEED(PUSH(part->objects, fresh));
    return PHONG_OK;
}

static phong_status start_vertex(xml_reader *xml) {
    double xyz[3];
    TRY(ph_xml_number(xml, "x", &xyz[0]));
    TRY(ph_xml_number(xml, "y", &xyz[1]));
    TRY(ph_xml_number(xml, "z", &xyz[2]));
    double_list *positions = &current_object(xml)->positions;
    NEED(APPEND(*positions, xyz, 3));
    return PHONG_OK;
}

static phong_status read_properties(xml_reader *xml, object *owner, size_t triangle) {
    const triangle_properties none = {NO_INDEX, {NO_INDEX, NO_INDEX, NO_INDEX}};
    triangle_properties stated = none;
    TRY(ph_xml_optional_index(xml, "pid", &stated.group));
    TRY(ph_xml_optional_index(xml, "p1", &stated.indices[0]));
    TRY(ph_xml_optional_index(xml, "p2", &stated.indices[1]));
    TRY(ph_xml_optional_index(xml, "p3", &stated.indices[2]));
    if (stated.group == NO_INDEX && stated.indices[0] == NO_INDEX)
        return PHONG_OK;
    while (owner->properties.count < triangle)
        NEED(PUSH(owner->properties, none));
    NEED(PUSH(owner->properties, stated));
    return PHONG_OK;
}

static phong_status read_paint(xml_reader *xml, object *owner, size_t triangle) {
    const char *code = ph_xml_text(xml, "paint_color"); /* Bambu Studio and OrcaSlicer */
    if (!*code)
        code = ph_xml_text(xml, "mmu_segmentation"); /* PrusaSlicer */
    const size_t size = strlen(code) + 1;
    if (*code)
        NEED(PUSH(owner->painted, (uint32_t)triangle) && APPEND(owner->paint, code, size));
    return PHONG_OK;
}

static phong_status start_triangle(xml_reader *xml) {
    static const char *const names[3] = {"v1", "v2", "v3"};
    object *owner = current_object(xml);
    const size_t triangle = owner->corners.count / 3, vertices = owner->positions.count / 3;
    uint32_t corners[3];
    for (int k = 0; k < 3; k++) {
        TRY(ph_xml_index(xml, names[k], &corners[k]));
        if (corners[k] >= vertices)
            return XML_FAIL(xml, PHONG_ERROR_FORMAT, "triangle uses vertex %u, but there are %zu",
                            corners[k], vertices);
    }
    if (owner->corners.count >= MAX_CORNERS)
        return PHONG_ERROR_LIMIT;
    NEED(APPEND(owner->corners, corners, 3));
    if (!xml->attributes[6]) /* it has only those three */
        return PHONG_OK;
    TRY(read_properties(xml, owner, triangle));
    return read_paint(xml, owner, triangle);
}

static phong_status read_reference(xml_reader *xml, reference_list *list) {
    const char *path = ph_xml_text(xml, "path");
    reference fresh = {.entry = *path ? ph_package_find(xml->zip, path)
                                      : ((model_part *)xml->context)->entry};
    if (fresh.entry == NO_INDEX)
        return XML_FAIL(xml, PHONG_ERROR_FORMAT, "the part \"%.*s\" is missing",
                        SHOWN(word_of(path)));
    TRY(ph_xml_index(xml, "objectid", &fresh.id));
    double m[12] = {1, 0, 0, 0, 1, 0, 0, 0, 1}; /* column after column */
    if (*ph_xml_text(xml, "transform"))
        TRY(ph_xml_numbers(xml, "transform", COUNT_OF(m), m, &(size_t){COUNT_OF(m)}));
    fresh.transform = (affine){{{m[0], m[3], m[6]}, {m[1], m[4], m[7]}, {m[2], m[5], m[8]}},
                               {m[9], m[10], m[11]}};
    NEED(PUSH(*list, fresh));
    return PHONG_OK;
}

static phong_status start_component(xml_reader *xml) {
    return read_reference(xml, &current_object(xml)->components);
}

static phong_status start_item(xml_reader *xml) {
    return read_reference(xml, &((model_part *)xml->context)->items);
}

enum {
    IN_MODEL = 1,
    IN_RESOURCES,
    IN_OBJECT,
    IN_MESH,
    IN_VERTICES,
    IN_TRIANGLES,
    IN_COMPONENTS,
    IN_BUILD,
    IN_BASES,
    IN_COLORS,
    IN_COORDINATES,
    IN_COMPOSITES,
    IN_MULTI
};

static const xml_rule RULES[] = {
    {IN_TRIANGLES, XML_LEAF, "triangle", start_triangle},
    {IN_VERTICES, XML_LEAF, "vertex", start_vertex},
    {IN_COORDINATES, XML_LEAF, "tex2coord", ph_start_property},
    {IN_COLORS, XML_LEAF, "color", ph_start_property},
    {IN_MULTI, XML_LEAF, "multi", ph_start_property},
    {IN_BASES, XML_LEAF, "base", ph_start_property},
    {IN_COMPOSITES, XML_LEAF, "composite", ph_start_property},
    {XML_TOP, IN_MODEL, "model", start_model},
    {IN_MODEL, IN_RESOURCES, "resources"},
    {IN_RESOURCES, IN_BASES, "basematerials", ph_start_base_materials},
    {IN_RESOURCES, IN_COLORS, "colorgroup", ph_start_color_group},
    {IN_RESOURCES, XML_LEAF, "texture2d", ph_start_texture},
    {IN_RESOURCES, IN_COORDINATES, "texture2dgroup", ph_start_texture_group},
    {IN_RESOURCES, IN_COMPOSITES, "compositematerials", ph_start_composites},
    {IN_RESOURCES, IN_MULTI, "multiproperties", ph_start_multiproperties},
    {IN_RESOURCES, IN_OBJECT, "object", start_object},
    {IN_OBJECT, IN_MESH, "mesh"},
    {IN_OBJECT, IN_MESH, "displacementmesh"},
    {IN_MESH, IN_VERTICES, "vertices"},
    {IN_MESH, IN_TRIANGLES, "triangles"},
    {IN_MESH, XML_LEAF, "beamlattice", start_lattice},
    {IN_OBJECT, IN_COMPONENTS, "components"},
    {IN_COMPONENTS, XML_LEAF, "component", start_component},
    {IN_MODEL, IN_BUILD, "build"},
    {IN_BUILD, XML_LEAF, "item", start_item},
    {0}};

void ph_part_read(model_part *part, package *zip, int thread) {
    xml_reader xml = {zip, RULES, part, &part->error};
    part->error.status = ph_xml_read(&xml, part->entry, thread);
    if (part->error.status == PHONG_OK && part->unit == 0)
        ph_set_error(&part->error, PHONG_ERROR_FORMAT, "%s: %s holds no model",
                     zip->load->file.name, zip->names.items[part->entry]);
}

void ph_object_free_geometry(object *owner) {
    void *arrays[] = {owner->positions.items, owner->corners.items, owner->properties.items,
                      owner->painted.items, owner->paint.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    owner->positions.items = NULL;
    owner->corners.items = owner->painted.items = NULL;
    owner->properties.items = NULL;
    owner->paint.items = NULL;
}

void ph_part_free(model_part *part) {
    for (size_t i = 0; i < part->objects.count; i++) {
        ph_object_free_geometry(&part->objects.items[i]);
        free(part->objects.items[i].components.items);
    }
    for (size_t i = 0; i < part->groups.count; i++) {
        group *each = &part->groups.items[i];
        free(each->properties.items);
        free(each->values.items);
        free(each->members.items);
        ph_names_free(&each->names);
    }
    ph_names_free(&part->object_names);
    free(part->objects.items);
    free(part->groups.items);
    free(part->items.items);
    free(part->unknown_extension);
    ph_map_free(&part->object_ids);
    ph_map_free(&part->group_ids);
}
