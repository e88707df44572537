#include "base/clock.h"
#include "job/destination.h"
#include "job/group.h"
#include "job/job.h"
#include "job/load.h"
#include "job/views.h"
#include "render/renderer.h"

#include <inttypes.h>

typedef enum stage { LOAD, FRAME, RENDER, ENCODE, WRITE, STAGES } stage;

typedef struct render_job {
    const job_options *options;
    phong_renderer *renderer;
    job_record *record; /* may be NULL */
    phong_scene *scene;
    phong_camera *fitted;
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
    TRY(ph_destination_open(&job->destination, options, count_views(options), error));
    end_stage(job, WRITE);
    TRY(ph_load_models(options, messages, job->record, &job->scene, error));
    end_stage(job, LOAD);
    TRY(ph_destination_settle(&job->destination, options, job->scene, error));
    end_stage(job, WRITE);
    TRY(ph_fit_cameras(options, job->scene, &job->fitted, error));
    end_stage(job, FRAME);
    return ph_group_create(&job->group, options, phong_renderer_describe(job->renderer).threads,
                           error);
}

static phong_status write_group(render_job *job, phong_error *error) {
    view_group *group = &job->group;
    if (group->encoding->format == IMAGE_RAW)
        return ph_destination_write(&job->destination, group->pixels,
                                    group->count * group->frame_bytes, error);
    TRY(ph_group_encode(group, ph_renderer_pool(job->renderer), error));
    end_stage(job, ENCODE);
    for (size_t i = 0; i < group->count; i++) {
        const byte_buffer *file = &group->encoded[i].file;
        TRY(ph_destination_write(&job->destination, file->data, file->size, error));
    }
    return PHONG_OK;
}

static phong_status draw_views(render_job *job, phong_error *error) {
    view_group *group = &job->group;
    const size_t total = count_views(job->options);
    for (size_t first = 0; first < total; first += group->count) {
        group->count = MIN(group->capacity, total - first);
        for (size_t i = 0; i < group->count; i++)
            group->cameras[i] = ph_view_camera(job->options, job->scene, job->fitted, first + i);
        TRY(phong_render_views(job->renderer, job->scene, group->views, group->images, group->count,
                               error));
        end_stage(job, RENDER);
        TRY(write_group(job, error));
        end_stage(job, WRITE);
    }
    TRY(ph_destination_finish(&job->destination, error));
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
    free(job->fitted);
    phong_scene_destroy(job->scene);
    return status;
}

phong_status ph_run_render(const job_options *options, FILE *messages, phong_error *error) {
    render_job job = {.options = options, .stage_start = seconds_now()};
    job.renderer = phong_renderer_create(
        &(phong_renderer_options){options->load.threads, options->isa}, error);
    if (!job.renderer)
        return error->status;
    end_stage(&job, RENDER);
    const phong_status status = run(&job, messages, error);
    phong_renderer_destroy(job.renderer);
    return status;
}

bool ph_writes_folder(const job_options *options) { return count_views(options) > 1; }

phong_status ph_render_model(const job_options *options, phong_renderer *renderer,
                             const model_task *task, job_record *record, phong_error *error) {
    job_options one = *options;
    char *path = (char *)task->path;
    one.models = (name_list){&path, 1};
    one.output = task->output;
    one.load.threads = phong_renderer_describe(renderer).threads;
    return run(&(render_job){&one, renderer, record, .destination.written = &record->outputs}, NULL,
               error);
}

void ph_record_free(job_record *record) {
    ph_names_free(&record->warnings);
    ph_names_free(&record->inputs);
    ph_names_free(&record->outputs);
}
