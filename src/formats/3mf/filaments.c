/* Reads the colours of a slicer's filaments. */
#include "formats/3mf/slicer.h"

#include <jansson.h>

/* What is no colour leaves the filament as it was. */
static void set_color(slicer_project *project, size_t place, word written) {
    spool fresh = {.has_color = true};
    if (place >= MAX_FILAMENTS)
        return;
    project->filament_count = MAX(project->filament_count, place + 1);
    if (ph_parse_hex_color(written, fresh.rgba))
        project->filaments[place] = fresh;
}

/* Bambu Studio and OrcaSlicer: "filament_colour": ["#FF0000", "#00FF00"] */
static bool read_json(slicer_project *project, const byte_list *bytes) {
    json_t *settings = json_loadb(bytes->items, bytes->count, 0, NULL);
    const json_t *colors = json_object_get(settings, "filament_colour");
    for (size_t i = 0; i < json_array_size(colors); i++) {
        const char *color = json_string_value(json_array_get(colors, i));
        set_color(project, i, word_of(color ? color : ""));
    }
    const bool is_json = settings != NULL;
    json_decref(settings);
    return is_json;
}

static void read_line(slicer_project *project, const char *settings, const char *start) {
    const char *at = strstr(settings, start);
    if (!at)
        return;
    at += strlen(start);
    for (size_t place = 0;; place++) {
        const word color = {at, strcspn(at, ";\n")};
        set_color(project, place, color);
        at += color.length;
        if (*at++ != ';')
            return;
    }
}

/* PrusaSlicer shows an extruder's own colour if it has one. */
static bool read_lines(slicer_project *project, const byte_list *bytes) {
    read_line(project, bytes->items, "\n; filament_colour = ");
    read_line(project, bytes->items, "\n; extruder_colour = ");
    return true;
}

phong_status ph_slicer_read_filaments(slicer_project *project, package *zip) {
    const uint32_t json = ph_package_find(zip, "Metadata/project_settings.config");
    const uint32_t entry =
        json != NO_INDEX ? json : ph_package_find(zip, "Metadata/Slic3r_PE.config");
    if (entry == NO_INDEX)
        return PHONG_OK;
    byte_list bytes = {0};
    phong_status status = ph_entry_read_all(zip, entry, &bytes);
    if (status == PHONG_OK && !(entry == json ? read_json : read_lines)(project, &bytes))
        status = FAIL_AT(zip->load, 0, "%s is not JSON", zip->names.items[entry]);
    free(bytes.items);
    return status;
}
