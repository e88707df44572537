#include "job/destination.h"

#include "job/inputs.h"

#include <stdio.h>
#include <sys/stat.h>

enum { FEWEST_DIGITS = 3 };

static phong_status check_length(int length, const char *path, phong_error *error) {
    if (length < 0 || length >= PATH_MAX)
        return FAIL(error, PHONG_ERROR_FILE, "%.80s...: cannot write: the name is too long", path);
    return PHONG_OK;
}

/* Numbers are all as wide as the last, so that the names sort in order. */
static phong_status name_file(const destination *self, size_t index, char path[PATH_MAX],
                              phong_error *error) {
    const char *pattern = self->pattern, *extension = ph_path_extension(pattern);
    const bool is_folder = !*basename(pattern);
    if (self->files == 1 && !is_folder)
        return check_length(snprintf(path, PATH_MAX, "%s", pattern), pattern, error);
    const int digits = snprintf(NULL, 0, "%zu", self->files - 1);
    return check_length(snprintf(path, PATH_MAX, "%.*s%s%0*zu%s", (int)(extension - pattern),
                                 pattern, is_folder ? "" : "_", MAX(digits, FEWEST_DIGITS), index,
                                 is_folder ? self->extension : extension),
                        pattern, error);
}

static phong_status open_next(destination *self, phong_error *error) {
    TRY(name_file(self, self->finished, self->path, error));
    return ph_output_open(&self->output, self->path, error);
}

phong_status ph_destination_open(destination *self, const job_options *options, size_t pictures,
                                 phong_error *error) {
    const char *output = options->output;
    const bool shared = options->encoding.format == IMAGE_RAW || (output && ph_is_stream(output));
    self->files = shared ? 1 : pictures;
    if (!output)
        return PHONG_OK;
    self->extension = ph_format_extension(options->encoding.format);
    if (!*basename(output) && pictures > 1)
        (void)mkdir(output, ACCESSPERMS); /* opening the first file tells of a failure */
    else if (!*basename(output))
        return FAIL(error, PHONG_ERROR_FILE, "%s: cannot write: add a file's name to the folder",
                    output);
    TRY(check_length(snprintf(self->pattern, PATH_MAX, "%s", output), output, error));
    return open_next(self, error);
}

/* "parts/gear.stl" gives "gear.png", and "@sphere:8" gives "sphere.png". */
static phong_status name_after_model(destination *self, const job_options *options,
                                     const char *suffix, phong_error *error) {
    const char *model = options->models.items[0];
    const char *stem = strcmp(model, "-") == 0 ? "stdin" : basename(model);
    const char *end = ph_path_extension(stem);
    if (model[0] == '@' && stem == model && !*end)
        end = strchrnul(++stem, ':');
    return check_length(snprintf(self->pattern, PATH_MAX, "%.*s%s%s", (int)(end - stem), stem,
                                 suffix, ph_format_extension(options->encoding.format)),
                        stem, error);
}

static phong_status spare_inputs(const destination *self, const input_set *inputs,
                                 phong_error *error) {
    for (size_t index = 0; inputs->keys.count > 0 && index < self->files; index++) {
        char path[PATH_MAX];
        TRY(name_file(self, index, path, error));
        if (ph_inputs_include(inputs, path))
            return FAIL(error, PHONG_ERROR_FILE,
                        "%s: will not write over an input; choose another name with -o",
                        strcmp(path, "-") == 0 ? "standard output" : path);
    }
    return PHONG_OK;
}

static phong_status open_default(destination *self, const job_options *options,
                                 const input_set *inputs, phong_error *error) {
    TRY(name_after_model(self, options, "", error));
    if (spare_inputs(self, inputs, NULL) != PHONG_OK) {
        TRY(name_after_model(self, options, "_render", error));
        TRY(spare_inputs(self, inputs, error));
    }
    return open_next(self, error);
}

phong_status ph_destination_settle(destination *self, const job_options *options,
                                   const phong_scene *scene, phong_error *error) {
    input_set inputs = {0};
    phong_status status;
    if (!ph_inputs_add(&inputs, phong_scene_describe(scene).inputs) ||
        !ph_inputs_add(&inputs, names_of(&options->models)))
        status = FAIL_MEMORY(error);
    else if (options->output)
        status = spare_inputs(self, &inputs, error);
    else
        status = open_default(self, options, &inputs, error);
    ph_names_free(&inputs.keys);
    return status;
}

phong_status ph_destination_write(destination *self, const void *bytes, size_t count,
                                  phong_error *error) {
    TRY(ph_output_write(&self->output, bytes, count, error));
    if (self->finished + 1 == self->files)
        return PHONG_OK;
    TRY(ph_destination_finish(self, error));
    return open_next(self, error);
}

phong_status ph_destination_finish(destination *self, phong_error *error) {
    self->finished++;
    TRY(ph_output_commit(&self->output, error));
    return !self->written || ph_names_add(self->written, self->path) ? PHONG_OK
                                                                     : FAIL_MEMORY(error);
}
