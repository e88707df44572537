/* Reads a part's materials, colours and textures. */
#include "formats/3mf/model.h"

#include "formats/escapes.h"
#include "formats/number.h"

bool ph_parse_hex_color(word written, double rgba[4]) {
    const char *at = written.at, *end = at + written.length;
    while (at < end && strchr(" \"#", *at))
        at++;
    while (at < end && strchr(" \"\r", end[-1]))
        end--;
    if (end - at != 6 && end - at != 8)
        return false;
    rgba[3] = 1;
    for (int channel = 0; at < end; at += 2) {
        if (hex_byte(at) < 0)
            return false;
        rgba[channel++] = hex_byte(at) / 255.0;
    }
    return true;
}

static group *current_group(const xml_reader *xml) {
    return LAST(((model_part *)xml->context)->groups);
}

static phong_status add_group(xml_reader *xml, group_kind kind, size_t width) {
    model_part *part = xml->context;
    uint32_t id;
    TRY(ph_xml_index(xml, "id", &id));
    NEED(ph_map_add(&part->group_ids, KEY_OF(id), part->groups.count));
    NEED(PUSH(part->groups, ((group){.kind = kind, .width = width})));
    return PHONG_OK;
}

phong_status ph_start_base_materials(xml_reader *xml) { return add_group(xml, BASE_MATERIALS, 4); }
phong_status ph_start_color_group(xml_reader *xml) { return add_group(xml, COLOR_GROUP, 4); }

static phong_wrap wrap_of(const xml_reader *xml, const char *attribute) {
    const word style = word_of(ph_xml_text(xml, attribute));
    if (word_among(style, "clamp none"))
        return PHONG_CLAMP;
    return word_is(style, "mirror") ? PHONG_MIRROR : PHONG_REPEAT;
}

phong_status ph_start_texture(xml_reader *xml) {
    TRY(add_group(xml, TEXTURE, 0));
    group *texture = current_group(xml);
    texture->map = (phong_map){.wrap_u = wrap_of(xml, "tilestyleu"),
                               .wrap_v = wrap_of(xml, "tilestylev"),
                               .nearest = word_is(word_of(ph_xml_text(xml, "filter")), "nearest")};
    NEED(ph_names_add(&texture->names, ph_xml_text(xml, "path")));
    return PHONG_OK;
}

phong_status ph_start_texture_group(xml_reader *xml) {
    TRY(add_group(xml, TEXTURE_COORDINATES, 2));
    return ph_xml_index(xml, "texid", &current_group(xml)->source);
}

static phong_status add_group_of_members(xml_reader *xml, group_kind kind, const char *attribute) {
    double members[MAX_LAYERS];
    size_t count = MAX_LAYERS;
    TRY(ph_xml_numbers(xml, attribute, 1, members, &count));
    TRY(add_group(xml, kind, count));
    index_list *list = &current_group(xml)->members;
    for (size_t i = 0; i < count; i++)
        NEED(PUSH(*list, is_whole_below(members[i], NO_INDEX) ? (uint32_t)members[i] : NO_INDEX));
    return PHONG_OK;
}

phong_status ph_start_composites(xml_reader *xml) {
    TRY(add_group_of_members(xml, COMPOSITES, "matindices"));
    return ph_xml_index(xml, "matid", &current_group(xml)->source);
}

phong_status ph_start_multiproperties(xml_reader *xml) {
    TRY(add_group_of_members(xml, MULTIPROPERTIES, "pids"));
    const char *method = ph_xml_text(xml, "blendmethods");
    for (int layer = 1; layer < MAX_LAYERS; layer++) {
        method += strspn(method, " ");
        const word name = {method, strcspn(method, " ")};
        current_group(xml)->multiplying_layers |= (uint32_t)word_is(name, "multiply") << layer;
        method += name.length;
    }
    return PHONG_OK;
}

/* One that cannot be read is NaN, which is a warning only if it is used. */
static void read_color(const xml_reader *xml, const char *attribute, double rgba[4]) {
    if (!ph_parse_hex_color(word_of(ph_xml_text(xml, attribute)), rgba))
        rgba[0] = NAN;
}

static phong_status read_values(xml_reader *xml, group *owner, double values[MAX_LAYERS]) {
    switch (owner->kind) {
    case BASE_MATERIALS:
        read_color(xml, "displaycolor", values);
        NEED(ph_names_add(&owner->names, ph_xml_text(xml, "name")));
        return PHONG_OK;
    case COLOR_GROUP:
        read_color(xml, "color", values);
        return PHONG_OK;
    case TEXTURE_COORDINATES:
        TRY(ph_xml_number(xml, "u", &values[0]));
        return ph_xml_number(xml, "v", &values[1]);
    default: /* values that are left out are 0, and extra ones do not count */
        return ph_xml_numbers(xml, owner->kind == COMPOSITES ? "values" : "pindices", 0, values,
                              &(size_t){MAX_LAYERS});
    }
}

phong_status ph_start_property(xml_reader *xml) {
    group *owner = current_group(xml);
    double values[MAX_LAYERS] = {0};
    TRY(read_values(xml, owner, values));
    NEED(APPEND(owner->values, values, owner->width) && PUSH(owner->properties, (property){0}));
    return PHONG_OK;
}
