/* How the CPU back end scales: over the tiles of single frames, and over the views of a batch. */
#include "base/cores.h"
#include "base/error.h"
#include "base/memory.h"
#include "devices.h"
#include "timing.h"

#include <stdio.h>

static const subject subjects[] = {{"pot 6k", PLAIN, MESH_POT, 6000},
                                   {"coral 70k", PLAIN, MESH_CORAL, 70000},
                                   {"knot 1M", PLAIN, MESH_KNOT, 1000000},
                                   {"textured interior", INTERIOR}};

typedef struct workload {
    int width, height;
    size_t views, at_once;
} workload;

static const workload workloads[] = {{512, 512, 8, 1}, {1920, 1080, 4, 1}, {256, 256, 64, 64}};

typedef struct trial {
    phong_renderer *renderer;
    view_batch batch;
    size_t at_once;
} trial;

static phong_status draw_all(void *context, double phase, phong_error *error) {
    const trial *run = context;
    (void)phase;
    for (size_t i = 0; i < run->batch.count; i += run->at_once)
        TRY(phong_render_passes(run->renderer, run->batch.scene, run->batch.views + i,
                                run->batch.passes + i, run->at_once, error));
    return PHONG_OK;
}

static phong_status print_times(trial *run, phong_error *error) {
    double alone = 0;
    for (int threads = 1; threads <= ph_usable_cores(); threads *= 2) {
        contender ours = {draw_all, run};
        run->renderer = phong_renderer_create(&(phong_renderer_options){threads}, error);
        const phong_status status =
            run->renderer ? time_contenders(&ours, 1, 0.15, error) : error->status;
        phong_renderer_destroy(run->renderer);
        TRY(status);
        alone = threads == 1 ? ours.milliseconds : alone;
        if (threads == 1)
            printf(" %.3f |", alone / (double)run->batch.count);
        else
            printf(" %.1f× |", alone / ours.milliseconds);
    }
    printf("\n");
    return PHONG_OK;
}

static phong_status run_case(const subject *wanted, subject_stage *made, workload work,
                             char *const *filters, phong_error *error) {
    static trial run;
    char name[80];
    (void)snprintf(name, sizeof name, "%s, %dx%d, %zu at a time", wanted->name, work.width,
                   work.height, work.at_once);
    if (!is_wanted(filters, name))
        return PHONG_OK;
    TRY(make_batch(wanted, made, (phong_view){work.width, work.height, 4}, work.views, &run.batch,
                   error));
    uint8_t *pixels = ph_alloc(work.views, run.batch.picture_bytes);
    if (!pixels)
        return FAIL_MEMORY(error);
    aim_batch(&run.batch, pixels);
    run.at_once = work.at_once;
    printf("| %s |", name);
    const phong_status status = print_times(&run, error);
    free(pixels);
    return status;
}

phong_status bench_threads(char *const *filters, phong_error *error) {
    printf("\n## Threads, at 4 samples\n\n| Case | 1 thread, ms a view |");
    for (int threads = 2; threads <= ph_usable_cores(); threads *= 2)
        printf(" %d |", threads);
    printf("\n|---|");
    for (int threads = 1; threads <= ph_usable_cores(); threads *= 2)
        printf("--:|");
    printf("\n");
    phong_status status = PHONG_OK;
    for (const subject *wanted = subjects; wanted < subjects + COUNT_OF(subjects); wanted++) {
        subject_stage made = {0};
        for (size_t i = 0; i < COUNT_OF(workloads) && status == PHONG_OK; i++)
            status = run_case(wanted, &made, workloads[i], filters, error);
        stage_free(&made);
    }
    return status;
}
