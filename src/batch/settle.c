/* From a finished task to the output folder. The order is: remove the old files, add the record,
 * move the new files in. Wherever a kill falls, the model's last record lists every file that it
 * has, and is believed only if they are all there. */
#include "batch/plan.h"
#include "batch/stamps.h"
#include "formats/name_map.h"
#include "job/inputs.h"

#include <sys/stat.h>
#include <unistd.h>

typedef struct settlement {
    const batch_plan *plan;
    const char *scratch;
    model_record *record;
    model_record previous;
    char stem[PATH_MAX];
    input_set inputs;
    name_map earlier; /* the previous record's outputs */
    name_map kept;    /* outputs that are in place with the right bytes already */
} settlement;

typedef struct output_paths {
    char drawn[PATH_MAX], final[PATH_MAX];
} output_paths;

/* False for a path that cannot be this model's, whatever a manifest says. */
static bool locate(const settlement *self, const char *output, output_paths *paths) {
    const size_t folder = (size_t)(basename(self->stem) - self->stem);
    errno = EINVAL;
    return starts_with(output, self->stem) && !strstr(output + folder, "/../") &&
           ph_concatenate(self->scratch, output + folder, paths->drawn) &&
           ph_concatenate(self->plan->output, output, paths->final);
}

/* Whether a link among the path's folders could lead out of the output folder. */
static bool passes_a_link(const settlement *self, char *path) {
    bool is_link = false;
    char *slash = path + strlen(self->plan->output);
    for (; !is_link && (slash = strchr(slash, '/')); *slash++ = '/') {
        struct stat status;
        *slash = '\0';
        is_link = lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
    }
    return is_link;
}

static bool have_same_bytes(const output_paths *paths) {
    FILE *files[] = {fopen(paths->drawn, "re"), fopen(paths->final, "re")};
    bool same = files[0] && files[1];
    while (same && !feof(files[0])) {
        char blocks[2][1 << 15];
        const size_t size = fread(blocks[0], 1, sizeof blocks[0], files[0]);
        same = fread(blocks[1], 1, sizeof blocks[1], files[1]) == size && !ferror(files[0]) &&
               memcmp(blocks[0], blocks[1], size) == 0;
    }
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (files[i])
            (void)fclose(files[i]);
    return same;
}

static phong_status check_output(settlement *self, const file_stamp *output, phong_error *error) {
    output_paths paths;
    struct stat old;
    if (!locate(self, output->path, &paths))
        return FAIL_PATH(error, output->path, "write");
    const char *path = paths.final;
    if (passes_a_link(self, paths.final))
        return FAIL(error, PHONG_ERROR_FILE, "%s: will not write through a link to a folder", path);
    if (ph_inputs_include(&self->inputs, path))
        return FAIL(error, PHONG_ERROR_FILE, "%s: will not write over an input", path);
    if (lstat(path, &old) != 0)
        return errno == ENOENT ? PHONG_OK : FAIL_PATH(error, path, "write");
    if (S_ISDIR(old.st_mode))
        return FAIL(error, PHONG_ERROR_FILE, "%s: cannot write: a folder has that name", path);
    if (S_ISREG(old.st_mode) && old.st_size == output->bytes && have_same_bytes(&paths))
        return ph_map_add(&self->kept, word_of(output->path), 0) ? PHONG_OK : FAIL_MEMORY(error);
    if (self->plan->output_among_inputs && !ph_map_find(&self->earlier, word_of(output->path)))
        return FAIL(error, PHONG_ERROR_FILE,
                    "%s: will not write over a file among the inputs that no manifest lists", path);
    return PHONG_OK;
}

static phong_status make_folders(settlement *self, const file_stamp *output, phong_error *error) {
    output_paths paths;
    if (!locate(self, output->path, &paths) ||
        !ph_make_folders(paths.final, strlen(self->plan->output)))
        return FAIL_PATH(error, output->path, "write");
    return PHONG_OK;
}

typedef phong_status output_step(settlement *self, const file_stamp *output, phong_error *error);

/* If the step fails for any output, the model fails, and has none. */
static void try_on_outputs(settlement *self, output_step *step) {
    model_record *record = self->record;
    for (size_t i = 0; i < record->outputs.count; i++) {
        if (step(self, &record->outputs.items[i], &record->error) == PHONG_OK)
            continue;
        record->outcome = OUTCOME_FAILED;
        ph_stamps_free(&record->outputs);
        ph_map_free(&self->kept);
    }
}

/* The model's own folders go too, once they are empty. Others may be in use by another shard. */
static void remove_outputs(const settlement *self, const stamp_list *outputs) {
    const size_t shared = strlen(self->plan->output) + strlen(self->stem);
    for (size_t i = 0; i < outputs->count; i++) {
        output_paths paths;
        const char *output = outputs->items[i].path;
        if (ph_map_find(&self->kept, word_of(output)) || !locate(self, output, &paths) ||
            passes_a_link(self, paths.final) || ph_inputs_include(&self->inputs, paths.final))
            continue;
        (void)unlink(paths.final);
        for (char *slash; (slash = strrchr(paths.final + shared, '/'));) {
            *slash = '\0';
            (void)rmdir(paths.final);
        }
    }
}

static phong_status move_outputs(const settlement *self, phong_error *error) {
    for (size_t i = 0; i < self->record->outputs.count; i++) {
        output_paths paths;
        const char *output = self->record->outputs.items[i].path;
        if (!ph_map_find(&self->kept, word_of(output)) && locate(self, output, &paths) &&
            rename(paths.drawn, paths.final) != 0)
            return FAIL_PATH(error, paths.final, "write");
    }
    return PHONG_OK;
}

/* False when memory runs out. */
static bool list_known_files(settlement *self) {
    const stamp_list *inputs = &self->record->inputs, *earlier = &self->previous.outputs;
    name_list paths = {0};
    bool has_memory = true;
    for (size_t i = 0; has_memory && i < inputs->count; i++) {
        char path[PATH_MAX];
        if (ph_path_from_record(self->plan->models.root, inputs->items[i].path, path))
            has_memory = ph_names_add(&paths, path);
    }
    for (size_t i = 0; has_memory && i < earlier->count; i++)
        has_memory = ph_map_add(&self->earlier, word_of(earlier->items[i].path), 0);
    has_memory = has_memory && ph_inputs_add(&self->inputs, names_of(&paths));
    ph_names_free(&paths);
    return has_memory;
}

static phong_status settle(settlement *self, const batch_task *task, manifest_set *manifests,
                           phong_error *error) {
    if (self->record->outcome == OUTCOME_UNCHANGED)
        return PHONG_OK;
    if (self->record->outcome == OUTCOME_NO_SPACE)
        return FAIL(error, PHONG_ERROR_FILE, "%s", self->record->error.message);
    (void)ph_output_stem(task->name, self->stem);
    TRY(ph_manifests_read(manifests, task->previous, &self->previous, error));
    if (!list_known_files(self))
        return FAIL_MEMORY(error);
    try_on_outputs(self, check_output);
    remove_outputs(self, &self->previous.outputs);
    remove_outputs(self, &self->record->outputs);
    try_on_outputs(self, make_folders);
    TRY(ph_manifests_append(manifests, self->record, error));
    return move_outputs(self, error);
}

static phong_status settle_from(batch_plan *plan, const batch_task *task, const char *scratch,
                                model_record *record, phong_error *error) {
    settlement self = {plan, scratch, record};
    const phong_status status = settle(&self, task, &plan->manifests, error);
    ph_model_record_free(&self.previous);
    ph_names_free(&self.inputs.keys);
    ph_map_free(&self.earlier);
    ph_map_free(&self.kept);
    return status;
}

phong_status ph_settle_task(batch_plan *plan, const batch_task *task, const char *scratch,
                            model_record *record, phong_error *error) {
    const phong_status status = settle_from(plan, task, scratch, record, error);
    ph_empty_folder(scratch);
    return status;
}

static bool has_the_same_inputs(const batch_plan *plan, const batch_task *task,
                                const stamp_list *inputs) {
    model_record previous = {0};
    bool same = ph_manifests_read(&plan->manifests, task->previous, &previous, NULL) == PHONG_OK &&
                previous.inputs.count == inputs->count;
    for (size_t i = 0; same && i < inputs->count; i++)
        same = strcmp(previous.inputs.items[i].path, inputs->items[i].path) == 0 &&
               previous.inputs.items[i].bytes == inputs->items[i].bytes;
    ph_model_record_free(&previous);
    return same;
}

phong_status ph_adopt_task(batch_plan *plan, const batch_task *task, const char *folder,
                           model_record *record, phong_error *error) {
    if (strcmp(record->model, task->name) != 0 || !ph_matches_options(plan, record))
        return FAIL(error, PHONG_ERROR_UNSUPPORTED,
                    "%s was drawn with other options; do all workers have this version of phong?",
                    task->name);
    record->attempt = task->previous.attempt + 1;
    if (task->may_be_unchanged && record->outcome == OUTCOME_OK &&
        has_the_same_inputs(plan, task, &record->inputs))
        record->outcome = OUTCOME_UNCHANGED;
    char stem[PATH_MAX], scratch[PATH_MAX];
    if (!ph_output_stem(task->name, stem) || !ph_concatenate(folder, stem, scratch))
        return FAIL_PATH(error, task->name, "name its output");
    *basename(scratch) = '\0';
    return settle_from(plan, task, scratch, record, error);
}
