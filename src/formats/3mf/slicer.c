/* Reads a slicer's settings for objects, their volumes, and plates. */
#include "formats/3mf/slicer.h"

static phong_status start_object(xml_reader *xml) {
    slicer_project *project = xml->context;
    sliced_object fresh = {0};
    TRY(ph_xml_index(xml, "id", &fresh.id));
    NEED(ph_map_add(&project->object_ids, KEY_OF(fresh.id), project->objects.count));
    NEED(PUSH(project->objects, fresh));
    return PHONG_OK;
}

static sliced_object *current_object(const xml_reader *xml) {
    return LAST(((slicer_project *)xml->context)->objects);
}

static bool has_key(const xml_reader *xml, const char *keys) {
    return word_among(word_of(ph_xml_text(xml, "key")), keys);
}

static phong_status start_object_setting(xml_reader *xml) {
    if (!has_key(xml, "extruder"))
        return PHONG_OK;
    return ph_xml_optional_index(xml, "value", &current_object(xml)->filament);
}

static bool is_hidden_type(const char *type) {
    return word_among(word_of(type), "negative_part modifier_part support_blocker support_enforcer "
                                     "negativevolume parametermodifier supportblocker "
                                     "supportenforcer 1");
}

static phong_status start_volume(xml_reader *xml) {
    slicer_project *project = xml->context;
    sliced_object *owner = current_object(xml);
    volume fresh = {NO_INDEX, NO_INDEX, NO_INDEX,
                    .hidden = is_hidden_type(ph_xml_text(xml, "subtype"))};
    TRY(ph_xml_optional_index(xml, "id", &fresh.id));
    TRY(ph_xml_optional_index(xml, "firstid", &fresh.first));
    TRY(ph_xml_optional_index(xml, "lastid", &fresh.last));
    const uint32_t key[2] = {owner->id, fresh.id};
    NEED(ph_map_add(&project->volume_ids, KEY_OF(key), owner->volumes.count));
    NEED(PUSH(owner->volumes, fresh));
    return PHONG_OK;
}

static phong_status start_volume_setting(xml_reader *xml) {
    const sliced_object *owner = current_object(xml);
    volume *piece = LAST(owner->volumes);
    if (has_key(xml, "volume_type part_type modifier"))
        piece->hidden = is_hidden_type(ph_xml_text(xml, "value"));
    return has_key(xml, "extruder") ? ph_xml_optional_index(xml, "value", &piece->filament)
                                    : PHONG_OK;
}

static phong_status start_plate(xml_reader *xml) {
    ((slicer_project *)xml->context)->plate_count++;
    return PHONG_OK;
}

static phong_status start_instance(xml_reader *xml) {
    slicer_project *project = xml->context;
    project->instance[0] = project->instance[1] = NO_INDEX;
    return PHONG_OK;
}

static phong_status start_instance_setting(xml_reader *xml) {
    slicer_project *project = xml->context;
    if (!has_key(xml, "object_id instance_id"))
        return PHONG_OK;
    TRY(ph_xml_index(xml, "value", &project->instance[has_key(xml, "instance_id")]));
    if (project->instance[0] != NO_INDEX && project->instance[1] != NO_INDEX)
        NEED(ph_map_add(&project->plates, KEY_OF(project->instance), project->plate_count));
    return PHONG_OK;
}

enum { IN_CONFIG = 1, IN_OBJECT, IN_VOLUME, IN_PLATE, IN_INSTANCE };

static const xml_rule RULES[] = {{XML_TOP, IN_CONFIG, "config"},
                                 {IN_CONFIG, IN_OBJECT, "object", start_object},
                                 {IN_OBJECT, XML_LEAF, "metadata", start_object_setting},
                                 {IN_OBJECT, IN_VOLUME, "part", start_volume},
                                 {IN_OBJECT, IN_VOLUME, "volume", start_volume},
                                 {IN_VOLUME, XML_LEAF, "metadata", start_volume_setting},
                                 {IN_CONFIG, IN_PLATE, "plate", start_plate},
                                 {IN_PLATE, IN_INSTANCE, "model_instance", start_instance},
                                 {IN_INSTANCE, XML_LEAF, "metadata", start_instance_setting},
                                 {0}};

static phong_status read_settings(slicer_project *project, package *zip) {
    uint32_t entry = ph_package_find(zip, "Metadata/model_settings.config");
    if (entry == NO_INDEX)
        entry = ph_package_find(zip, "Metadata/Slic3r_PE_model.config");
    xml_reader xml = {zip, RULES, project, zip->load->error};
    return entry == NO_INDEX ? PHONG_OK : ph_xml_read(&xml, entry, 0);
}

static phong_status warn_if_damaged(model_load *load, phong_status status, const char *loss) {
    if (status != PHONG_ERROR_FORMAT)
        return status;
    return ph_scene_warn(load->scene, load->error, "%s; %s are ignored", load->error->message,
                         loss);
}

phong_status ph_slicer_read(slicer_project *project, package *zip) {
    const phong_status status = read_settings(project, zip);
    if (status != PHONG_OK)
        ph_slicer_free(project);
    TRY(warn_if_damaged(zip->load, status, "the slicer's parts and plates"));
    return warn_if_damaged(zip->load, ph_slicer_read_filaments(project, zip), "filament colours");
}

void ph_slicer_free(slicer_project *project) {
    for (size_t i = 0; i < project->objects.count; i++)
        free(project->objects.items[i].volumes.items);
    free(project->objects.items);
    ph_map_free(&project->object_ids);
    ph_map_free(&project->volume_ids);
    ph_map_free(&project->plates);
    *project = (slicer_project){0};
}

const sliced_object *ph_slicer_object(const slicer_project *project, uint32_t id) {
    const size_t *place = ph_map_find(&project->object_ids, KEY_OF(id));
    return place ? &project->objects.items[*place] : NULL;
}

/* Volumes that share a mesh share its id, so their order tells them apart. */
const volume *ph_slicer_volume(const slicer_project *project, const sliced_object *owner,
                               size_t place, uint32_t id) {
    if (place < owner->volumes.count && owner->volumes.items[place].id == id)
        return &owner->volumes.items[place];
    const uint32_t key[2] = {owner->id, id};
    const size_t *found = ph_map_find(&project->volume_ids, KEY_OF(key));
    return found && *found < owner->volumes.count ? &owner->volumes.items[*found] : NULL;
}

/* Gives each item's plate, or 0 if it stands beside them all. seen counts each object's items. */
static void find_plates(const slicer_project *project, const reference_list *items, uint32_t *seen,
                        size_t *plates) {
    for (size_t i = 0; i < items->count; i++) {
        const size_t *place = ph_map_find(&project->object_ids, KEY_OF(items->items[i].id));
        const uint32_t key[2] = {items->items[i].id, place ? seen[*place]++ : 0};
        const size_t *plate = ph_map_find(&project->plates, KEY_OF(key));
        plates[i] = plate ? *plate : 0;
    }
}

/* The first plate that holds anything, or 0. */
static size_t first_used_plate(const size_t *plates, size_t count) {
    size_t first = 0;
    for (size_t i = 0; i < count; i++)
        if (plates[i] && (!first || plates[i] < first))
            first = plates[i];
    return first;
}

static phong_status keep_items(model_load *load, const size_t *plates, reference_list *items) {
    const size_t first = first_used_plate(plates, items->count);
    const size_t wanted = load->options.plate ? (size_t)load->options.plate : first;
    if (first == 0 && wanted <= 1) /* nothing is on a plate, so all of it counts as the first */
        return PHONG_OK;
    size_t kept = 0;
    for (size_t i = 0; i < items->count; i++)
        if (plates[i] == wanted)
            items->items[kept++] = items->items[i];
    items->count = kept;
    return kept ? PHONG_OK : FAIL_AT(load, 0, "nothing to draw: plate %zu is empty", wanted);
}

phong_status ph_slicer_keep_plate(const slicer_project *project, model_load *load,
                                  reference_list *items) {
    const int wanted = load->options.plate;
    const size_t count = MAX(project->plate_count, 1);
    if (wanted == PHONG_ALL_PLATES)
        return PHONG_OK;
    if (wanted < 0 || (size_t)wanted > count)
        return FAIL_AT(load, 0, "there is no plate %d; the file has %zu %s", wanted, count,
                       count == 1 ? "plate" : "plates");
    uint32_t *seen = ph_alloc_zeroed(project->objects.count, sizeof *seen);
    size_t *plates = ph_alloc(items->count, sizeof *plates);
    phong_status status = PHONG_ERROR_MEMORY;
    if (seen && plates) {
        find_plates(project, items, seen, plates);
        status = keep_items(load, plates, items);
    }
    free(seen);
    free(plates);
    return status;
}
