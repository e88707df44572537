#include "job/batch.h"

#include "job/views.h"

enum {
    BATCH_BYTES = 32 << 20,
    LARGEST_BATCHED_FRAME = 4 << 20, /* a larger one has tiles enough to keep threads busy */
    THREAD_BYTES = 1 << 20,          /* the pixels that stay in a core's cache */
    MAX_VIEWS_PER_THREAD = 32
};

/* Several views for each thread spare them waiting for each other, until they outgrow the cache. */
static size_t choose_capacity(size_t frame_bytes, size_t threads) {
    if (frame_bytes > LARGEST_BATCHED_FRAME || frame_bytes * threads > BATCH_BYTES)
        return 1;
    const size_t each = MIN(THREAD_BYTES, BATCH_BYTES / threads) / frame_bytes;
    return threads * MIN(MAX(each, 1), MAX_VIEWS_PER_THREAD);
}

phong_status ph_batch_create(view_batch *batch, const job_options *options, int threads,
                             phong_error *error) {
    const int width = options->view.width, height = options->view.height;
    const size_t frame_bytes = 4 * (size_t)width * (size_t)height;
    const size_t capacity =
        MIN(choose_capacity(frame_bytes, (size_t)threads), count_views(options));
    *batch = (view_batch){.capacity = capacity,
                          .frame_bytes = frame_bytes,
                          .pixels = ph_alloc_aligned(capacity, frame_bytes),
                          .cameras = ph_alloc(capacity, sizeof(phong_camera)),
                          .views = ph_alloc(capacity, sizeof(phong_view)),
                          .images = ph_alloc(capacity, sizeof(phong_image)),
                          .encoded = ph_alloc_zeroed(capacity, sizeof(encoded_picture)),
                          .encoding = &options->encoding};
    if (!batch->pixels || !batch->cameras || !batch->views || !batch->images || !batch->encoded)
        return FAIL(error, PHONG_ERROR_MEMORY, "out of memory for a picture of %dx%d", width,
                    height);
    for (size_t i = 0; i < capacity; i++) {
        batch->views[i] = ph_make_view(options, &batch->cameras[i]);
        batch->images[i] = (phong_image){batch->pixels + i * frame_bytes, width, height};
    }
    return PHONG_OK;
}

void ph_batch_free(view_batch *batch) {
    for (size_t i = 0; batch->encoded && i < batch->capacity; i++)
        free(batch->encoded[i].file.data);
    free(batch->pixels);
    free(batch->cameras);
    free(batch->views);
    free(batch->images);
    free(batch->encoded);
}

static void encode_picture(void *context, size_t index, int thread) {
    const view_batch *batch = context;
    encoded_picture *picture = &batch->encoded[index];
    (void)thread;
    picture->error.status = ph_encode_image(&batch->images[index], batch->encoding, NULL,
                                            &picture->file, &picture->error);
}

phong_status ph_batch_encode(view_batch *batch, pool *workers, phong_error *error) {
    if (batch->count == 1) /* the threads share the one picture */
        return ph_encode_image(batch->images, batch->encoding, workers, &batch->encoded->file,
                               error);
    ph_pool_run(workers, batch->count, encode_picture, batch);
    for (size_t i = 0; i < batch->count; i++) {
        if (batch->encoded[i].error.status != PHONG_OK) {
            *error = batch->encoded[i].error;
            return error->status;
        }
    }
    return PHONG_OK;
}
