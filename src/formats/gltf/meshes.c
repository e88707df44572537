/* What the JSON says of a mesh. */
#include "formats/gltf/meshes.h"

#include <stdio.h>

slot_name ph_slot_name(const primitive *shape, slot which) {
    static const slot_name FIXED[UV] = {{"POSITION"}, {"NORMAL"}, {"COLOR_0"}};
    if (which < UV)
        return FIXED[which];
    slot_name name;
    if (which < JOINTS)
        (void)snprintf(name.text, sizeof name.text, "TEXCOORD_%u",
                       shape->material.uv_sets[which - UV]);
    else
        (void)snprintf(name.text, sizeof name.text, "%s_%u", which < WEIGHTS ? "JOINTS" : "WEIGHTS",
                       (unsigned)(which - JOINTS) % JOINT_SETS);
    return name;
}

static bool is_wanted(const document *doc, const primitive *shape, slot which) {
    if (which >= JOINTS)
        return doc->lists[SKINS].count > 0;
    return which < UV + shape->material.uv_set_count;
}

static phong_status read_primitive(document *doc, item place, primitive *into) {
    uint64_t mode;
    TRY(ph_json_size(doc, place, "mode", MODE_TRIANGLES, &mode));
    if (mode > MODE_TRIANGLE_FAN)
        return FAIL_ITEM(doc, place, "unknown mode %" PRIu64, mode);
    *into = (primitive){place, (primitive_mode)mode};
    TRY(ph_material_of(doc, place, &into->material));
    if (!is_none(place, "indices"))
        TRY(ph_accessor_find(doc, place, "indices", &into->indices));
    const item attributes = ph_json_member(place, "attributes");
    for (slot which = 0; which < SLOTS; which++)
        if (is_wanted(doc, into, which))
            TRY(ph_accessor_find(doc, attributes, ph_slot_name(into, which).text,
                                 &into->attributes[which]));
    return PHONG_OK;
}

phong_status ph_mesh_read(document *doc, item place) {
    gltf_mesh *into = &doc->meshes[place.index];
    if (into->primitives)
        return PHONG_OK;
    const item all = ph_json_typed(doc, place, "primitives", cJSON_Array);
    NEED(into->primitives =
             ph_document_alloc(doc, (size_t)cJSON_GetArraySize(all.json), sizeof(primitive)));
    for (item each = first_in(all); each.json; each = next_after(each))
        if (ph_json_member(ph_json_member(each, "attributes"), "POSITION").json)
            TRY(read_primitive(doc, each, &into->primitives[into->count++]));
    return PHONG_OK;
}

phong_status ph_primitive_check(document *doc, const primitive *shape) {
    static const size_t WIDTHS[JOINTS] = {3, 3, 3, 2, 2};
    const size_t vertices = shape->attributes[POSITION]->count;
    if (MAX(vertices, ph_primitive_faces(shape) * corners_of_face(shape->mode)) > MAX_CORNERS)
        return PHONG_ERROR_LIMIT;
    if (shape->indices)
        TRY(ph_accessor_require(doc, shape->indices, "indices", 0, 1, 1));
    for (slot which = 0; which < SLOTS; which++) {
        const size_t width = which < JOINTS ? WIDTHS[which] : 4;
        if (shape->attributes[which])
            TRY(ph_accessor_require(doc, shape->attributes[which], ph_slot_name(shape, which).text,
                                    vertices, width, which == COLOR ? 4 : width));
    }
    return PHONG_OK;
}
