#include "formats/textures.h"

#include "image/decode.h"

enum {
    MAX_DECODED_GIB = 8,    /* of one model's pictures, at 4 bytes a texel */
    MAX_FILE_GIB = 2,       /* of one picture's file */
    HEAD_BYTES = 64 << 10,  /* hold the header of nearly any picture */
    THREADS_FROM = 64 << 10 /* texels that repay starting threads */
};

typedef struct picture {
    uint32_t number;
    side_file *file; /* or NULL, for embedded bytes */
    char *name, *bytes;
    size_t size;
    image_header header;
    phong_status status; /* of the steps so far */
    char *problem;       /* what is wrong, to follow the name; NULL if memory ran out */
} picture;

typedef struct model_textures {
    LIST_OF(picture) pictures;
} model_textures;

static void release(picture *entry) {
    free(entry->name);
    free(entry->bytes);
    free(entry->problem);
}

/* Takes over the entry's bytes only if it succeeds. */
static phong_status declare(model_load *load, const char *name, picture entry, uint32_t *number) {
    if (!load->textures)
        NEED(load->textures = ph_alloc_zeroed(1, sizeof *load->textures));
    model_textures *all = load->textures;
    NEED(MAKE_ROOM(all->pictures, 1));
    TRY(ph_scene_declare_texture(load->scene, name, &entry.number, load->error));
    NEED(entry.name = ph_alloc_copy(name, strlen(name) + 1, 1));
    all->pictures.items[all->pictures.count++] = entry;
    *number = entry.number;
    return PHONG_OK;
}

phong_status ph_texture_of_file(model_load *load, side_file *file, uint32_t *number) {
    if (!file->texture)
        TRY(declare(load, file->path, (picture){.file = file}, &file->texture));
    *number = file->texture;
    return PHONG_OK;
}

phong_status ph_texture_of_bytes(model_load *load, const char *name, void *bytes, size_t size,
                                 uint32_t *number) {
    const phong_status status =
        declare(load, name, (picture){.bytes = bytes, .size = size}, number);
    if (status != PHONG_OK)
        free(bytes);
    return status;
}

/* What one step has read of a picture. */
typedef struct reading {
    input file;
    char *buffer;
    encoded_image start;
    phong_error error;
} reading;

typedef struct step {
    phong_status (*take)(const struct step *job, picture *entry, reading *read);
    phong_scene *scene;
    picture *pictures;
    pool *spare_workers; /* if there is only one picture */
} step;

/* The input's message is a path, a colon and the cause. */
static phong_status fail_unreadable(reading *read) {
    const char *cause = strrchr(read->error.message, ':');
    return FAIL(&read->error, PHONG_ERROR_FILE, "cannot be read%s", cause ? cause : "");
}

/* Reads up to limit bytes. Embedded ones are all there already. */
static phong_status read_start(const picture *entry, size_t limit, reading *read) {
    if (!entry->file) {
        read->start = (encoded_image){(const uint8_t *)entry->bytes, entry->size};
        return PHONG_OK;
    }
    const size_t size = MIN(read->file.size, limit);
    NEED(RESIZE(read->buffer, size));
    read->start = (encoded_image){(const uint8_t *)read->buffer, size};
    if (ph_input_read(&read->file, 0, size, read->buffer, &read->error) != PHONG_OK)
        return fail_unreadable(read);
    return PHONG_OK;
}

static phong_status open_picture(const picture *entry, reading *read) {
    read->file = input_of_bytes(entry->name, entry->bytes, entry->size);
    if (entry->file && ph_input_open_regular(&read->file, entry->name, &read->error) != PHONG_OK)
        return fail_unreadable(read);
    if (read->file.size > (uint64_t)MAX_FILE_GIB << 30)
        return FAIL(&read->error, PHONG_ERROR_LIMIT, "is longer than the limit of %d GiB",
                    MAX_FILE_GIB);
    return PHONG_OK;
}

static phong_status measure(const step *job, picture *entry, reading *read) {
    (void)job;
    image_header *header = &entry->header;
    phong_status status = PHONG_ERROR_FORMAT;
    for (size_t limit = HEAD_BYTES; status == PHONG_ERROR_FORMAT; limit *= 16) {
        TRY(read_start(entry, limit, read));
        status = ph_read_image_header(read->start, header, &read->error);
        if (read->start.size == read->file.size)
            break;
    }
    TRY(status);
    if (MAX(header->width, header->height) > PHONG_MAX_TEXTURE_SIZE)
        return FAIL(&read->error, PHONG_ERROR_LIMIT,
                    "is %" PRIu32 " by %" PRIu32 ", past the limit of %d texels a side",
                    header->width, header->height, PHONG_MAX_TEXTURE_SIZE);
    return read->file.size < header->least_bytes ? FAIL_CUT(&read->error) : PHONG_OK;
}

static uint64_t texels_of(const picture *entry) {
    return entry->status == PHONG_OK ? (uint64_t)entry->header.width * entry->header.height : 0;
}

static phong_status decode(const step *job, picture *entry, reading *read) {
    TRY(read_start(entry, SIZE_MAX, read));
    const phong_image image = {ph_alloc(4 * texels_of(entry) + TEXTURE_PADDING, 1),
                               (int)entry->header.width, (int)entry->header.height};
    NEED(image.pixels);
    read->start.workers = job->spare_workers;
    const phong_status status = ph_decode_image(read->start, &image, &read->error);
    if (status == PHONG_OK)
        ph_scene_fill_texture(job->scene, entry->number, image);
    else
        free(image.pixels);
    free(entry->bytes);
    entry->bytes = NULL;
    return status;
}

static void take_step(void *context, size_t index, int thread) {
    (void)thread;
    const step *job = context;
    picture *entry = &job->pictures[index];
    if (entry->status != PHONG_OK)
        return;
    reading read = {0};
    phong_status status = open_picture(entry, &read);
    if (status == PHONG_OK)
        status = job->take(job, entry, &read);
    if (status != PHONG_OK && status != PHONG_ERROR_MEMORY)
        entry->problem = ph_alloc_copy(read.error.message, strlen(read.error.message) + 1, 1);
    entry->status = status == PHONG_OK || entry->problem ? status : PHONG_ERROR_MEMORY;
    ph_input_close(&read.file);
    free(read.buffer);
}

/* The end of a path says more than its start. */
static const char *shown_name(const picture *entry) {
    const size_t length = strlen(entry->name);
    return entry->name + length - MIN(length, 300);
}

/* Of all that can be wrong with a picture, only these two end the load. */
static phong_status check_memory_and_limits(model_load *load) {
    const model_textures *all = load->textures;
    for (size_t i = 0; i < all->pictures.count; i++) {
        const picture *entry = &all->pictures.items[i];
        NEED(entry->status != PHONG_ERROR_MEMORY);
        if (entry->status == PHONG_ERROR_LIMIT)
            return FAIL(load->error, PHONG_ERROR_LIMIT, "%s: texture \"%s\" %s", load->file.name,
                        shown_name(entry), entry->problem);
    }
    return PHONG_OK;
}

static void keep_used(model_load *load) {
    model_textures *all = load->textures;
    size_t kept = 0;
    for (size_t i = 0; i < all->pictures.count; i++) {
        picture *entry = &all->pictures.items[i];
        if (entry->file && entry->file->state != SIDE_FOUND)
            entry->status = PHONG_ERROR_FILE;
        if (ph_scene_uses_texture(load->scene, entry->number))
            all->pictures.items[kept++] = *entry;
        else
            release(entry);
    }
    all->pictures.count = kept;
}

static int largest_first(const void *a, const void *b) {
    return (texels_of(a) < texels_of(b)) - (texels_of(a) > texels_of(b));
}

static int as_declared(const void *a, const void *b) {
    const uint32_t first = ((const picture *)a)->number, second = ((const picture *)b)->number;
    return (first > second) - (first < second);
}

static phong_status decode_all(model_load *load, picture *pictures, size_t count) {
    ph_pool_run(load->workers, count, take_step, &(step){measure, load->scene, pictures});
    TRY(check_memory_and_limits(load));
    uint64_t texels = 0;
    for (size_t i = 0; i < count; i++)
        texels += texels_of(&pictures[i]);
    if (4 * texels > (uint64_t)MAX_DECODED_GIB << 30)
        return FAIL(load->error, PHONG_ERROR_LIMIT,
                    "%s: past the limit of %d GiB of decoded textures", load->file.name,
                    MAX_DECODED_GIB);
    if (!load->workers && texels >= THREADS_FROM)
        NEED(load->workers = ph_pool_create(load->options.threads));
    qsort(pictures, count, sizeof *pictures, largest_first);
    ph_pool_run(load->workers, count, take_step,
                &(step){decode, load->scene, pictures, count == 1 ? load->workers : NULL});
    qsort(pictures, count, sizeof *pictures, as_declared);
    return check_memory_and_limits(load);
}

static phong_status warn(model_load *load, const picture *entry) {
    if (entry->problem)
        return ph_load_warn(load, 0, "texture \"%s\" %s", shown_name(entry), entry->problem);
    return entry->status == PHONG_OK ? PHONG_OK : ph_side_use(load, entry->file);
}

phong_status ph_textures_decode(model_load *load) {
    const model_textures *all = load->textures;
    if (all)
        keep_used(load);
    if (!all || all->pictures.count == 0)
        return PHONG_OK;
    TRY(decode_all(load, all->pictures.items, all->pictures.count));
    for (size_t i = 0; i < all->pictures.count; i++)
        TRY(warn(load, &all->pictures.items[i]));
    return PHONG_OK;
}

void ph_textures_free(model_textures *textures) {
    if (!textures)
        return;
    for (size_t i = 0; i < textures->pictures.count; i++)
        release(&textures->pictures.items[i]);
    free(textures->pictures.items);
    free(textures);
}
