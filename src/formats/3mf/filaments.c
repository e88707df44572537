/* Reads the colours of a slicer's filaments. */
#include "formats/3mf/slicer.h"

#include <cjson/cJSON.h>
#include <errno.h>

#define JSON_SETTINGS "Metadata/project_settings.config"

enum { MAX_SETTINGS_MIB = 8 }; /* JSON takes many times its size in memory */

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
static phong_status read_json(slicer_project *project, model_load *load, const byte_list *bytes) {
    if (bytes->count > (size_t)MAX_SETTINGS_MIB << 20)
        return FAIL(load->error, PHONG_ERROR_LIMIT,
                    "%s: past the limit of %d MiB of slicer settings", load->file.name,
                    MAX_SETTINGS_MIB);
    errno = 0;
    cJSON *settings = cJSON_ParseWithLength(bytes->items, bytes->count);
    NEED(settings || errno != ENOMEM);
    if (!settings)
        return FAIL_AT(load, 0, JSON_SETTINGS " is not JSON");
    const cJSON *colors = cJSON_GetObjectItemCaseSensitive(settings, "filament_colour");
    size_t place = 0;
    for (const cJSON *color = colors ? colors->child : NULL; color; color = color->next)
        set_color(project, place++, word_of(cJSON_IsString(color) ? color->valuestring : ""));
    cJSON_Delete(settings);
    return PHONG_OK;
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
static void read_lines(slicer_project *project, const byte_list *bytes) {
    read_line(project, bytes->items, "\n; filament_colour = ");
    read_line(project, bytes->items, "\n; extruder_colour = ");
}

phong_status ph_slicer_read_filaments(slicer_project *project, package *zip) {
    const uint32_t json = ph_package_find(zip, JSON_SETTINGS);
    const uint32_t entry =
        json != NO_INDEX ? json : ph_package_find(zip, "Metadata/Slic3r_PE.config");
    if (entry == NO_INDEX)
        return PHONG_OK;
    byte_list bytes = {0};
    phong_status status = ph_entry_read_all(zip, entry, &bytes);
    if (status == PHONG_OK && entry == json)
        status = read_json(project, zip->load, &bytes);
    else if (status == PHONG_OK)
        read_lines(project, &bytes);
    free(bytes.items);
    return status;
}
