#include "base/clock.h"
#include "job/batch.h"
#include "job/destination.h"
#include "job/job.h"
#include "job/load.h"
#include "job/views.h"
#include "render/renderer.h"

#include <inttypes.h>

typedef enum stage { LOAD, FRAME, RENDER, ENCODE, WRITE, STAGES } stage;

typedef struct render_job {
    const job_options *options;
    phong_renderer *renderer;
    phong_scene *scene;
    phong_camera *fitted;
    view_batch batch;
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
    job->renderer = phong_renderer_create(
        &(phong_renderer_options){options->load.threads, options->isa}, error);
    if (!job->renderer)
        return error->status;
    end_stage(job, RENDER);
    TRY(ph_destination_open(&job->destination, options, count_views(options), error));
    end_stage(job, WRITE);
    TRY(ph_load_models(options, messages, &job->scene, error));
    end_stage(job, LOAD);
    TRY(ph_destination_settle(&job->destination, options, job->scene, error));
    end_stage(job, WRITE);
    TRY(ph_fit_cameras(options, job->scene, &job->fitted, error));
    end_stage(job, FRAME);
    return ph_batch_create(&job->batch, options, phong_renderer_describe(job->renderer).threads,
                           error);
}

static phong_status write_batch(render_job *job, phong_error *error) {
    view_batch *batch = &job->batch;
    if (batch->encoding->format == IMAGE_RAW)
        return ph_destination_write(&job->destination, batch->pixels,
                                    batch->count * batch->frame_bytes, error);
    TRY(ph_batch_encode(batch, ph_renderer_pool(job->renderer), error));
    end_stage(job, ENCODE);
    for (size_t i = 0; i < batch->count; i++) {
        const byte_buffer *file = &batch->encoded[i].file;
        TRY(ph_destination_write(&job->destination, file->data, file->size, error));
    }
    return PHONG_OK;
}

static phong_status draw_views(render_job *job, phong_error *error) {
    view_batch *batch = &job->batch;
    const size_t total = count_views(job->options);
    for (size_t first = 0; first < total; first += batch->count) {
        batch->count = MIN(batch->capacity, total - first);
        for (size_t i = 0; i < batch->count; i++)
            batch->cameras[i] = ph_view_camera(job->options, job->scene, job->fitted, first + i);
        TRY(phong_render_views(job->renderer, job->scene, batch->views, batch->images, batch->count,
                               error));
        end_stage(job, RENDER);
        TRY(write_batch(job, error));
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

phong_status ph_run_render(const job_options *options, FILE *messages, phong_error *error) {
    render_job job = {.options = options, .stage_start = seconds_now()};
    phong_status status = prepare(&job, messages, error);
    if (status == PHONG_OK)
        status = draw_views(&job, error);
    if (status == PHONG_OK && options->stats)
        write_stats(&job, messages);
    if (job.destination.output.reader_left)
        status = PHONG_OK;
    ph_output_discard(&job.destination.output);
    ph_batch_free(&job.batch);
    free(job.fitted);
    phong_scene_destroy(job.scene);
    phong_renderer_destroy(job.renderer);
    return status;
}
