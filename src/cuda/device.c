/* Prepares views on the host, cuts them into portions that fit the GPU, and brings back the
 * results.
 */
#include "base/memory.h"
#include "cuda/portion.h"

/* Fewer views are prepared sooner than threads wake. */
enum { VIEWS_PER_TASK = 16 };
/* A portion holds about this much at most. Results are copied out while the next one is drawn. */
enum { MAX_RESULT_BYTES = 16 << 20, MAX_MAP_TEXELS = 1 << 27 };

static phong_status create_trays(cuda_device *device, phong_error *error) {
    for (tray *each = device->trays; each < device->trays + 2; each++) {
        each->constants.on_host = each->results.on_host = true;
        TRY(CUDA(cuEventCreate, &each->done, CU_EVENT_DISABLE_TIMING));
    }
    return PHONG_OK;
}

static phong_status start(cuda_device *device, int ordinal, phong_error *error) {
    card *gpu = &device->gpu;
    TRY(ph_card_open(gpu, ordinal, error));
    TRY(ph_card_enter(gpu, gpu->own_stream, error));
    return ph_card_leave(gpu, create_trays(device, error), error);
}

phong_status ph_cuda_create(int ordinal, cuda_device **result, phong_error *error) {
    *result = ph_alloc_zeroed(1, sizeof **result);
    if (!*result)
        return FAIL_MEMORY(error);
    const phong_status status = start(*result, ordinal, error);
    if (status != PHONG_OK) {
        ph_cuda_destroy(*result);
        *result = NULL;
    }
    return status;
}

static void release_scratch(cuda_device *device) {
    for (scratch_name name = 0; name < SCRATCH_BUFFERS; name++)
        ph_card_release(&device->gpu, &device->scratch[name]);
    while (device->map_count > 0)
        ph_card_release(&device->gpu, &device->maps[--device->map_count].texels);
    device->clear_bytes = 0;
}

void ph_cuda_destroy(cuda_device *device) {
    if (!device)
        return;
    card *gpu = &device->gpu;
    const bool entered = gpu->finished && ph_card_enter(gpu, gpu->own_stream, NULL) == PHONG_OK;
    release_scratch(device);
    ph_mirror_free(&device->copy, gpu);
    for (tray *each = device->trays; each < device->trays + 2; each++) {
        ph_card_release(gpu, &each->constants);
        ph_card_release(gpu, &each->results);
        if (entered && each->done)
            (void)ph_cuda.cuEventDestroy(each->done);
        free(each->deliveries);
    }
    if (entered)
        (void)ph_card_leave(gpu, PHONG_OK, NULL);
    ph_card_close(gpu);
    for (size_t i = 0; i < device->view_count; i++)
        ph_frames_free(&device->views[i].frames);
    free(device->views);
    free(device->maps);
    free(device);
}

/* ---- Preparing views ---- */

typedef struct preparation {
    cuda_device *device;
    const cuda_order *order;
    size_t first;
} preparation;

static phong_status prepare_view(const preparation *job, size_t index, pool *workers,
                                 phong_error *error) {
    ready_view *view = &job->device->views[index];
    phong_passes to;
    TRY(job->order->prepare(job->order->context, job->first + index, &view->frames, &to, workers,
                            error));
    const size_t width = (size_t)view->frames.color.view.width;
    view->stop = to.stop;
    view->targets[COLOR_PLANE] = (plane_rows){to.color.pixels, to.color.stride};
    view->targets[ALBEDO_PLANE] = (plane_rows){to.albedo.pixels, to.albedo.stride};
    view->targets[NORMAL_PLANE] = (plane_rows){to.normal.pixels, to.normal.stride};
    view->targets[DEPTH_PLANE] =
        (plane_rows){(uint8_t *)to.depth, width * pixel_bytes(DEPTH_PLANE)};
    view->targets[MASK_PLANE] = (plane_rows){to.mask, width};
    view->targets[ID_PLANE] = (plane_rows){(uint8_t *)to.id, width * pixel_bytes(ID_PLANE)};
    return PHONG_OK;
}

static void prepare_range(void *context, size_t begin, size_t end) {
    const preparation *job = context;
    for (size_t i = begin; i < end; i++)
        job->device->views[i].failed = prepare_view(job, i, NULL, NULL) != PHONG_OK;
}

/* A kernel that wrote to a wrong address would end all use of the GPU in this process. */
static phong_status check_on_device(const card *gpu, const ready_view *view, phong_error *error) {
    for (plane_name name = 0; name < PLANES; name++) {
        const plane_rows to = view->targets[name];
        int ordinal = -1;
        if (!to.rows)
            continue;
        if (ph_cuda.cuPointerGetAttribute(&ordinal, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, to.rows) !=
                0 ||
            ordinal != gpu->ordinal)
            return FAIL(error, PHONG_ERROR_ARGUMENT, "a pass is not in the memory of GPU %d",
                        gpu->ordinal);
        if (name != MASK_PLANE && ((uintptr_t)to.rows | to.stride) % 4 != 0)
            return FAIL(error, PHONG_ERROR_ARGUMENT,
                        "on the GPU, rows must start at multiples of 4 bytes");
    }
    return PHONG_OK;
}

/* The first has all the workers, because it may have mip-maps to build. */
static phong_status prepare_views(preparation *job, size_t count, phong_error *error) {
    cuda_device *device = job->device;
    pool *workers = job->order->workers;
    if (!RESERVE(device->views, device->view_capacity, count))
        return FAIL_MEMORY(error);
    while (device->view_count < count)
        device->views[device->view_count++] = (ready_view){0};
    const bool side_by_side = count >= 2 * (size_t)VIEWS_PER_TASK;
    if (side_by_side && job->first == 0)
        TRY(prepare_view(job, 0, workers, error));
    if (side_by_side)
        ph_pool_run_ranges(workers, count, VIEWS_PER_TASK, prepare_range, job);
    for (size_t i = 0; i < count; i++) {
        if (!side_by_side || device->views[i].failed) /* again, for the message */
            TRY(prepare_view(job, i, workers, error));
        if (job->order->on_device)
            TRY(check_on_device(&device->gpu, &device->views[i], error));
    }
    return PHONG_OK;
}

/* ---- Drawing them ---- */

static phong_status send_portion(cuda_device *device, const portion *work, tray **through,
                                 phong_error *error) {
    packed_launch packed;
    TRY(ph_cuda_draw_maps(device, work, error));
    TRY(ph_take_tray(device, work->order->workers, through, error));
    TRY(ph_pack_portion(device, work, *through, &packed, error));
    return ph_send_tray(device, *through, &packed, error);
}

static bool is_stopped(const portion *work) {
    bool stopped = true;
    for (const ready_view *view = work->views; view < work->views + work->count; view++)
        stopped &= view->stop && *view->stop;
    return stopped;
}

static phong_status draw_portion(cuda_device *device, const portion *work, phong_error *error) {
    if (is_stopped(work))
        return PHONG_OK;
    tray *through = NULL;
    const phong_status status = send_portion(device, work, &through, error);
    if (status != PHONG_OK && through)
        through->delivery_count = 0;
    if (status != PHONG_OK) /* the GPU may still be reading a tray */
        (void)ph_cuda.cuStreamSynchronize(device->gpu.stream);
    return status;
}

/* Over all the views of a portion. 0 if no pass is wanted. */
static size_t most_rows(const cuda_order *order, const ready_view *view) {
    const view_constants *constants = &view->frames.color.view;
    const size_t width = (size_t)constants->width;
    size_t row_bytes = 0;
    for (plane_name name = 0; name < PLANES; name++)
        row_bytes += view->targets[name].rows ? width * pixel_bytes(name) : 0;
    if (row_bytes == 0)
        return 0;
    size_t texels = 1;
    for (size_t i = 0; i < view->frames.planned.map_count; i++)
        texels += texels_of(&view->frames.planned.maps[i]);
    const size_t views = MAX(MAX_MAP_TEXELS / texels, 1);
    const size_t rows = MIN(MAX_SAMPLES_AT_ONCE / (width * (size_t)constants->samples),
                            views * (size_t)constants->height);
    return order->on_device ? rows : MIN(rows, MAX_RESULT_BYTES / row_bytes);
}

/* Takes whole views where they fit, and otherwise bands of one. What the GPU has no memory for is
 * halved. */
static phong_status draw_alike(cuda_device *device, const cuda_order *order, ready_view *views,
                               size_t count, phong_error *error) {
    const size_t height = (size_t)views->frames.color.view.height;
    size_t most = most_rows(order, views);
    for (size_t done = 0; most > 0 && done < count * height;) {
        const size_t index = done / height, top = done % height;
        const portion work = {order, views + index,
                              top == 0 ? MAX(MIN(most / height, count - index), 1) : 1, (int)top,
                              (int)MIN(most, height - top)};
        const size_t rows = work.count * (size_t)work.rows;
        const phong_status status = draw_portion(device, &work, error);
        if (status == PHONG_ERROR_MEMORY && rows > 1) {
            release_scratch(device);
            most = rows / 2;
            continue;
        }
        TRY(status);
        done += rows;
    }
    return PHONG_OK;
}

static bool are_alike(const ready_view *a, const ready_view *b) {
    const view_constants *first = &a->frames.color.view, *second = &b->frames.color.view;
    bool alike = first->width == second->width && first->height == second->height &&
                 first->samples == second->samples &&
                 a->frames.planned.map_count == b->frames.planned.map_count;
    for (plane_name name = 0; name < PLANES; name++)
        alike &= !a->targets[name].rows == !b->targets[name].rows;
    return alike;
}

static phong_status draw_order(cuda_device *device, const cuda_order *order, phong_error *error) {
    /* A call that failed may have left some. */
    device->trays[0].delivery_count = device->trays[1].delivery_count = 0;
    TRY(ph_mirror_update(&device->copy, &device->gpu, order->scene, error));
    const size_t at_a_time = ph_most_views(order->scene);
    for (size_t first = 0; first < order->count; first += at_a_time) {
        const size_t count = MIN(order->count - first, at_a_time);
        TRY(prepare_views(&(preparation){device, order, first}, count, error));
        for (size_t begin = 0, end = 0; begin < count; begin = end) {
            while (end < count && are_alike(&device->views[begin], &device->views[end]))
                end++;
            TRY(draw_alike(device, order, device->views + begin, end - begin, error));
        }
    }
    for (int i = 0; !order->on_device && i < 2; i++)
        TRY(ph_take_tray(device, order->workers, &(tray *){NULL}, error));
    return PHONG_OK;
}

phong_status ph_cuda_draw(cuda_device *device, const cuda_order *order, phong_error *error) {
    card *gpu = &device->gpu;
    TRY(ph_card_enter(gpu, order->on_device ? order->stream : gpu->own_stream, error));
    return ph_card_leave(gpu, draw_order(device, order, error), error);
}
