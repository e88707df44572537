#include "batch/plan.h"

#include "batch/stamps.h"

#include <isa-l/crc.h>

static bool is_in_shard(const char *name, job_shard shard) {
    const uint32_t checksum = crc32_gzip_refl(0, (const unsigned char *)name, strlen(name));
    return shard.count <= 1 || checksum % (uint32_t)shard.count == (uint32_t)shard.index;
}

static bool overlaps(const char *folder, const char *real_output) {
    char real[PATH_MAX];
    return ph_real_folder(folder, real) &&
           (starts_with(real_output, real) || starts_with(real, real_output));
}

/* Models read side files from under their own folders, and from under the asset root. */
static bool is_among_inputs(const batch_plan *plan, const char *real_output) {
    const name_list *names = &plan->models.names;
    char path[PATH_MAX], last[PATH_MAX] = "";
    for (size_t i = 0; i < names->count; i++) {
        if (!ph_concatenate(plan->models.root, names->items[i], path))
            continue;
        *basename(path) = '\0';
        if (strcmp(path, last) != 0 && overlaps(path, real_output))
            return true;
        (void)ph_concatenate(path, "", last);
    }
    const char *asset_root = plan->options->load.asset_root;
    return asset_root && overlaps(asset_root, real_output);
}

/* The folder is made only once there is something to put in it. */
static phong_status find_models_and_output(batch_plan *plan, phong_error *error) {
    const char *output = plan->options->output;
    char real[PATH_MAX];
    if (!output || !*output || strcmp(output, "-") == 0)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "name the output folder with -o DIR");
    if (!ph_concatenate(output, *basename(output) ? "/" : "", plan->output))
        return FAIL_PATH(error, output, "write");
    TRY(ph_find_models(plan->options, ph_real_folder(output, real) ? real : "", &plan->models,
                       error));
    if (!ph_make_folders(plan->output, 0) || !ph_real_folder(plan->output, real))
        return FAIL_PATH(error, output, "write");
    plan->output_among_inputs = is_among_inputs(plan, real);
    return PHONG_OK;
}

bool ph_matches_options(const batch_plan *plan, const model_record *record) {
    return record->options && starts_with(record->options, plan->options_text) &&
           strcmp(record->options + strlen(plan->options_text),
                  ph_options_suffix(plan->options, record->model)) == 0;
}

static bool is_current(const batch_plan *plan, const model_record *record) {
    return ph_matches_options(plan, record) &&
           ph_inputs_are_unchanged(plan->models.root, &record->inputs) &&
           ph_outputs_are_whole(plan->output, &record->outputs);
}

static bool lacks_an_input(const model_record *record) {
    for (size_t i = 0; i < record->inputs.count; i++)
        if (record->inputs.items[i].bytes == MISSING_FILE)
            return true;
    return false;
}

static void consider(batch_plan *plan, batch_task task, const model_record *record) {
    const bool current = is_current(plan, record), succeeded = record->outcome == OUTCOME_OK;
    if (current && succeeded && !lacks_an_input(record)) {
        plan->up_to_date++;
    } else if (current && !succeeded && plan->options->batch.skip_failed) {
        plan->failed_before++;
    } else {
        char path[PATH_MAX];
        if (ph_concatenate(plan->models.root, task.name, path))
            task.bytes = (double)(ph_file_bytes(path) + 1);
        task.may_be_unchanged = current && succeeded;
        plan->tasks[plan->task_count++] = task;
    }
}

/* names and places have room for every model. */
static phong_status choose_tasks(batch_plan *plan, const char **names, record_place *places,
                                 phong_error *error) {
    size_t count = 0;
    for (size_t i = 0; i < plan->models.names.count; i++)
        if (is_in_shard(plan->models.names.items[i], plan->options->batch.shard))
            names[count++] = plan->models.names.items[i];
    TRY(ph_manifests_index(&plan->manifests, (phong_names){count, names}, places, error));
    plan->tasks = ph_alloc(count, sizeof *plan->tasks);
    phong_status status = plan->tasks ? PHONG_OK : FAIL_MEMORY(error);
    for (size_t i = 0; status == PHONG_OK && i < count; i++) {
        model_record record = {0};
        status = ph_manifests_read(&plan->manifests, places[i], &record, error);
        if (status == PHONG_OK)
            consider(plan, (batch_task){names[i], .previous = places[i]}, &record);
        ph_model_record_free(&record);
    }
    return status;
}

/* A large model that started last would keep the other cores waiting. */
static int larger_first(const void *first, const void *second) {
    const batch_task *a = first, *b = second;
    if (a->bytes != b->bytes)
        return a->bytes > b->bytes ? -1 : 1;
    return strcmp(a->name, b->name);
}

phong_status ph_plan_batch(batch_plan *plan, const job_options *options, FILE *messages,
                           phong_error *error) {
    plan->options = options;
    plan->options_text = ph_options_text(options);
    if (!plan->options_text)
        return FAIL_MEMORY(error);
    TRY(find_models_and_output(plan, error));
    TRY(ph_manifests_open(&plan->manifests, plan->output, options->batch.shard, messages, error));

    const char **names = ph_alloc(plan->models.names.count, sizeof *names);
    record_place *places = ph_alloc_zeroed(plan->models.names.count, sizeof *places);
    phong_status status;
    if (names && places)
        status = choose_tasks(plan, names, places, error);
    else
        status = FAIL_MEMORY(error);
    free(names);
    free(places);
    if (status == PHONG_OK)
        qsort(plan->tasks, plan->task_count, sizeof *plan->tasks, larger_first);
    return status;
}

void ph_plan_free(batch_plan *plan) {
    ph_manifests_close(&plan->manifests);
    ph_names_free(&plan->models.names);
    free(plan->options_text);
    free(plan->tasks);
}
