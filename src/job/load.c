#include "job/load.h"

#include "base/vector.h"
#include "formats/extensions.h"
#include "job/text.h"

phong_status ph_warn(const job_options *options, FILE *messages, job_record *record,
                     const char *warning, phong_error *error) {
    if (options->strict)
        return FAIL(error, PHONG_ERROR_FORMAT, "%s (an error under --strict)", warning);
    if (messages)
        ph_write_line(messages, "phong: warning: ", warning);
    return !record || ph_names_add(&record->warnings, warning) ? PHONG_OK : FAIL_MEMORY(error);
}

static bool may_have_plates(const name_list *models) {
    for (size_t i = 0; i < models->count; i++)
        if (may_be_of_format(models->items[i], ".3mf"))
            return true;
    return false;
}

phong_status ph_load_models(const job_options *options, FILE *messages, job_record *record,
                            phong_scene **scene, phong_error *error) {
    *scene = phong_scene_create();
    if (!*scene)
        return FAIL_MEMORY(error);
    if (!dzero(options->up))
        TRY(phong_scene_set_up(*scene, options->up, error));
    for (size_t i = 0; i < options->models.count; i++)
        TRY(phong_scene_load(*scene, options->models.items[i], &options->load, error));

    const phong_scene_info info = phong_scene_describe(*scene);
    for (size_t i = 0; record && i < info.inputs.count; i++)
        if (!ph_names_add(&record->inputs, info.inputs.items[i]))
            return FAIL_MEMORY(error);
    if (record && options->cameras_path && !ph_names_add(&record->inputs, options->cameras_path))
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < info.warnings.count; i++)
        TRY(ph_warn(options, messages, record, info.warnings.items[i], error));
    if (options->command != JOB_BATCH && ph_was_given(options, "plate") &&
        !may_have_plates(&options->models))
        TRY(ph_warn(options, messages, record,
                    "--plate changes nothing: only 3MF files have plates", error));
    if (options->rig == RIG_FILE && info.lights == 0)
        return ph_warn(options, messages, record,
                       "--lights file: the models have no lights, so the studio rig stands in",
                       error);
    return PHONG_OK;
}
