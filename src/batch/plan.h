/* A batch in three steps: plan it, run each task in any process, and settle each task's record in
 * the process that planned. */
#ifndef PHONG_BATCH_PLAN_H
#define PHONG_BATCH_PLAN_H

#include "batch/manifest.h"
#include "batch/models.h"

typedef struct batch_task {
    const char *name;
    double bytes; /* of the model's file */
    record_place previous;
    /* All that its record lists is as it was, but a file that was missing may now lie in another of
     * the places where readers look. Only loading the model tells. */
    bool may_be_unchanged;
} batch_task;

/* Starts as all zero. */
typedef struct batch_plan {
    const job_options *options;
    char *options_text;
    model_list models; /* of every shard */
    char output[PATH_MAX];
    bool output_among_inputs; /* so a file there that no manifest lists may be a texture */
    manifest_set manifests;

    batch_task *tasks; /* the largest first */
    size_t task_count;
    size_t up_to_date, failed_before; /* the shard's other models */
} batch_plan;

/* Makes the output folder, takes the shard's manifest, and finds what is left to do. messages may
 * be NULL. The caller frees the plan, also after a failure. */
phong_status ph_plan_batch(batch_plan *plan, const job_options *options, FILE *messages,
                           phong_error *error);
void ph_plan_free(batch_plan *plan);

/* Whether the record's model was drawn with options that give the same files as the plan's. */
bool ph_matches_options(const batch_plan *plan, const model_record *record);

/* Draws a model into scratch, which is an empty folder under the manifests' own. Whatever becomes
 * of the model is in the record, which starts as all zero; the call fails only for memory. */
phong_status ph_run_task(const batch_plan *plan, const batch_task *task, phong_renderer *renderer,
                         const char *scratch, model_record *record, phong_error *error);

/* Instead of that, the record of a task whose process did not live to give one. */
phong_status ph_record_loss(const batch_plan *plan, const batch_task *task, model_outcome outcome,
                            const char *cause, model_record *record, phong_error *error);

/* Puts the record in the manifest, and the files of scratch in place of the model's earlier ones,
 * and empties scratch. If they may not go there, the record becomes a failure. When the call itself
 * fails, as on a full disk, the batch cannot go on. */
phong_status ph_settle_task(batch_plan *plan, const batch_task *task, const char *scratch,
                            model_record *record, phong_error *error);

/* Settles a task that another batch, of the same root and options, has drawn into its own output
 * folder. That lies under the manifests' scratch folder, and is the caller's to remove. */
phong_status ph_adopt_task(batch_plan *plan, const batch_task *task, const char *folder,
                           model_record *record, phong_error *error);

#endif
