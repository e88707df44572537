#include "job/destination.h"

#include "job/dialects.h"
#include "job/inputs.h"
#include "job/views.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

enum { FEWEST_DIGITS = 3 };

/* ---- Names ---- */

static bool is_folder(const char *path) { return !*basename(path); }

/* A single picture in a folder has the model's name, and views have numbers. */
static bool is_named_after_model(const job_options *options) {
    if (!options->output || !is_folder(options->output))
        return !options->output;
    const bool lone_view = ph_was_given(options, "views") && count_views(options) == 1;
    return !ph_writes_folder(options) && !(lone_view && !is_one_file(options));
}

static phong_status check_length(int length, const char *path, phong_error *error) {
    if (length < 0 || length >= PATH_MAX)
        return FAIL(error, PHONG_ERROR_FILE, "%.80s...: cannot write: the name is too long", path);
    return PHONG_OK;
}

/* Numbers are all as wide as the last, so that the names sort in order. Zero123 asks for 1000.png
 * after 999.png. */
static int count_digits(const job_options *options) {
    const int digits = snprintf(NULL, 0, "%zu", count_views(options) - 1);
    return options->dialect == DIALECT_ZERO123 ? FEWEST_DIGITS : MAX(digits, FEWEST_DIGITS);
}

phong_status ph_name_view_file(const destination *self, size_t view, const char *ending,
                               char path[PATH_MAX], phong_error *error) {
    const job_options *options = self->options;
    const char *pattern = self->pattern, *extension = ph_path_extension(pattern);
    char number[32] = "";
    if (is_folder(pattern) || count_views(options) > 1)
        (void)snprintf(number, sizeof number, "%s%0*zu", is_folder(pattern) ? "" : "_",
                       MIN(count_digits(options), 20), view);
    if (!ending)
        ending = is_folder(pattern) ? ph_format_extension(options->encoding.format) : extension;
    return check_length(
        snprintf(path, PATH_MAX, "%.*s%s%s", (int)(extension - pattern), pattern, number, ending),
        pattern, error);
}

phong_status ph_name_other_file(const destination *self, const char *name, char path[PATH_MAX],
                                phong_error *error) {
    return check_length(ph_path_beside(self->pattern, name, path) ? 0 : -1, self->pattern, error);
}

/* "parts/gear.stl" gives "gear.png", and "@sphere:8" gives "sphere.png". */
static phong_status name_after_model(destination *self, const char *suffix, phong_error *error) {
    const job_options *options = self->options;
    const char *model = options->models.items[0], *folder = options->output ? options->output : "";
    const char *stem = strcmp(model, "-") == 0 ? "stdin" : basename(model);
    const char *end = ph_path_extension(stem);
    if (model[0] == '@' && stem == model && !*end)
        end = strchrnul(++stem, ':');
    return check_length(snprintf(self->pattern, PATH_MAX, "%s%.*s%s%s", folder, (int)(end - stem),
                                 stem, suffix, ph_format_extension(options->encoding.format)),
                        stem, error);
}

/* ---- Before loading ---- */

static phong_status try_first_file(const destination *self, phong_error *error) {
    const job_pass first = (job_pass)__builtin_ctz(self->options->passes);
    char path[PATH_MAX];
    output_file trial;
    TRY(ph_name_view_file(self, 0, ph_pass_ending(self->options, first), path, error));
    if (ph_is_stream(path)) /* closing a pipe would send its reader away */
        return PHONG_OK;
    TRY(ph_output_open(&trial, path, error));
    ph_output_discard(&trial);
    return PHONG_OK;
}

phong_status ph_destination_open(destination *self, phong_error *error) {
    const job_options *options = self->options;
    const char *output = options->output;
    self->is_shared =
        (is_one_file(options) && !ph_writes_folder(options)) || (output && ph_is_stream(output));
    if (!output || is_named_after_model(options))
        return PHONG_OK;
    if (self->is_shared && (count_passes(options) > 1 || options->dialect != DIALECT_NONE))
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "-o %s: a stream takes one pass, and no camera files", output);
    TRY(check_length(snprintf(self->pattern, PATH_MAX, "%s", output), output, error));
    if (self->is_shared)
        return ph_output_open(&self->output, self->pattern, error);
    return is_folder(output) ? PHONG_OK : try_first_file(self, error);
}

/* ---- After loading ---- */

static phong_status spare_path(const char *path, const input_set *inputs, phong_error *error) {
    if (ph_inputs_include(inputs, path))
        return FAIL(error, PHONG_ERROR_FILE,
                    "%s: will not write over an input; choose another name with -o",
                    strcmp(path, "-") == 0 ? "standard output" : path);
    return PHONG_OK;
}

static phong_status spare_view_file(const destination *self, size_t view, const char *ending,
                                    const input_set *inputs, phong_error *error) {
    char path[PATH_MAX];
    TRY(ph_name_view_file(self, view, ending, path, error));
    return spare_path(path, inputs, error);
}

static phong_status spare_view(const destination *self, size_t view, const input_set *inputs,
                               phong_error *error) {
    const job_options *options = self->options;
    for (job_pass pass = 0; pass < PASS_COUNT; pass++)
        if (has_pass(options, pass))
            TRY(spare_view_file(self, view, ph_pass_ending(options, pass), inputs, error));
    return options->dialect == DIALECT_ZERO123
               ? spare_view_file(self, view, POSE_ENDING, inputs, error)
               : PHONG_OK;
}

static phong_status spare_inputs(const destination *self, const input_set *inputs,
                                 phong_error *error) {
    if (self->is_shared)
        return spare_path(self->pattern, inputs, error);
    for (const camera_file *file = ph_camera_files(self->options->dialect); file->name; file++) {
        char path[PATH_MAX];
        TRY(ph_name_other_file(self, file->name, path, error));
        if (ph_inputs_include(inputs, path))
            return FAIL(error, PHONG_ERROR_FILE,
                        "%s: will not write over an input; choose another folder with -o", path);
    }
    for (size_t view = 0; inputs->keys.count > 0 && view < count_views(self->options); view++)
        TRY(spare_view(self, view, inputs, error));
    return PHONG_OK;
}

static phong_status choose_default(destination *self, const input_set *inputs, phong_error *error) {
    TRY(name_after_model(self, self->options->command == JOB_EXPLAIN ? "_explain" : "", error));
    if (spare_inputs(self, inputs, NULL) != PHONG_OK) {
        TRY(name_after_model(self, "_render", error));
        TRY(spare_inputs(self, inputs, error));
    }
    return self->is_shared ? ph_output_open(&self->output, self->pattern, error) : PHONG_OK;
}

static bool list_inputs(const job_options *options, const phong_scene *scene, input_set *inputs) {
    return ph_inputs_add(inputs, phong_scene_describe(scene).inputs) &&
           ph_inputs_add(inputs, names_of(&options->models)) &&
           ph_inputs_add(inputs, names_of(&options->cameras.inputs));
}

phong_status ph_destination_spare(const destination *self, const phong_scene *scene,
                                  const char *path, phong_error *error) {
    input_set inputs = {0};
    phong_status status;
    if (list_inputs(self->options, scene, &inputs))
        status = spare_path(path, &inputs, error);
    else
        status = FAIL_MEMORY(error);
    ph_names_free(&inputs.keys);
    return status;
}

phong_status ph_destination_settle(destination *self, const phong_scene *scene,
                                   phong_error *error) {
    const job_options *options = self->options;
    if (options->output && is_folder(options->output) && mkdir(options->output, ACCESSPERMS) != 0 &&
        errno != EEXIST)
        return FAIL(error, PHONG_ERROR_FILE, "%s: cannot write: %s", options->output,
                    strerror(errno));
    input_set inputs = {0};
    phong_status status;
    if (!list_inputs(options, scene, &inputs))
        status = FAIL_MEMORY(error);
    else if (is_named_after_model(options))
        status = choose_default(self, &inputs, error);
    else
        status = spare_inputs(self, &inputs, error);
    ph_names_free(&inputs.keys);
    return status;
}

/* ---- Writing ---- */

static phong_status write_parts(output_file *output, const file_parts *file, phong_error *error) {
    TRY(ph_output_write(output, file->head.data, file->head.size, error));
    return ph_output_write(output, file->body, file->body_size, error);
}

phong_status ph_write_file(const char *path, const file_parts *file, phong_error *error) {
    output_file output;
    TRY(ph_output_open(&output, path, error));
    const phong_status status = write_parts(&output, file, error);
    if (status == PHONG_OK)
        return ph_output_commit(&output, error);
    ph_output_discard(&output);
    return status;
}

phong_status ph_destination_note(destination *self, const char *path, phong_error *error) {
    return !self->written || ph_names_add(self->written, path) ? PHONG_OK : FAIL_MEMORY(error);
}

phong_status ph_destination_append(destination *self, const file_parts *file, phong_error *error) {
    return write_parts(&self->output, file, error);
}

phong_status ph_destination_finish(destination *self, phong_error *error) {
    if (!self->is_shared)
        return PHONG_OK;
    TRY(ph_output_commit(&self->output, error));
    return ph_destination_note(self, self->pattern, error);
}
