/* The quick decoder of PNG, on what libpng writes. */
#include "base/memory.h"
#include "image/bytes.h"
#include "image/decoders.h"
#include "support/check.h"

#include <png.h>

static void collect(png_structp png, png_bytep bytes, size_t count) {
    assert_true(bytes_append(png_get_io_ptr(png), bytes, count));
}

/* Rows take filters at random. */
static byte_buffer write_file(const phong_image *image, bool has_alpha, size_t chunk_bytes,
                              uint64_t *seed) {
    byte_buffer file = {0};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &file, collect, NULL);
    png_set_compression_buffer_size(png, chunk_bytes);
    png_set_IHDR(png, info, (png_uint_32)image->width, (png_uint_32)image->height, 8,
                 has_alpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, 0, 0, 0);
    png_set_gAMA(png, info, 0.5);
    png_set_filter(png, 0, PNG_ALL_FILTERS);
    png_write_info(png, info);
    if (!has_alpha)
        png_set_filler(png, 0, PNG_FILLER_AFTER);
    for (size_t y = 0; y < (size_t)image->height; y++) {
        if (y > 0 && image->width > 1)
            png_set_filter(png, 0, PNG_FILTER_NONE << (int)random_between(seed, 0, 5));
        png_write_row(png, image->pixels + 4 * y * (size_t)image->width);
    }
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    return file;
}

/* Few levels make Paeth's predictor meet ties. */
static void check_noise(int width, int height, bool has_alpha, int levels, size_t chunk_bytes) {
    uint64_t seed = (uint64_t)width * 1000 + (uint64_t)height;
    const size_t size = 4 * (size_t)width * (size_t)height;
    const phong_image given = {malloc(size), width, height}, read = {malloc(size), width, height};
    for (size_t i = 0; i < size; i++)
        given.pixels[i] = (uint8_t)(i % 4 < 3 || has_alpha
                                        ? (int)random_between(&seed, 0, levels) * 255 / (levels - 1)
                                        : 255);
    const byte_buffer file = write_file(&given, has_alpha, chunk_bytes, &seed);
    assert_true(
        ph_decode_plain_png((encoded_image){file.data, file.size}, has_alpha ? 4 : 3, &read));
    assert_memory_equal(read.pixels, given.pixels, size);
    free(file.data);
    free(given.pixels);
    free(read.pixels);
}

TEST(every_small_size_with_tiny_chunks) {
    for (int width = 1; width <= 9; width++)
        for (int height = 1; height <= 9; height++)
            for (int has_alpha = 0; has_alpha < 2; has_alpha++)
                check_noise(width, height, has_alpha, 256, 7);
}

TEST(several_strips_and_the_widest_rows) {
    check_noise(301, 258, false, 256, 8192);
    check_noise(256, 301, true, 6, 1 << 20);
    check_noise(PHONG_MAX_TEXTURE_SIZE, 9, true, 4, 500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_small_size_with_tiny_chunks),
        cmocka_unit_test(several_strips_and_the_widest_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
