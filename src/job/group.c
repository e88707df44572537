#include "job/group.h"

#include "job/views.h"

enum {
    GROUP_BYTES = 32 << 20,
    LARGEST_GROUPED_FRAME = 4 << 20, /* a larger one has tiles enough to keep threads busy */
    THREAD_BYTES = 1 << 20,          /* the pixels that stay in a core's cache */
    MAX_VIEWS_PER_THREAD = 32
};

/* Several views for each thread spare them waiting for each other, until they outgrow the cache. */
static size_t choose_capacity(size_t frame_bytes, size_t threads) {
    if (frame_bytes > LARGEST_GROUPED_FRAME || frame_bytes * threads > GROUP_BYTES)
        return 1;
    const size_t each = MIN(THREAD_BYTES, GROUP_BYTES / threads) / frame_bytes;
    return threads * MIN(MAX(each, 1), MAX_VIEWS_PER_THREAD);
}

phong_status ph_group_create(view_group *group, const job_options *options, int threads,
                             phong_error *error) {
    const int width = options->view.width, height = options->view.height;
    const size_t frame_bytes = 4 * (size_t)width * (size_t)height;
    const size_t capacity =
        MIN(choose_capacity(frame_bytes, (size_t)threads), count_views(options));
    *group = (view_group){.capacity = capacity,
                          .frame_bytes = frame_bytes,
                          .pixels = ph_alloc_aligned(capacity, frame_bytes),
                          .cameras = ph_alloc(capacity, sizeof(phong_camera)),
                          .views = ph_alloc(capacity, sizeof(phong_view)),
                          .images = ph_alloc(capacity, sizeof(phong_image)),
                          .encoded = ph_alloc_zeroed(capacity, sizeof(encoded_picture)),
                          .encoding = &options->encoding};
    if (!group->pixels || !group->cameras || !group->views || !group->images || !group->encoded)
        return FAIL(error, PHONG_ERROR_MEMORY, "out of memory for a picture of %dx%d", width,
                    height);
    for (size_t i = 0; i < capacity; i++) {
        group->views[i] = ph_make_view(options, &group->cameras[i]);
        group->images[i] = (phong_image){group->pixels + i * frame_bytes, width, height};
    }
    return PHONG_OK;
}

void ph_group_free(view_group *group) {
    for (size_t i = 0; group->encoded && i < group->capacity; i++)
        free(group->encoded[i].file.data);
    free(group->pixels);
    free(group->cameras);
    free(group->views);
    free(group->images);
    free(group->encoded);
}

static void encode_picture(void *context, size_t index, int thread) {
    const view_group *group = context;
    encoded_picture *picture = &group->encoded[index];
    (void)thread;
    picture->error.status = ph_encode_image(&group->images[index], group->encoding, NULL,
                                            &picture->file, &picture->error);
}

phong_status ph_group_encode(view_group *group, pool *workers, phong_error *error) {
    if (group->count == 1) /* the threads share the one picture */
        return ph_encode_image(group->images, group->encoding, workers, &group->encoded->file,
                               error);
    ph_pool_run(workers, group->count, encode_picture, group);
    for (size_t i = 0; i < group->count; i++) {
        if (group->encoded[i].error.status != PHONG_OK) {
            *error = group->encoded[i].error;
            return error->status;
        }
    }
    return PHONG_OK;
}
