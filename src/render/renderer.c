#include "render/renderer.h"

#include "base/memory.h"
#include "cpu/maps.h"
#include "cpu/schedule.h"
#include "cuda/device.h"
#include "cuda/requests.h"

#include <stdio.h>

enum { DEFAULT_SIZE = 1024 };

/* What drawing one view needs. Each thread has one, for the times when it takes whole views. */
typedef struct view_memory {
    frame_set prepared;
    bins sorted;
    kept_maps maps;

    size_t failed_view; /* the first of this thread's */
    phong_error failure;
} view_memory;

struct phong_renderer {
    const backend *code;
    pool *workers;
    view_memory *views;
    tile **tiles;
    cuda_device *gpu; /* NULL on the CPU */
    char device[16];
};

static phong_status open_device(phong_renderer *renderer, const char *name, phong_error *error) {
    int ordinal;
    TRY(ph_parse_device(name, &ordinal, error));
    (void)snprintf(renderer->device, sizeof renderer->device, ordinal < 0 ? "cpu" : "cuda:%d",
                   ordinal);
    return ordinal < 0 ? PHONG_OK : ph_cuda_create(ordinal, &renderer->gpu, error);
}

phong_renderer *phong_renderer_create(const phong_renderer_options *options, phong_error *error) {
    const phong_renderer_options wanted = options ? *options : (phong_renderer_options){0};
    const backend *code;
    if (wanted.threads < 0) {
        ph_set_error(error, PHONG_ERROR_ARGUMENT, "the number of threads cannot be negative");
        return NULL;
    }
    if (ph_choose_backend(wanted.isa, &code, error) != PHONG_OK)
        return NULL;
    phong_renderer *renderer = ph_alloc_zeroed(1, sizeof *renderer);
    if (renderer) {
        renderer->code = code;
        renderer->workers = ph_pool_create(wanted.threads);
        const size_t threads = (size_t)ph_pool_threads(renderer->workers);
        renderer->views = ph_alloc_zeroed(threads, sizeof(view_memory));
        renderer->tiles = ph_alloc_zeroed(threads, sizeof(tile *));
    }
    if (!renderer || !renderer->workers || !renderer->views || !renderer->tiles)
        (void)FAIL_MEMORY(error);
    else if (open_device(renderer, wanted.device, error) == PHONG_OK)
        return renderer;
    phong_renderer_destroy(renderer);

    return NULL;
}

void phong_renderer_destroy(phong_renderer *renderer) {
    if (!renderer)
        return;
    for (int i = 0; renderer->views && renderer->tiles && i < ph_pool_threads(renderer->workers);
         i++) {
        ph_frames_free(&renderer->views[i].prepared);
        ph_bins_free(&renderer->views[i].sorted);
        ph_maps_free(&renderer->views[i].maps);
        ph_tile_destroy(renderer->tiles[i]);
    }
    ph_cuda_destroy(renderer->gpu);
    ph_pool_destroy(renderer->workers);
    free(renderer->views);
    free(renderer->tiles);
    free(renderer);
}

phong_renderer_options phong_renderer_describe(const phong_renderer *renderer) {
    return (phong_renderer_options){ph_pool_threads(renderer->workers), renderer->code->name,
                                    renderer->device};
}

pool *ph_renderer_pool(phong_renderer *renderer) { return renderer->workers; }

drawn_view ph_renderer_last_view(const phong_renderer *renderer) {
    return (drawn_view){renderer->code, &renderer->views->prepared.color, &renderer->views->sorted,
                        renderer->tiles};
}

void phong_image_free(phong_image *image) {
    free(image->pixels);
    *image = (phong_image){0};
}

static int first_given(int first, int second) {
    if (first != 0)
        return first;
    return second != 0 ? second : DEFAULT_SIZE;
}

/* A view with no size takes that of its first image. */
static phong_status settle_size(phong_view *view, const phong_passes *targets, phong_error *error) {
    const phong_image *first = targets->albedo.pixels ? &targets->albedo : &targets->normal;
    if (targets->color.pixels || !first->pixels)
        first = &targets->color;
    view->width = first_given(view->width, first->width);
    view->height = first_given(view->height, first->height);
    if (view->width < 0 || view->height < 0)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "a picture cannot be %d x %d pixels", view->width,
                    view->height);
    if (view->width > PHONG_MAX_SIZE || view->height > PHONG_MAX_SIZE)
        return FAIL(error, PHONG_ERROR_LIMIT, "%d x %d is past the limit of %d pixels a side",
                    view->width, view->height, PHONG_MAX_SIZE);
    return PHONG_OK;
}

/* Also fills in its stride. */
static phong_status check_image(const phong_view *view, phong_image *image, phong_error *error) {
    if (!image->pixels)
        return PHONG_OK;
    if (image->width != view->width || image->height != view->height)
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "the image is %d x %d pixels, but the view is %d x %d", image->width,
                    image->height, view->width, view->height);
    if (image->stride == 0)
        image->stride = 4 * (size_t)view->width;
    if (image->stride < 4 * (size_t)view->width)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "the image's stride is less than a row of pixels");
    return PHONG_OK;
}

typedef struct views_job {
    phong_renderer *renderer;
    const phong_scene *scene;
    const phong_view *views;
    const phong_passes *passes;
    phong_image *images; /* instead of passes */
    bool on_device;
    void *stream;
} views_job;

/* A view_source. It allocates an image that has no pixels. */
static phong_status prepare_view(const void *context, size_t index, frame_set *frames,
                                 phong_passes *targets, pool *workers, phong_error *error) {
    const views_job *job = context;
    phong_view view = job->views[index];
    *targets = job->images ? (phong_passes){.color = job->images[index]} : job->passes[index];
    if (job->renderer->gpu)
        TRY(ph_cuda_check_view(&view, error));
    TRY(settle_size(&view, targets, error));
    TRY(check_image(&view, &targets->color, error));
    TRY(check_image(&view, &targets->albedo, error));
    TRY(check_image(&view, &targets->normal, error));
    TRY(ph_frame_prepare(&frames->color, job->scene, &view, workers, error));
    const size_t row = 4 * (size_t)view.width;
    if (job->images && !targets->color.pixels) {
        uint8_t *pixels = ph_alloc_aligned((size_t)view.height, row);
        if (!pixels)
            return FAIL_MEMORY(error);
        job->images[index] = targets->color = (phong_image){pixels, view.width, view.height, row};
    }
    return ph_frames_derive(frames, targets) &&
                   ph_effects_plan(&frames->planned, &frames->color,
                                   targets->color.pixels ? &view : &(phong_view){0})
               ? PHONG_OK
               : FAIL_MEMORY(error);
}

/* With workers, thread is 0 and all of them draw. Without, that thread draws alone. */
static phong_status draw_view(const views_job *job, size_t index, pool *workers, int thread,
                              phong_error *error) {
    view_memory *memory = &job->renderer->views[thread];
    phong_passes targets;
    TRY(prepare_view(job, index, &memory->prepared, &targets, workers, error));
    const map_tools tools = {job->renderer->code, &memory->sorted, workers,
                             job->renderer->tiles + thread};
    if (!ph_draw_maps(&memory->maps, &memory->prepared, &tools))
        return FAIL_MEMORY(error);
    return ph_cpu_draw(tools.code, &memory->prepared, tools.sorted, workers, tools.tiles, &targets,
                       error);
}

static void draw_whole_view(void *context, size_t index, int thread) {
    const views_job *job = context;
    view_memory *memory = &job->renderer->views[thread];
    if (memory->failed_view == SIZE_MAX &&
        draw_view(job, index, NULL, thread, &memory->failure) != PHONG_OK)
        memory->failed_view = index;
}

static phong_status draw_side_by_side(views_job *job, size_t count, phong_error *error) {
    view_memory *memories = job->renderer->views, *first = memories;
    const int threads = ph_pool_threads(job->renderer->workers);
    for (int i = 0; i < threads; i++)
        memories[i].failed_view = SIZE_MAX;
    ph_pool_run(job->renderer->workers, count, draw_whole_view, job);
    for (int i = 0; i < threads; i++)
        first = memories[i].failed_view < first->failed_view ? &memories[i] : first;
    return first->failed_view == SIZE_MAX
               ? PHONG_OK
               : FAIL(error, first->failure.status, "%s", first->failure.message);
}

static phong_status draw_views(views_job *job, size_t count, phong_error *error) {
    if (!job->renderer || !job->scene ||
        (count > 0 && (!job->views || !(job->images || job->passes))))
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "rendering needs a renderer, a scene, a view and an image");
    pool *workers = job->renderer->workers;
    if (job->on_device && !job->renderer->gpu)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "only the device cuda can leave results on a GPU");
    TRY(ph_scene_complete(job->scene, workers, error));
    if (job->renderer->gpu)
        return ph_cuda_draw(job->renderer->gpu,
                            &(cuda_order){job->scene, count, prepare_view, job, workers,
                                          job->on_device, job->stream},
                            error);

    /* Threads that each take whole views never wait for one another. They share the rest. */
    const size_t side_by_side = count - count % (size_t)ph_pool_threads(workers);
    if (side_by_side > 0)
        TRY(draw_side_by_side(job, side_by_side, error));
    for (size_t i = side_by_side; i < count; i++)
        TRY(draw_view(job, i, workers, 0, error));
    return PHONG_OK;
}

phong_status phong_render_passes(phong_renderer *renderer, const phong_scene *scene,
                                 const phong_view *views, const phong_passes *passes, size_t count,
                                 phong_error *error) {
    return draw_views(&(views_job){renderer, scene, views, .passes = passes}, count, error);
}

phong_status phong_render_on_device(phong_renderer *renderer, const phong_scene *scene,
                                    const phong_view *views, const phong_passes *passes,
                                    size_t count, void *stream, phong_error *error) {
    return draw_views(&(views_job){renderer, scene, views, passes, NULL, true, stream}, count,
                      error);
}

phong_status phong_render_views(phong_renderer *renderer, const phong_scene *scene,
                                const phong_view *views, phong_image *images, size_t count,
                                phong_error *error) {
    return draw_views(&(views_job){renderer, scene, views, .images = images}, count, error);
}

phong_status phong_render(phong_renderer *renderer, const phong_scene *scene,
                          const phong_view *view, phong_image *image, phong_error *error) {
    const phong_image given = image ? *image : (phong_image){0};
    const phong_status status = phong_render_views(renderer, scene, view, image, 1, error);
    if (status != PHONG_OK && image && !given.pixels) {
        free(image->pixels);
        *image = given;
    }
    return status;
}
