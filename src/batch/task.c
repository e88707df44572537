/* Running one model, and saying what became of it. */
#include "base/clock.h"
#include "batch/plan.h"
#include "batch/stamps.h"
#include "formats/name_map.h"
#include "image/output.h"
#include "job/job.h"

typedef struct task_run {
    const batch_plan *plan;
    const batch_task *task;
    char path[PATH_MAX]; /* of the model */
    struct timespec start;
    model_record *record;
} task_run;

/* The functions that return bool fail only for memory. */
static bool add_input(const task_run *run, const char *path) {
    char recorded[PATH_MAX];
    return !ph_path_to_record(run->plan->models.root, path, recorded) ||
           ph_stamps_add(&run->record->inputs, recorded, ph_stamp_input(path, run->start));
}

static bool start_record(task_run *run) {
    model_record *record = run->record;
    (void)clock_gettime(CLOCK_REALTIME, &run->start);
    (void)ph_concatenate(run->plan->models.root, run->task->name, run->path);
    record->model = strdup(run->task->name);
    if (asprintf(&record->options, "%s%s", run->plan->options_text,
                 ph_options_suffix(run->plan->options, run->task->name)) < 0)
        record->options = NULL;
    record->attempt = run->task->previous.attempt + 1;
    return record->model && record->options && add_input(run, run->path);
}

static bool are_all_recorded(const task_run *run, phong_names inputs, const stamp_list *recorded) {
    name_map known = {0};
    bool all = true;
    for (size_t i = 0; all && i < recorded->count; i++)
        all = ph_map_add(&known, word_of(recorded->items[i].path), 0);
    for (size_t i = 0; all && i < inputs.count; i++) {
        char path[PATH_MAX];
        all = !ph_path_to_record(run->plan->models.root, inputs.items[i], path) ||
              ph_map_find(&known, word_of(path));
    }
    ph_map_free(&known);
    return all;
}

static bool finds_the_same_files(const task_run *run, const phong_load_options *options) {
    model_record previous = {0};
    phong_scene *scene = phong_scene_create();
    const bool same = scene && phong_scene_load(scene, run->path, options, NULL) == PHONG_OK &&
                      ph_manifests_read(&run->plan->manifests, run->task->previous, &previous,
                                        NULL) == PHONG_OK &&
                      are_all_recorded(run, phong_scene_describe(scene).inputs, &previous.inputs);
    phong_scene_destroy(scene);
    ph_model_record_free(&previous);
    return same;
}

/* Makes the message of a failed write name the file's final place, and tells the outcome. */
static model_outcome explain_failure(const task_run *run, const char *scratch, const char *stem) {
    static const int OUT_OF_SPACE[] = {ENOSPC, EDQUOT, EFBIG};
    phong_error *error = &run->record->error;
    if (!starts_with(error->message, scratch))
        return error->status == PHONG_ERROR_MEMORY ? OUTCOME_MEMORY : OUTCOME_FAILED;
    ph_set_error(error, error->status, "%s%.*s%s", run->plan->output, (int)(basename(stem) - stem),
                 stem, error->message + strlen(scratch));
    for (size_t i = 0; i < COUNT_OF(OUT_OF_SPACE); i++)
        if (strstr(error->message, strerror(OUT_OF_SPACE[i])))
            return OUTCOME_NO_SPACE;
    return OUTCOME_FAILED;
}

static bool record_files(const task_run *run, const job_record *files, const char *scratch,
                         const char *stem) {
    model_record *record = run->record;
    for (size_t i = 0; i < files->inputs.count; i++)
        if (strcmp(files->inputs.items[i], run->path) != 0 &&
            !add_input(run, files->inputs.items[i]))
            return false;
    for (size_t i = 0; record->outcome == OUTCOME_OK && i < files->outputs.count; i++) {
        const char *written = files->outputs.items[i];
        char path[PATH_MAX];
        if (!ph_path_beside(stem, written + strlen(scratch), path) ||
            !ph_stamps_add(&record->outputs, path, (file_stamp){.bytes = ph_file_bytes(written)}))
            return false;
    }
    return true;
}

static bool draw(const task_run *run, const job_options *options, phong_renderer *renderer,
                 const char *scratch) {
    model_record *record = run->record;
    char stem[PATH_MAX], output[PATH_MAX];
    const char *ending =
        ph_writes_folder(options) ? "/" : ph_format_extension(options->encoding.format);
    job_record files = {0};
    phong_status status;
    if (ph_output_stem(run->task->name, stem) && ph_concatenate(scratch, basename(stem), output) &&
        ph_concatenate(output, ending, output))
        status =
            ph_render_model(options, renderer, &(model_task){run->path, run->task->name, output},
                            &files, &record->error);
    else
        status = FAIL_PATH(&record->error, run->path, "name its output");
    if (status == PHONG_OK)
        record->error = (phong_error){0};
    else
        record->outcome = explain_failure(run, scratch, stem);
    const bool has_memory = record_files(run, &files, scratch, stem);
    record->times = files.times;
    record->warnings = files.warnings;
    files.warnings = (name_list){0};
    ph_job_record_free(&files);
    return has_memory;
}

phong_status ph_run_task(const batch_plan *plan, const batch_task *task, phong_renderer *renderer,
                         const char *scratch, model_record *record, phong_error *error) {
    const double start = seconds_now();
    task_run run = {plan, task, .record = record};
    job_options options = *plan->options;
    options.load.threads = phong_renderer_describe(renderer).threads;
    if (!start_record(&run))
        return FAIL_MEMORY(error);
    if (task->may_be_unchanged && finds_the_same_files(&run, &options.load))
        record->outcome = OUTCOME_UNCHANGED;
    else if (!draw(&run, &options, renderer, scratch))
        return FAIL_MEMORY(error);
    record->seconds = seconds_now() - start;
    return PHONG_OK;
}

phong_status ph_record_loss(const batch_plan *plan, const batch_task *task, model_outcome outcome,
                            const char *cause, model_record *record, phong_error *error) {
    task_run run = {plan, task, .record = record};
    if (!start_record(&run))
        return FAIL_MEMORY(error);
    record->outcome = outcome;
    ph_set_error(&record->error, PHONG_ERROR_LIMIT, "%s: %s", run.path, cause);
    return PHONG_OK;
}
