#include "job/group.h"

enum {
    GROUP_BYTES = 32 << 20,
    MOST_GROUPED_PIXELS = 1 << 20, /* a larger view has tiles enough to keep threads busy */
    THREAD_BYTES = 1 << 20,        /* the pixels that stay in a core's cache */
    MAX_VIEWS_PER_THREAD = 32,
    CACHE_LINE = 64
};

/* ---- Memory ---- */

static size_t most_pixels(const job_options *options) {
    return (size_t)options->view.width * (size_t)options->view.height;
}

/* For one view. Colour is not padded, so that raw frames follow each other. */
static size_t pass_room(const job_options *options, job_pass pass) {
    const size_t bytes =
        has_pass(options, pass) ? most_pixels(options) * ph_pass_pixel_bytes(pass) : 0;
    return options->passes == 1 << PASS_COLOR ? bytes
                                              : (bytes + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
}

/* Several views for each thread spare them waiting for each other, until they outgrow the cache. */
static size_t choose_capacity(size_t pixels, size_t view_bytes, size_t threads) {
    if (pixels > MOST_GROUPED_PIXELS || 4 * pixels * threads > GROUP_BYTES)
        return 1;
    const size_t each = MIN(THREAD_BYTES, GROUP_BYTES / threads) / MAX(view_bytes, 1);
    return threads * MIN(MAX(each, 1), MAX_VIEWS_PER_THREAD);
}

static void share_memory(view_group *group, const job_options *options) {
    uint8_t *next = group->memory;
    pass_file *file = group->files;
    for (size_t i = 0; i < group->capacity; i++) {
        group->views[i] = ph_make_view(options, &group->cameras[i]);
        for (job_pass pass = 0; pass < PASS_COUNT; next += pass_room(options, pass++))
            if (has_pass(options, pass))
                (file++)->pixels = (pass_pixels){pass, next};
    }
}

phong_status ph_group_create(view_group *group, destination *to, int threads, phong_error *error) {
    const job_options *options = to->options;
    size_t view_bytes = 0;
    for (job_pass pass = 0; pass < PASS_COUNT; pass++)
        view_bytes += pass_room(options, pass);
    const size_t capacity = MIN(choose_capacity(most_pixels(options), view_bytes, (size_t)threads),
                                count_views(options));
    *group =
        (view_group){.destination = to,
                     .capacity = capacity,
                     .passes = count_passes(options),
                     .memory = ph_alloc_aligned(capacity, view_bytes),
                     .cameras = ph_alloc(capacity, sizeof(phong_camera)),
                     .views = ph_alloc(capacity, sizeof(phong_view)),
                     .targets = ph_alloc_zeroed(capacity, sizeof(phong_passes)),
                     .files = ph_alloc_zeroed(capacity * count_passes(options), sizeof(pass_file))};
    if (!group->memory || !group->cameras || !group->views || !group->targets || !group->files)
        return FAIL(error, PHONG_ERROR_MEMORY, "out of memory for a picture of %dx%d",
                    options->view.width, options->view.height);
    share_memory(group, options);
    return PHONG_OK;
}

void ph_group_free(view_group *group) {
    for (size_t i = 0; group->files && i < group->capacity * group->passes; i++)
        free(group->files[i].parts.head.data);
    free(group->memory);
    free(group->cameras);
    free(group->views);
    free(group->targets);
    free(group->files);
}

phong_status ph_group_aim(view_group *group, const view_plan *plan, size_t first,
                          phong_error *error) {
    group->first = first;
    group->count = MIN(group->capacity, count_views(plan->options) - first);
    for (size_t i = 0; i < group->count; i++) {
        phong_view *view = &group->views[i];
        TRY(ph_view_camera(plan, first + i, &group->cameras[i], error));
        ph_view_size(plan->options, first + i, &view->width, &view->height);
        for (size_t pass = 0; pass < group->passes; pass++) {
            pass_pixels *pixels = &group->files[i * group->passes + pass].pixels;
            pixels->width = view->width;
            pixels->height = view->height;
            ph_pass_attach(pixels, &group->targets[i]);
        }
    }
    return PHONG_OK;
}

/* ---- Files ---- */

static size_t count_files(const view_group *group) { return group->count * group->passes; }

static phong_status name_file(const view_group *group, size_t index, char path[PATH_MAX],
                              phong_error *error) {
    const destination *to = group->destination;
    const char *ending = ph_pass_ending(to->options, group->files[index].pixels.pass);
    return ph_name_view_file(to, group->first + index / group->passes, ending, path, error);
}

static phong_status first_failure(const view_group *group, phong_error *error) {
    for (size_t i = 0; i < count_files(group); i++) {
        if (group->files[i].error.status != PHONG_OK) {
            *error = group->files[i].error;
            return error->status;
        }
    }
    return PHONG_OK;
}

static void encode_file(const view_group *group, size_t index, pool *workers) {
    pass_file *file = &group->files[index];
    char path[PATH_MAX];
    const phong_status status = ph_pass_encode(&file->pixels, group->destination->options, workers,
                                               &file->parts, &file->error);
    if (status != PHONG_OK && !group->destination->is_shared &&
        name_file(group, index, path, NULL) == PHONG_OK)
        ph_set_error(&file->error, status, "%s: %s", path, file->error.message);
}

static void encode_alone(void *context, size_t index, int thread) {
    (void)thread;
    encode_file(context, index, NULL);
}

phong_status ph_group_encode(view_group *group, pool *workers, phong_error *error) {
    /* The threads share each picture of a single view, and raw frames leave them nothing to do. */
    if (group->count == 1 || group->destination->options->encoding.format == IMAGE_RAW)
        for (size_t i = 0; i < count_files(group); i++)
            encode_file(group, i, workers);
    else
        ph_pool_run(workers, count_files(group), encode_alone, group);
    return first_failure(group, error);
}

static void write_file(void *context, size_t index, int thread) {
    const view_group *group = context;
    pass_file *file = &group->files[index];
    char path[PATH_MAX];
    (void)thread;
    if (name_file(group, index, path, &file->error) == PHONG_OK)
        (void)ph_write_file(path, &file->parts, &file->error);
}

/* Raw frames that follow each other in memory go in one write. */
static phong_status append_files(view_group *group, phong_error *error) {
    for (size_t i = 0; i < count_files(group);) {
        file_parts run = group->files[i].parts;
        for (i++; i < count_files(group) && run.head.size == 0 &&
                  group->files[i].parts.body == (const char *)run.body + run.body_size;
             i++)
            run.body_size += group->files[i].parts.body_size;
        TRY(ph_destination_append(group->destination, &run, error));
    }
    return PHONG_OK;
}

phong_status ph_group_write(view_group *group, pool *workers, phong_error *error) {
    if (group->destination->is_shared)
        return append_files(group, error);
    ph_pool_run(workers, count_files(group), write_file, group);
    for (size_t i = 0; group->destination->written && i < count_files(group); i++) {
        char path[PATH_MAX];
        if (group->files[i].error.status != PHONG_OK)
            continue;
        TRY(name_file(group, i, path, error));
        TRY(ph_destination_note(group->destination, path, error));
    }
    return first_failure(group, error);
}
