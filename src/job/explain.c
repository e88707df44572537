/* `phong explain`: a pixel's working, a lesson's sheet, or its panels as files of their own. */
#include "base/clock.h"
#include "job/destination.h"
#include "job/job.h"
#include "job/lesson.h"
#include "job/load.h"
#include "job/views.h"
#include "job/working.h"
#include "render/renderer.h"

typedef struct explain_job {
    const job_options *options;
    phong_renderer *renderer;
    phong_scene *scene;
    view_plan plan;
    phong_camera camera;
    destination destination;
    phong_image image;
    file_parts file;
    stage_clock clock;
} explain_job;

static phong_status print_working(explain_job *job, const phong_view *view, FILE *report,
                                  phong_error *error) {
    const int x = job->options->pixel[0], y = job->options->pixel[1];
    phong_pixel_working working;
    TRY(phong_explain_pixel(job->renderer, job->scene, view, x, y, &working, error));
    ph_end_stage(&job->clock, STAGE_RENDER);
    char *text = ph_working_text(&working, job->scene, x, y, job->options->json);
    phong_pixel_working_free(&working);
    if (!text)
        return FAIL_MEMORY(error);
    (void)fputs(text, report);
    free(text);
    ph_end_stage(&job->clock, STAGE_WRITE);
    return PHONG_OK;
}

/* The picture that has just been drawn. */
static phong_status encode(explain_job *job, phong_error *error) {
    const pass_pixels pixels = {PASS_COLOR, job->image.pixels, job->image.width, job->image.height};
    ph_end_stage(&job->clock, STAGE_RENDER);
    TRY(ph_format_check_size(job->options->encoding.format, pixels.width, pixels.height, error));
    TRY(ph_pass_encode(&pixels, job->options, ph_renderer_pool(job->renderer), &job->file, error));
    ph_end_stage(&job->clock, STAGE_ENCODE);
    return PHONG_OK;
}

static phong_status write_sheet(explain_job *job, const lesson *plan, phong_error *error) {
    TRY(ph_draw_lesson(job->renderer, job->scene, plan, &job->image, error));
    TRY(encode(job, error));
    destination *to = &job->destination;
    TRY(to->is_shared ? ph_destination_append(to, &job->file, error)
                      : ph_write_file(to->pattern, &job->file, error));
    TRY(ph_destination_finish(to, error));
    ph_end_stage(&job->clock, STAGE_WRITE);
    return PHONG_OK;
}

static phong_status name_panel(const explain_job *job, const lesson_panel *panel,
                               char path[PATH_MAX], phong_error *error) {
    char name[NAME_MAX];
    (void)snprintf(name, sizeof name, "%s%s", panel->name,
                   ph_format_extension(job->options->encoding.format));
    return ph_name_other_file(&job->destination, name, path, error);
}

static phong_status write_panels(explain_job *job, const lesson *plan, phong_error *error) {
    char path[PATH_MAX];
    for (size_t i = 0; i < count_panels(plan); i++) {
        TRY(name_panel(job, panel_at(plan, i), path, error));
        TRY(ph_destination_spare(&job->destination, job->scene, path, error));
    }
    for (size_t i = 0; i < count_panels(plan); i++) {
        TRY(phong_render(job->renderer, job->scene, &panel_at(plan, i)->view, &job->image, error));
        TRY(encode(job, error));
        TRY(name_panel(job, panel_at(plan, i), path, error));
        TRY(ph_write_file(path, &job->file, error));
        ph_end_stage(&job->clock, STAGE_WRITE);
    }
    return PHONG_OK;
}

static phong_status run(explain_job *job, FILE *report, FILE *messages, phong_error *error) {
    const job_options *options = job->options;
    const bool of_pixel = ph_was_given(options, "pixel");
    if (!of_pixel)
        TRY(ph_destination_open(&job->destination, error));
    TRY(ph_load_models(options, messages, NULL, &job->scene, error));
    ph_end_stage(&job->clock, STAGE_LOAD);
    TRY(ph_plan_views(options, job->scene, "", &job->plan, error));
    TRY(ph_view_camera(&job->plan, 0, &job->camera, error));
    const phong_view view = ph_make_view(options, &job->camera);
    ph_end_stage(&job->clock, STAGE_FRAME);
    if (of_pixel)
        return print_working(job, &view, report, error);
    lesson plan;
    TRY(ph_destination_settle(&job->destination, job->scene, error));
    TRY(ph_plan_lesson(job->renderer, job->scene, &view, &plan, error));
    return ph_writes_folder(options) ? write_panels(job, &plan, error)
                                     : write_sheet(job, &plan, error);
}

phong_status ph_run_explain(const job_options *options, FILE *report, FILE *messages,
                            phong_error *error) {
    explain_job job = {options, .destination.options = options, .clock.start = seconds_now()};
    job.renderer = create_renderer(options, options->load.threads, error);
    if (!job.renderer)
        return error->status;
    const phong_status status = run(&job, report, messages, error);
    if (status == PHONG_OK && options->stats)
        ph_write_stage_times(messages, &job.clock.times, 1);
    const bool reader_left = job.destination.output.reader_left;
    ph_output_discard(&job.destination.output);
    free(job.file.head.data);
    phong_image_free(&job.image);
    free(job.plan.fitted);
    phong_scene_destroy(job.scene);
    phong_renderer_destroy(job.renderer);
    return reader_left ? PHONG_OK : status;
}
