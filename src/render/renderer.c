#include "render/renderer.h"

#include "base/memory.h"
#include "cpu/schedule.h"

enum { DEFAULT_SIZE = 1024 };

/* What drawing one view needs. Each thread has one, for the times when it takes whole views. */
typedef struct view_memory {
    frame prepared;
    bins sorted;
    size_t failed_view; /* the first of this thread's */
    phong_error failure;
} view_memory;

struct phong_renderer {
    const backend *code;
    pool *workers;
    view_memory *views;
    tile **tiles;
};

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
        if (renderer->workers && renderer->views && renderer->tiles)
            return renderer;
    }
    phong_renderer_destroy(renderer);
    (void)FAIL_MEMORY(error);
    return NULL;
}

void phong_renderer_destroy(phong_renderer *renderer) {
    if (!renderer)
        return;
    for (int i = 0; renderer->views && renderer->tiles && i < ph_pool_threads(renderer->workers);
         i++) {
        ph_frame_free(&renderer->views[i].prepared);
        ph_bins_free(&renderer->views[i].sorted);
        ph_tile_destroy(renderer->tiles[i]);
    }
    ph_pool_destroy(renderer->workers);
    free(renderer->views);
    free(renderer->tiles);
    free(renderer);
}

phong_renderer_options phong_renderer_describe(const phong_renderer *renderer) {
    return (phong_renderer_options){ph_pool_threads(renderer->workers), renderer->code->name};
}

pool *ph_renderer_pool(phong_renderer *renderer) { return renderer->workers; }

void phong_image_free(phong_image *image) {
    free(image->pixels);
    *image = (phong_image){0};
}

static int first_given(int first, int second) {
    if (first != 0)
        return first;
    return second != 0 ? second : DEFAULT_SIZE;
}

/* Fills in the size of both, and the image's stride. */
static phong_status agree_on_size(phong_view *view, phong_image *image, phong_error *error) {
    const int width = first_given(view->width, image->width),
              height = first_given(view->height, image->height);
    if (width < 0 || height < 0)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "a picture cannot be %d x %d pixels", width,
                    height);
    if (width > PHONG_MAX_SIZE || height > PHONG_MAX_SIZE)
        return FAIL(error, PHONG_ERROR_LIMIT, "%d x %d is past the limit of %d pixels a side",
                    width, height, PHONG_MAX_SIZE);
    if (image->pixels && (image->width != width || image->height != height))
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "the image is %d x %d pixels, but the view is %d x %d", image->width,
                    image->height, width, height);
    if (!image->pixels || image->stride == 0)
        image->stride = 4 * (size_t)width;
    if (image->stride < 4 * (size_t)width)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "the image's stride is less than a row of pixels");
    view->width = image->width = width;
    view->height = image->height = height;
    return PHONG_OK;
}

/* With workers, thread is 0 and all of them draw. Without, that thread draws alone. */
static phong_status draw_view(phong_renderer *renderer, pool *workers, int thread,
                              const phong_scene *scene, phong_view view, phong_image *image,
                              phong_error *error) {
    view_memory *memory = &renderer->views[thread];
    phong_image target = *image;
    TRY(agree_on_size(&view, &target, error));
    TRY(ph_frame_prepare(&memory->prepared, scene, &view, workers, error));
    if (!target.pixels)
        target.pixels = ph_alloc_aligned((size_t)target.height, target.stride);
    if (!target.pixels)
        return FAIL_MEMORY(error);
    const phong_status status = ph_cpu_draw(renderer->code, &memory->prepared, &memory->sorted,
                                            workers, renderer->tiles + thread, &target, error);
    if (!image->pixels && status == PHONG_OK)
        *image = target;
    else if (!image->pixels)
        free(target.pixels);
    return status;
}

typedef struct views_job {
    phong_renderer *renderer;
    const phong_scene *scene;
    const phong_view *views;
    phong_image *images;
} views_job;

static void draw_whole_view(void *context, size_t index, int thread) {
    const views_job *job = context;
    view_memory *memory = &job->renderer->views[thread];
    if (memory->failed_view == SIZE_MAX &&
        draw_view(job->renderer, NULL, thread, job->scene, job->views[index], &job->images[index],
                  &memory->failure) != PHONG_OK)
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

phong_status phong_render_views(phong_renderer *renderer, const phong_scene *scene,
                                const phong_view *views, phong_image *images, size_t count,
                                phong_error *error) {
    if (!renderer || !scene || (count > 0 && (!views || !images)))
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "rendering needs a renderer, a scene, a view and an image");
    TRY(ph_scene_complete(scene, renderer->workers, error));
    /* Threads that each take whole views never wait for one another. They share the rest. */
    const size_t threads = (size_t)ph_pool_threads(renderer->workers),
                 side_by_side = count - count % threads;
    if (side_by_side > 0)
        TRY(draw_side_by_side(&(views_job){renderer, scene, views, images}, side_by_side, error));
    for (size_t i = side_by_side; i < count; i++)
        TRY(draw_view(renderer, renderer->workers, 0, scene, views[i], &images[i], error));
    return PHONG_OK;
}

phong_status phong_render(phong_renderer *renderer, const phong_scene *scene,
                          const phong_view *view, phong_image *image, phong_error *error) {
    return phong_render_views(renderer, scene, view, image, 1, error);
}
