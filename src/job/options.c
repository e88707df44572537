#include "job/options.h"

#include "job/views.h"

job_options ph_default_options(void) {
    return (job_options){.batch.timeout = 600,
                         .view = {.width = 1024, .height = 1024, .samples = 4},
                         .framing = phong_default_framing(),
                         .turns = 1,
                         .passes = 1 << PASS_COLOR};
}

void ph_options_free(job_options *options) {
    ph_names_free(&options->models);
    free(options->lights.items);
    free(options->azimuths.items);
    free(options->elevations.items);
    free(options->distances.items);
    ph_cameras_free(&options->cameras);
}

const job_option *ph_find_option(const char *name) {
    for (const job_option *option = PH_OPTIONS; option->setting.name; option++)
        if (*option->setting.name == *name && strcmp(option->setting.name, name) == 0)
            return option;
    return NULL;
}

phong_status ph_set_option(job_options *options, const job_option *option, const char *text,
                           phong_error *error) {
    options->given[option - PH_OPTIONS] = true;
    return ph_apply_setting(&option->setting, "--", text, options, error);
}

bool ph_was_given(const job_options *options, const char *name) {
    return options->given[ph_find_option(name) - PH_OPTIONS];
}

size_t ph_count_cameras(const job_options *options) {
    if (options->cameras.count > 0 || options->layout != LAYOUT_ORBIT)
        return MAX(options->cameras.count, 1);
    const size_t angles = MAX(options->azimuths.count, options->elevations.count);
    return MAX(MAX(angles, options->distances.count), 1);
}

bool ph_writes_folder(const job_options *options) {
    if (options->command == JOB_EXPLAIN)
        return options->output && !*basename(options->output);
    return !is_one_file(options) && (count_views(options) > 1 || has_camera_files(options));
}
