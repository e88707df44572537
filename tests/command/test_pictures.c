/* The picture formats, from the command and from phong_image_save. */
#include "base/memory.h"
#include "picture.h"

#include <string.h>

#define KNOT "@knot -s 301x403 "

static difference compare_files(const char *a, const char *b) {
    return compare_pictures(read_picture(a), read_picture(b));
}

static size_t file_size(const char *path) {
    const file_bytes file = read_file(path);
    free(file.data);
    return file.size;
}

static void assert_bytes_at(const char *path, size_t offset, const char *bytes, size_t count) {
    const file_bytes file = read_file(path);
    assert_true(file.size >= offset + count);
    assert_memory_equal(file.data + offset, bytes, count);
    free(file.data);
}

TEST(the_extension_or_the_option_picks_the_format) {
    static const struct {
        const char *arguments, *path, *start;
    } CASES[] = {{"-o a.PNG", "a.PNG", "\x89PNG"},
                 {"-o a.ppm", "a.ppm", "P6\n8 8\n255\n"},
                 {"-o a.jpeg", "a.jpeg", "\xff\xd8"},
                 {"-o a.webp", "a.webp", "RIFF"},
                 {"-o a", "a", "\x89PNG"},
                 {"--format jpeg", "cube.jpg", "\xff\xd8"},
                 {"--format ppm -o a.dat", "a.dat", "P6"},
                 {"--format webp -o - > b", "b", "RIFF"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        RUN("phong render @cube -s 8 %s", CASES[i].arguments);
        assert_bytes_at(CASES[i].path, 0, CASES[i].start, strlen(CASES[i].start));
    }
}

TEST(png_is_the_same_on_any_number_of_threads) {
    RUN("phong render " KNOT "--threads 1 -o one.png");
    for (int threads = 2; threads <= 5; threads++)
        RUN("phong render " KNOT "--threads %d -o - | cmp - one.png", threads);
}

TEST(small_has_the_same_pixels_in_fewer_bytes) {
    static const char *const FORMATS[] = {"png", "png --background 0", "jpeg", "webp"};
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        RUN("phong render " KNOT "--format %s -o fast", FORMATS[i]);
        RUN("phong render " KNOT "--format %s -o small --compression small", FORMATS[i]);
        assert_int_equal(compare_files("fast", "small").largest, 0);
        assert_true(file_size("small") < file_size("fast"));
    }
}

/* A small JPEG is encoded in one piece. */
TEST(jpeg_strips_join_into_one_picture) {
    RUN("phong render @knot -s 2050x299 --distance 2 --samples 1 --threads 3 -o fast.jpg");
    RUN("phong render @knot -s 2050x299 --distance 2 --samples 1 --compression small -o small.jpg");
    assert_int_equal(compare_files("fast.jpg", "small.jpg").largest, 0);
}

TEST(png_says_what_its_bytes_mean) {
    enum { COLOR_TYPE = 25, SECOND_CHUNK = 37 };
    RUN("phong render @cube -s 8 -o a.png");
    assert_bytes_at("a.png", COLOR_TYPE, "\6", 1);
    assert_bytes_at("a.png", SECOND_CHUNK, "sRGB", 4);
    RUN("phong render @cube -s 8 -o a.png --gamma 2 --background 0");
    assert_bytes_at("a.png", COLOR_TYPE, "\2", 1);
    assert_bytes_at("a.png", SECOND_CHUNK, "gAMA\0\0\xc3\x50", 8); /* 50000 */
    RUN("phong render @cube -s 8 -o a.png --gamma none");
    assert_bytes_at("a.png", SECOND_CHUNK, "IDAT", 4);
}

TEST(formats_without_alpha_get_white) {
    RUN("phong render " KNOT "-o white.png --background 1");
    RUN("phong render " KNOT "-o a.ppm && phong render " KNOT "-o a.jpg --background transparent");
    assert_int_equal(compare_files("a.ppm", "white.png").largest, 0);
    assert_near(compare_files("a.jpg", "white.png").mean, 0, 1);
    assert_int_equal(CORNER("@cube --format ppm --background '#102030'"), 0x102030ff);
}

TEST(webp_is_lossless_unless_given_a_quality) {
    RUN("phong render " KNOT "-o a.png && phong render " KNOT "-o a.webp");
    assert_int_equal(compare_files("a.webp", "a.png").largest, 0);
    RUN("phong render " KNOT "-o white.png --background 1");
    static const char *const FORMATS[] = {"jpeg", "webp"};
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        RUN("phong render " KNOT "--background 1 --format %s --quality 95 -o good", FORMATS[i]);
        RUN("phong render " KNOT "--background 1 --format %s --quality 10 -o poor", FORMATS[i]);
        const double good = compare_files("good", "white.png").mean;
        assert_true(good > 0 && good < 1 && good < compare_files("poor", "white.png").mean);
    }
}

/* Noise does not compress, and so finds any buffer that is too short. */
static void assert_noise_survives(int width, int height, bool opaque) {
    const size_t row_bytes = 4 * (size_t)width, stride = row_bytes + 5;
    const phong_image image = {ph_alloc((size_t)height, stride), width, height, stride};
    uint64_t seed = 1;
    for (size_t i = 0; i < stride * (size_t)height; i++)
        image.pixels[i] =
            opaque && i % stride % 4 == 3 ? 255 : (uint8_t)random_between(&seed, 0, 256);
    assert_ok(phong_image_save(&image, PHONG_GAMMA_SRGB, "a.png", &error));
    assert_ok(phong_image_save(&image, PHONG_GAMMA_SRGB, "a.raw", &error));
    phong_image png = read_picture("a.png");
    const file_bytes raw = read_file("a.raw");
    assert_int_equal(raw.size, row_bytes * (size_t)height);
    assert_memory_equal(png.pixels, raw.data, raw.size);
    for (size_t y = 0; y < (size_t)height; y++)
        assert_memory_equal(raw.data + y * row_bytes, image.pixels + y * stride, row_bytes);
    phong_image_free(&png);
    free(raw.data);
    free(image.pixels);
}

TEST(saving_keeps_every_byte_at_any_shape) {
    static const int SIZES[][2] = {
        {1, 1}, {3, 2}, {333, 310}, {1, PHONG_MAX_SIZE}, {PHONG_MAX_SIZE, 3}};
    for (size_t i = 0; i < 2 * COUNT_OF(SIZES); i++)
        assert_noise_survives(SIZES[i / 2][0], SIZES[i / 2][1], i % 2);
}

TEST(saving_without_alpha_blends_over_white_in_linear_light) {
    uint8_t pixels[] = {10, 20, 30, 255, 10, 20, 30, 0, 0, 0, 255, 204};
    const phong_image image = {pixels, 3, 1};
    assert_ok(phong_image_save(&image, PHONG_GAMMA_SRGB, "a.ppm", &error));
    assert_bytes_at("a.ppm", 0, "P6\n3 1\n255\n\x0a\x14\x1e\xff\xff\xff\x7c\x7c\xff", 20);
    assert_ok(phong_image_save(&image, PHONG_GAMMA_NONE, "a.ppm", &error));
    assert_bytes_at("a.ppm", 17, "\x33\x33\xff", 3);
}

TEST(saving_refuses_what_makes_no_sense) {
    uint8_t pixels[8] = {0};
    const phong_image good = {pixels, 2, 1};
    const phong_image bad[] = {{NULL, 2, 1}, {pixels, 0, 1}, {pixels, 2, -1}, {pixels, 2, 1, 7}};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_int_equal(phong_image_save(&bad[i], 0, "a.png", NULL), PHONG_ERROR_ARGUMENT);
    assert_int_equal(phong_image_save(&good, NAN, "a.png", NULL), PHONG_ERROR_ARGUMENT);
    assert_int_equal(phong_image_save(&good, 0, "a.tif", NULL), PHONG_ERROR_ARGUMENT);
    assert_int_equal(phong_image_save(&good, 0, "no/a.png", NULL), PHONG_ERROR_FILE);
    assert_int_equal(phong_image_save(&good, 0, "", NULL), PHONG_ERROR_FILE);
    assert_folder("");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(the_extension_or_the_option_picks_the_format),
        IN_FOLDER(png_is_the_same_on_any_number_of_threads),
        IN_FOLDER(small_has_the_same_pixels_in_fewer_bytes),
        IN_FOLDER(jpeg_strips_join_into_one_picture),
        IN_FOLDER(png_says_what_its_bytes_mean),
        IN_FOLDER(formats_without_alpha_get_white),
        IN_FOLDER(webp_is_lossless_unless_given_a_quality),
        IN_FOLDER(saving_keeps_every_byte_at_any_shape),
        IN_FOLDER(saving_without_alpha_blends_over_white_in_linear_light),
        IN_FOLDER(saving_refuses_what_makes_no_sense),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
