#include "base/clock.h"
#include "job/destination.h"
#include "job/group.h"
#include "job/job.h"
#include "job/load.h"
#include "job/save_cameras.h"
#include "job/text.h"
#include "render/renderer.h"
#include "scene/scene.h"

#include <inttypes.h>

typedef enum stage { LOAD, FRAME, RENDER, ENCODE, WRITE, STAGES } stage;

typedef struct render_job {
    const job_options *options;
    phong_renderer *renderer;
    job_record *record; /* may be NULL */
    const char *relative_path;
    phong_scene *scene;
    view_plan plan;
    view_group group;
    destination destination;
    double seconds[STAGES], stage_start;
} render_job;

static void end_stage(render_job *job, stage finished) {
    const double now = seconds_now();
    job->seconds[finished] += now - job->stage_start;
    job->stage_start = now;
}

/* What can fail at once comes before the models are read. */
static phong_status prepare(render_job *job, FILE *messages, phong_error *error) {
    const job_options *options = job->options;
    job->destination.options = options;
    TRY(ph_destination_open(&job->destination, error));
    end_stage(job, WRITE);
    TRY(ph_load_models(options, messages, job->record, &job->scene, error));
    end_stage(job, LOAD);
    TRY(ph_destination_settle(&job->destination, job->scene, error));
    if (options->dialect != DIALECT_NONE && !ph_is_utf8(basename(job->destination.pattern)))
        TRY(ph_warn(options, messages, job->record,
                    "the output's name is not UTF-8, so the camera file cannot spell it; choose "
                    "another with -o",
                    error));
    end_stage(job, WRITE);
    TRY(ph_scene_complete(job->scene, ph_renderer_pool(job->renderer), error));
    TRY(ph_plan_views(options, job->scene, job->relative_path, &job->plan, error));
    end_stage(job, FRAME);
    return ph_group_create(&job->group, &job->destination,
                           phong_renderer_describe(job->renderer).threads, error);
}

static phong_status draw_views(render_job *job, phong_error *error) {
    view_group *group = &job->group;
    pool *workers = ph_renderer_pool(job->renderer);
    for (size_t first = 0; first < count_views(job->options); first += group->count) {
        TRY(ph_group_aim(group, &job->plan, first, error));
        TRY(phong_render_passes(job->renderer, job->scene, group->views, group->targets,
                                group->count, error));
        end_stage(job, RENDER);
        TRY(ph_group_encode(group, workers, error));
        end_stage(job, ENCODE);
        TRY(ph_group_write(group, workers, error));
        end_stage(job, WRITE);
    }
    TRY(ph_destination_finish(&job->destination, error));
    TRY(ph_save_cameras(&job->plan, &job->destination, error));
    end_stage(job, WRITE);
    return PHONG_OK;
}

static void write_stats(const render_job *job, FILE *messages) {
    static const char *const NAMES[STAGES] = {"load", "frame", "render", "encode", "write"};
    const phong_renderer_options used = phong_renderer_describe(job->renderer);
    const size_t views = count_views(job->options);
    (void)fprintf(messages, "triangles %" PRIu64 ", views %zu, size %dx%d, threads %d, isa %s\n",
                  phong_scene_describe(job->scene).triangles, views, job->options->view.width,
                  job->options->view.height, used.threads, used.isa);
    double total = 0;
    for (int i = 0; i < STAGES; i++) {
        const double milliseconds = 1e3 * job->seconds[i];
        (void)fprintf(messages, "%-7s%10.2f ms", NAMES[i], milliseconds);
        if (views > 1 && i >= RENDER)
            (void)fprintf(messages, "%10.3f ms a view", milliseconds / (double)views);
        (void)fputc('\n', messages);
        total += milliseconds;
    }
    (void)fprintf(messages, "%-7s%10.2f ms\n", "total", total);
}

static phong_status run(render_job *job, FILE *messages, phong_error *error) {
    phong_status status = prepare(job, messages, error);
    if (status == PHONG_OK)
        status = draw_views(job, error);
    if (status == PHONG_OK && messages && job->options->stats)
        write_stats(job, messages);
    if (job->destination.output.reader_left)
        status = PHONG_OK;
    ph_output_discard(&job->destination.output);
    ph_group_free(&job->group);
    free(job->plan.fitted);
    phong_scene_destroy(job->scene);
    return status;
}

phong_status ph_run_render(const job_options *options, FILE *messages, phong_error *error) {
    render_job job = {.options = options,
                      .relative_path = basename(options->models.items[0]),
                      .stage_start = seconds_now()};
    job.renderer = phong_renderer_create(
        &(phong_renderer_options){options->load.threads, options->isa}, error);
    if (!job.renderer)
        return error->status;
    end_stage(&job, RENDER);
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
                             .destination.written = &record->outputs},
               NULL, error);
}

void ph_record_free(job_record *record) {
    ph_names_free(&record->warnings);
    ph_names_free(&record->inputs);
    ph_names_free(&record->outputs);
}
