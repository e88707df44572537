/* `phong render`, and each model of a batch. */
#include "base/clock.h"
#include "job/destination.h"
#include "job/group.h"
#include "job/job.h"
#include "job/load.h"
#include "job/montage.h"
#include "job/save_cameras.h"
#include "job/text.h"
#include "render/renderer.h"
#include "scene/scene.h"

#include <inttypes.h>

typedef struct render_job {
    const job_options *options;
    phong_renderer *renderer;
    job_record *record; /* may be NULL */
    const char *relative_path;
    phong_scene *scene;
    view_plan plan;
    view_group group;
    destination destination;
    montage montage;
    stage_clock clock;
} render_job;

/* What can fail at once comes before the models are read. */
static phong_status prepare(render_job *job, FILE *messages, phong_error *error) {
    const job_options *options = job->options;
    job->destination.options = options;
    TRY(ph_destination_open(&job->destination, error));
    ph_end_stage(&job->clock, STAGE_WRITE);
    TRY(ph_load_models(options, messages, job->record, &job->scene, error));
    ph_end_stage(&job->clock, STAGE_LOAD);
    TRY(ph_destination_settle(&job->destination, job->scene, error));
    if (options->dialect != DIALECT_NONE && !ph_is_utf8(basename(job->destination.pattern)))
        TRY(ph_warn(options, messages, job->record,
                    "the output's name is not UTF-8, so the camera file cannot spell it; choose "
                    "another with -o",
                    error));
    ph_end_stage(&job->clock, STAGE_WRITE);
    TRY(ph_scene_complete(job->scene, ph_renderer_pool(job->renderer), error));
    TRY(ph_plan_views(options, job->scene, job->relative_path, &job->plan, error));
    ph_end_stage(&job->clock, STAGE_FRAME);
    return ph_group_create(&job->group, &job->destination,
                           phong_renderer_describe(job->renderer).threads, error);
}

static phong_status deliver_group(render_job *job, phong_error *error) {
    pool *workers = ph_renderer_pool(job->renderer);
    if (is_montage(job->options)) {
        TRY(ph_montage_add(&job->montage, &job->group, workers, error));
        ph_end_stage(&job->clock, STAGE_ENCODE);
        return PHONG_OK;
    }
    TRY(ph_group_encode(&job->group, workers, error));
    ph_end_stage(&job->clock, STAGE_ENCODE);
    TRY(ph_group_write(&job->group, workers, error));
    ph_end_stage(&job->clock, STAGE_WRITE);
    return PHONG_OK;
}

static phong_status draw_views(render_job *job, phong_error *error) {
    view_group *group = &job->group;
    if (is_montage(job->options))
        TRY(ph_montage_start(&job->montage, group, &job->plan, job->renderer, error));
    for (size_t first = 0; first < count_views(job->options); first += group->count) {
        TRY(ph_group_aim(group, &job->plan, first, error));
        TRY(phong_render_passes(job->renderer, job->scene, group->views, group->targets,
                                group->count, error));
        ph_end_stage(&job->clock, STAGE_RENDER);
        TRY(deliver_group(job, error));
    }
    TRY(ph_destination_finish(&job->destination, error));
    TRY(ph_save_cameras(&job->plan, &job->destination, error));
    ph_end_stage(&job->clock, STAGE_WRITE);
    return PHONG_OK;
}

static void write_stats(const render_job *job, FILE *messages) {
    const phong_renderer_options used = phong_renderer_describe(job->renderer);
    const size_t views = count_views(job->options);
    (void)fprintf(messages,
                  "triangles %" PRIu64 ", views %zu, size %dx%d, threads %d, isa %s, device %s\n",
                  phong_scene_describe(job->scene).triangles, views, job->options->view.width,
                  job->options->view.height, used.threads, used.isa, used.device);
    ph_write_stage_times(messages, &job->clock.times, views);
}

static phong_status run(render_job *job, FILE *messages, phong_error *error) {
    phong_status status = prepare(job, messages, error);
    if (status == PHONG_OK)
        status = draw_views(job, error);
    if (status == PHONG_OK && messages && job->options->stats)
        write_stats(job, messages);
    if (job->record && job->options->stats)
        job->record->times = job->clock.times;
    if (job->destination.output.reader_left)
        status = PHONG_OK;
    ph_output_discard(&job->destination.output);
    ph_montage_free(&job->montage);
    ph_group_free(&job->group);
    free(job->plan.fitted);
    phong_scene_destroy(job->scene);
    return status;
}

phong_status ph_run_render(const job_options *options, FILE *messages, phong_error *error) {
    render_job job = {.options = options,
                      .relative_path = basename(options->models.items[0]),
                      .clock.start = seconds_now()};
    job.renderer = create_renderer(options, options->load.threads, error);
    if (!job.renderer)
        return error->status;
    ph_end_stage(&job.clock, STAGE_RENDER);
    const phong_status status = run(&job, messages, error);
    phong_renderer_destroy(job.renderer);
    return status;
}

phong_status ph_render_model(const job_options *options, phong_renderer *renderer,
                             const model_task *task, job_record *record, phong_error *error) {
    job_options one = *options;
    char *path = (char *)task->path;
    one.models = (name_list){&path, 1};
    one.output = task->output;
    one.load.threads = phong_renderer_describe(renderer).threads;
    return run(&(render_job){&one, renderer, record, task->relative_path,
                             .destination.written = &record->outputs, .clock.start = seconds_now()},
               NULL, error);
}

void ph_job_record_free(job_record *record) {
    ph_names_free(&record->warnings);
    ph_names_free(&record->inputs);
    ph_names_free(&record->outputs);
}
