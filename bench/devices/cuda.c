/* Batches of views on one GPU, in phong and in NVIDIA's OpenGL. Times run from the call until the
 * last picture is finished, and the scene is already on the GPU. */
#include "base/memory.h"
#include "cuda/card.h"
#include "devices.h"
#include "peer/context.h"
#include "peer/peer.h"
#include "timing.h"

#include <stdio.h>

static const subject subjects[] = {{"room 12", ROOM},
                                   {"pot 6k", PLAIN, MESH_POT, 6000},
                                   {"coral 70k", PLAIN, MESH_CORAL, 70000},
                                   {"knot 1M", PLAIN, MESH_KNOT, 1000000},
                                   {"knot 10M", PLAIN, MESH_KNOT, 10000000},
                                   {"textured pot 15k", TEXTURED, MESH_POT, 15000},
                                   {"textured interior", INTERIOR}};

typedef struct workload {
    int width, height;
    size_t views;
} workload;

static const workload workloads[] = {{128, 128, MAX_BATCH}, {512, 512, 64}, {1920, 1080, 16}};

/* As against llvmpipe: in smaller pictures, the choice of mip-map level makes too much difference.
 */
enum { FIRST_TEXTURED_CASE = 2 };

/* Larger subjects get fewer views, so that OpenGL finishes soon. */
enum { BATCH_TRIANGLES = 80000000, PICTURE_MEMORY = 1 << 28 };
static const double SECONDS = 0.2;

typedef struct tally {
    double log_sum, least;
    int count;
} tally;

typedef struct gpu_race {
    phong_renderer *renderer;
    card gpu;
    card_buffer on_device;
    uint8_t *ours, *theirs;
    double bytes_per_ms; /* that the GPU's memory takes */
    view_batch batch;
    peer *opengl;
    tally kept, fetched;
    int disagreements;
} gpu_race;

static phong_status wait_for_gpu(const gpu_race *race, phong_error *error) {
    return CUDA(cuStreamSynchronize, race->gpu.stream);
}

static phong_status fill_memory(void *context, double phase, phong_error *error) {
    const gpu_race *race = context;
    for (int i = 0; i < 16; i++)
        TRY(CUDA(cuMemsetD8Async, race->on_device.bytes, (unsigned char)(phase * 200 + i),
                 PICTURE_MEMORY, race->gpu.stream));
    return wait_for_gpu(race, error);
}

static phong_status keep_ours(void *context, double phase, phong_error *error) {
    const gpu_race *race = context;
    const view_batch *batch = &race->batch;
    (void)phase;
    TRY(phong_render_on_device(race->renderer, batch->scene, batch->views, batch->passes,
                               batch->count, race->gpu.stream, error));
    return wait_for_gpu(race, error);
}

static phong_status fetch_ours(void *context, double phase, phong_error *error) {
    const gpu_race *race = context;
    const view_batch *batch = &race->batch;
    (void)phase;
    return phong_render_passes(race->renderer, batch->scene, batch->views, batch->passes,
                               batch->count, error);
}

typedef struct rival {
    const gpu_race *race;
    peer_delivery delivery;
} rival;

static phong_status draw_theirs(void *context, double phase, phong_error *error) {
    const rival *self = context;
    const gpu_race *race = self->race;
    (void)phase;
    return peer_render_batch(race->opengl, race->batch.cameras, race->batch.count, self->delivery,
                             race->theirs, error);
}

/* Each view writes its pixels, and reads every position and index once. */
static double floor_ms(const gpu_race *race, const world *all) {
    size_t bytes = race->batch.picture_bytes;
    for (size_t i = 0; i < all->count; i++)
        bytes += 12 * (all->parts[i].arrays.vertex_count + all->parts[i].arrays.triangle_count);
    return (double)(bytes * race->batch.count) / race->bytes_per_ms;
}

static void print_race(tally *ratios, double ours, double theirs, size_t views) {
    printf(" %.1f | %.1f | %.1f× |", 1000 * ours / (double)views, 1000 * theirs / (double)views,
           theirs / ours);
    ratios->least = ratios->count++ > 0 ? fmin(ratios->least, theirs / ours) : theirs / ours;
    ratios->log_sum += log(theirs / ours);
}

static phong_status time_case(gpu_race *race, const world *all, const char *name,
                              phong_error *error) {
    view_batch *batch = &race->batch;
    rival rivals[] = {{race, PEER_ON_DEVICE}, {race, PEER_COPIED}, {race, PEER_MAPPED}};
    contender kept[] = {{keep_ours, race}, {draw_theirs, &rivals[0]}};
    contender fetched[] = {
        {fetch_ours, race}, {draw_theirs, &rivals[1]}, {draw_theirs, &rivals[2]}};
    aim_batch(batch, race->on_device.bytes);
    TRY(time_contenders(kept, COUNT_OF(kept), SECONDS, error));
    aim_batch(batch, race->ours);
    TRY(time_contenders(fetched, COUNT_OF(fetched), SECONDS, error));
    printf("| %s | %zu |", name, batch->count);
    print_race(&race->kept, kept[0].milliseconds, kept[1].milliseconds, batch->count);
    printf(" %.0f× |", kept[0].milliseconds / floor_ms(race, all));
    print_race(&race->fetched, fetched[0].milliseconds,
               fmin(fetched[1].milliseconds, fetched[2].milliseconds), batch->count);
    printf("\n");
    const size_t last = batch->count - 1;
    /* Pictures that disagree fail the run, once the table is whole. */
    if (compare_pictures(&batch->passes[last].color, race->theirs + last * batch->picture_bytes,
                         PHONG_GAMMA_SRGB, tolerance_for(all, batch->views->samples),
                         error) != PHONG_OK) {
        (void)fprintf(stderr, "%s: %s\n", name, error->message);
        race->disagreements++;
    }
    return PHONG_OK;
}

static phong_status run_case(gpu_race *race, const subject *wanted, subject_stage *made,
                             size_t number, char *const *filters, phong_error *error) {
    const workload work = workloads[number / 2];
    const int samples = number % 2 ? 4 : 1;
    char name[80];
    (void)snprintf(name, sizeof name, "%s, %dx%d, %d sample%s", wanted->name, work.width,
                   work.height, samples, samples > 1 ? "s" : "");
    if (!is_wanted(filters, name))
        return PHONG_OK;
    TRY(make_batch(wanted, made, (phong_view){work.width, work.height, samples},
                   MIN(work.views, BATCH_TRIANGLES / MAX(wanted->triangles, 1)), &race->batch,
                   error));
    race->opengl = peer_create(&made->all, race->batch.views, PEER_GLSL, error);
    const phong_status status =
        race->opengl ? time_case(race, &made->all, name, error) : error->status;
    peer_destroy(race->opengl);
    return status == PHONG_OK ? status : FAIL_IN(error, status, name);
}

static void print_tally(const char *name, tally ratios) {
    if (ratios.count > 0)
        printf("\n%s: the geometric mean is %.1f×, and the least %.1f×.\n", name,
               exp(ratios.log_sum / ratios.count), ratios.least);
}

static phong_status run_cases(gpu_race *race, char *const *filters, phong_error *error) {
    if (!race->ours || !race->theirs)
        return FAIL_MEMORY(error);
    TRY(ph_card_reserve(&race->gpu, &race->on_device, PICTURE_MEMORY, error));
    contender filling = {fill_memory, race};
    TRY(time_contenders(&filling, 1, SECONDS, error));
    race->bytes_per_ms = 16.0 * PICTURE_MEMORY / filling.milliseconds;
    printf("%s; OpenGL %s. Its memory fills at %.2f TB/s. Times are microseconds a view.\n\n"
           "| Case | Views | Left on the GPU: phong | OpenGL | Ratio | Over the floor | Read back: "
           "phong | OpenGL | Ratio |\n"
           "|---|--:|--:|--:|--:|--:|--:|--:|--:|\n",
           opengl_renderer(), opengl_version(), race->bytes_per_ms / 1e9);
    phong_status status = PHONG_OK;
    for (const subject *wanted = subjects; wanted < subjects + COUNT_OF(subjects); wanted++) {
        const bool is_textured = wanted->kind == TEXTURED || wanted->kind == INTERIOR;
        subject_stage made = {0};
        for (size_t i = is_textured ? FIRST_TEXTURED_CASE : 0;
             i < 2 * COUNT_OF(workloads) && status == PHONG_OK; i++)
            status = run_case(race, wanted, &made, i, filters, error);
        stage_free(&made);
    }
    print_tally("Left on the GPU", race->kept);
    print_tally("Read back", race->fetched);
    TRY(status);
    return race->disagreements ? FAIL(error, PHONG_ERROR_LIMIT, "the pictures disagree in %d cases",
                                      race->disagreements)
                               : PHONG_OK;
}

static phong_status run_on_card(gpu_race *race, char *const *filters, phong_error *error) {
    TRY(ph_card_open(&race->gpu, 0, error));
    TRY(ph_card_enter(&race->gpu, race->gpu.own_stream, error));
    race->ours = ph_alloc(PICTURE_MEMORY, 1);
    race->theirs = ph_alloc(PICTURE_MEMORY, 1);
    const phong_status status = run_cases(race, filters, error);
    free(race->ours);
    free(race->theirs);
    ph_card_release(&race->gpu, &race->on_device);
    return ph_card_leave(&race->gpu, status, error);
}

phong_status bench_cuda(char *const *filters, phong_error *error) {
    static gpu_race race;
    phong_status status = PHONG_OK;
    printf("\n## CUDA against OpenGL\n\n");
    race.renderer = phong_renderer_create(&(phong_renderer_options){.device = "cuda"}, error);
    if (race.renderer && opengl_start_on_gpu(error) == PHONG_OK)
        status = run_on_card(&race, filters, error);
    else
        printf("Not run: %s.\n", error->message);
    ph_card_close(&race.gpu);
    phong_renderer_destroy(race.renderer);
    return status;
}
