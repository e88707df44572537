#include "image/save.h"

#include "frame/lights.h"
#include "image/grid.h"
#include "image/pixels.h"

static phong_status encode_over_white(const phong_image *image, const image_encoding *encoding,
                                      pool *workers, byte_buffer *file, phong_error *error) {
    const size_t row_bytes = 4 * (size_t)image->width;
    const phong_image flat = {ph_alloc((size_t)image->height, row_bytes), image->width,
                              image->height};
    if (!flat.pixels)
        return FAIL_MEMORY(error);
    memset(flat.pixels, UINT8_MAX, (size_t)image->height * row_bytes);
    phong_status status =
        phong_composite(NULL, image, encoding->gamma, &(phong_backdrop){flat.pixels}, error);
    if (status == PHONG_OK)
        status = ph_encode_image(&flat, encoding, workers, file, error);
    free(flat.pixels);
    return status;
}

static phong_status write_image(const phong_image *image, const image_encoding *encoding,
                                pool *workers, output_file *output, byte_buffer *file,
                                phong_error *error) {
    TRY(ph_format_has_alpha(encoding->format) || ph_is_opaque(image)
            ? ph_encode_image(image, encoding, workers, file, error)
            : encode_over_white(image, encoding, workers, file, error));
    TRY(ph_output_write(output, file->data, file->size, error));
    return ph_output_commit(output, error);
}

/* The pictures must be of one size, which suits the format. */
static phong_status check_images(const phong_image *images, size_t count, image_format format,
                                 phong_error *error) {
    if (!images || count == 0)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "no picture was given");
    for (const phong_image *image = images; image < images + count; image++) {
        if (!image->pixels)
            return FAIL(error, PHONG_ERROR_ARGUMENT, "a picture has no pixels");
        TRY(ph_format_check_size(format, image->width, image->height, error));
        if (image_stride(image) < 4 * (size_t)image->width || image_stride(image) > INT_MAX)
            return FAIL(error, PHONG_ERROR_ARGUMENT,
                        "a stride of %zu bytes does not suit %d pixels", image->stride,
                        image->width);
        if (image->width != images->width || image->height != images->height)
            return FAIL(error, PHONG_ERROR_ARGUMENT,
                        "the pictures must have one size, not %dx%d and %dx%d", images->width,
                        images->height, image->width, image->height);
    }
    return PHONG_OK;
}

phong_status ph_save_image(const phong_image *image, const image_encoding *encoding, pool *workers,
                           const char *path, phong_error *error) {
    TRY(ph_check_gamma(encoding->gamma, error));
    TRY(check_images(image, 1, encoding->format, error));
    output_file output;
    TRY(ph_output_open(&output, path, error));
    byte_buffer file = {0};
    const phong_status status = write_image(image, encoding, workers, &output, &file, error);
    ph_output_discard(&output);
    free(file.data);
    return status;
}

phong_status phong_image_save(const phong_image *image, float gamma, const char *path,
                              phong_error *error) {
    if (!image || !image->pixels || !path)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "saving needs pixels and a path");
    image_encoding encoding = {.gamma = gamma};
    TRY(ph_format_of_path(path, &encoding.format, error));
    return ph_save_image(image, &encoding, NULL, path, error);
}

static phong_status write_animation(animation *movie, const phong_image *frames, pool *workers,
                                    const volatile int *stop, phong_error *error) {
    const size_t count = movie->frame_count, step = 4 * (size_t)ph_pool_threads(workers);
    for (size_t i = 0, frame; (frame = ph_animation_sample(movie, i)) < count; i++)
        TRY(ph_animation_study(movie, &frames[frame], error));
    for (size_t first = 0; first < count; first += step) {
        TRY(ph_animation_add(movie, frames + first, MIN(step, count - first), workers, error));
        if (stop && *stop)
            return FAIL(error, PHONG_ERROR_FILE, "%s: stopped", movie->output->name);
    }
    return ph_output_commit(movie->output, error);
}

phong_status ph_save_animation(animation movie, const phong_image *frames, pool *workers,
                               const char *path, const volatile int *stop, phong_error *error) {
    output_file output;
    TRY(ph_output_open(&output, path, error));
    movie.output = &output;
    const phong_status status = write_animation(&movie, frames, workers, stop, error);
    ph_animation_free(&movie);
    ph_output_discard(&output);
    return status;
}

phong_status phong_animation_save(const phong_image *frames, size_t count, const char *path,
                                  const phong_animation_options *options, phong_error *error) {
    const phong_animation_options given = options ? *options : (phong_animation_options){0};
    animation movie = {{.quality = given.quality}, given.fps != 0 ? given.fps : DEFAULT_FPS, count};
    if (!path)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "saving needs a path");
    TRY(ph_format_of_path(path, &movie.encoding.format, error));
    TRY(ph_check_animation(movie.encoding.format, movie.fps, error));
    TRY(check_images(frames, count, movie.encoding.format, error));
    if (given.quality < 0 || given.quality > 100 || given.threads < 0 ||
        given.threads > MAX_THREADS)
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "the quality goes up to 100, and the threads to %d", MAX_THREADS);

    pool *workers = ph_pool_create(given.threads); /* without one, this thread does it all */
    const phong_status status = ph_save_animation(movie, frames, workers, path, NULL, error);
    ph_pool_destroy(workers);
    return status;
}

phong_status phong_image_sheet(const phong_image *images, size_t count, int columns,
                               phong_image *sheet, phong_error *error) {
    if (!sheet || columns < 0)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "a sheet needs a result, and 0 or more columns");
    TRY(check_images(images, count, IMAGE_RAW, error));
    const image_grid grid = ph_grid_for(count, columns, images->width, images->height);
    TRY(ph_grid_create(&grid, (const uint8_t[4]){0}, sheet, error));
    for (size_t i = 0; i < count; i++) {
        const phong_image cell = ph_grid_cell(&grid, sheet, i);
        ph_image_paste(&cell, &images[i]);
    }
    return PHONG_OK;
}
