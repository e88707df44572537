#include "job/options.h"

static const struct {
    const char *name, *value;
} TEXTBOOK[] = {{"gamma", "none"}, {"samples", "1"},   {"background", "0"}, {"normals", "uniform"},
                {"crease", "180"}, {"quads", "split"}, {"mtl", "literal"},  {"ambient", "0"}};

job_options ph_default_options(void) {
    return (job_options){.batch.timeout = 600,
                         .view = {.width = 1024, .height = 1024, .samples = 4},
                         .framing = phong_default_framing(),
                         .turns = 1};
}

void ph_options_free(job_options *options) {
    ph_names_free(&options->models);
    free(options->lights.items);
    free(options->azimuths.items);
    free(options->elevations.items);
    free(options->distances.items);
}

const job_option *ph_find_option(const char *name) {
    for (const job_option *option = PH_OPTIONS; option->setting.name; option++)
        if (strcmp(option->setting.name, name) == 0)
            return option;
    return NULL;
}

phong_status ph_set_option(job_options *options, const job_option *option, const char *text,
                           phong_error *error) {
    options->given[option - PH_OPTIONS] = true;
    return ph_apply_setting(&option->setting, "--", text, options, error);
}

static bool was_given(const job_options *options, const char *name) {
    return options->given[ph_find_option(name) - PH_OPTIONS];
}

static phong_status apply_preset(job_options *options, phong_error *error) {
    const bool textbook = options->preset == PRESET_TEXTBOOK;
    for (size_t i = 0; textbook && i < COUNT_OF(TEXTBOOK); i++)
        if (!was_given(options, TEXTBOOK[i].name))
            TRY(ph_set_option(options, ph_find_option(TEXTBOOK[i].name), TEXTBOOK[i].value, error));
    ph_complete_lights(&options->lights, textbook);
    return PHONG_OK;
}

static phong_status finish_framing(job_options *options, phong_error *error) {
    phong_framing *framing = &options->framing;
    framing->has_eye = was_given(options, "eye");
    framing->has_target = was_given(options, "target");
    framing->turntable = options->turns > 1;

    const size_t counts[] = {options->azimuths.count, options->elevations.count,
                             options->distances.count};
    const size_t longest = ph_count_cameras(options);
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        if (counts[i] > 0 && framing->has_eye)
            return FAIL(error, PHONG_ERROR_ARGUMENT,
                        "--eye cannot go with --azimuth, --elevation or --distance");
        if (counts[i] > 1 && counts[i] != longest)
            return FAIL(error, PHONG_ERROR_ARGUMENT,
                        "lists for --azimuth, --elevation and --distance pair up, but one has %zu "
                        "values and another %zu",
                        longest, counts[i]);
    }
    if (framing->camera.far > 0 && framing->camera.far <= framing->camera.near)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "--far must be beyond --near");
    return PHONG_OK;
}

static phong_status finish_output(job_options *options, phong_error *error) {
    image_encoding *encoding = &options->encoding;
    if (options->command != JOB_BATCH && options->output && !was_given(options, "format"))
        TRY(ph_format_of_path(options->output, &encoding->format, error));
    encoding->gamma = options->view.gamma;
    if (encoding->quality && encoding->format != IMAGE_JPEG && encoding->format != IMAGE_WEBP)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "--quality is only for JPEG and WebP");
    if (!options->background.is_set && !ph_format_has_alpha(encoding->format))
        options->background = (optional_color){{1, 1, 1}, true};
    return ph_format_check_size(encoding->format, options->view.width, options->view.height, error);
}

phong_status ph_finish_options(job_options *options, phong_error *error) {
    static const phong_rig RIGS[] = {[RIG_STUDIO] = PHONG_RIG_STUDIO,
                                     [RIG_FIXED] = PHONG_RIG_FIXED,
                                     [RIG_HEAD] = PHONG_RIG_HEAD,
                                     [RIG_FILE] = PHONG_RIG_FILE,
                                     [RIG_NONE] = PHONG_RIG_NONE};
    if (options->models.count == 0 && options->command != JOB_BATCH)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "name a model: a file, or a shape like @sphere");
    TRY(apply_preset(options, error));
    options->view.rig = was_given(options, "lights") ? RIGS[options->rig] : PHONG_RIG_AUTO;
    options->load.smoothing.has_crease = was_given(options, "crease");
    TRY(finish_framing(options, error));
    return finish_output(options, error);
}

size_t ph_count_cameras(const job_options *options) {
    const size_t angles = MAX(options->azimuths.count, options->elevations.count);
    return MAX(MAX(angles, options->distances.count), 1);
}
