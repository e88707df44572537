#include "support/check.h"

enum { WIDTH = 301, HEIGHT = 230, PIXELS = WIDTH * HEIGHT, GAP = 5 };

static uint8_t top[4 * PIXELS], before[(4 * WIDTH + GAP) * HEIGHT], after[sizeof before];

static double light_of(int level, double gamma) {
    const double value = level / 255.0;
    if (gamma != PHONG_GAMMA_SRGB)
        return pow(value, gamma);
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static double level_of(double light, double gamma) {
    if (gamma != PHONG_GAMMA_SRGB)
        return 255 * pow(light, 1 / gamma);
    return 255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055);
}

/* Runs of clear, opaque and translucent pixels, over noise. */
static void make_pictures(void) {
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof top; i++)
        top[i] = (uint8_t)random_between(&seed, 0, 256);
    for (size_t i = 0; i < PIXELS; i++)
        if (i / 40 % 3 < 2)
            top[4 * i + 3] = i / 40 % 3 ? UINT8_MAX : 0;
    for (size_t i = 0; i < sizeof before; i++)
        after[i] = before[i] = (uint8_t)random_between(&seed, 0, 256);
}

static void check_pixel(const uint8_t *over, size_t at, const phong_backdrop *backdrop,
                        float gamma) {
    if (over[3] == 0) {
        assert_memory_equal(after + at, before + at, (size_t)backdrop->channels);
        return;
    }
    const double a = over[3] / 255.0,
                 b = (backdrop->channels == 4 ? before[at + 3] / 255.0 : 1) * (1 - a);
    for (size_t i = 0; i < 3; i++) {
        const double light = a * light_of(over[backdrop->bgr ? 2 - i : i], gamma) +
                             b * light_of(before[at + i], gamma);
        assert_near(after[at + i], level_of(light / (a + b), gamma), 0.501);
    }
    if (backdrop->channels == 4)
        assert_near(after[at + 3], 255 * (a + b), 0.501);
}

TEST(blends_in_linear_light_and_keeps_what_is_uncovered) {
    static const float GAMMAS[] = {PHONG_GAMMA_SRGB, PHONG_GAMMA_NONE, 2.2F, 10};
    phong_renderer *renderer = phong_renderer_create(&(phong_renderer_options){3}, NULL);
    for (int i = 0; i < 8; i++) {
        const size_t channels = 3 + (size_t)i / 4, stride = channels * WIDTH + GAP;
        const phong_backdrop backdrop = {after, stride, (int)channels, i % 3 == 0};
        make_pictures();
        assert_ok(phong_composite(i % 2 ? NULL : renderer, &(phong_image){top, WIDTH, HEIGHT},
                                  GAMMAS[i % 4], &backdrop, &error));
        for (size_t y = 0; y < HEIGHT; y++) {
            for (size_t x = 0; x < WIDTH; x++)
                check_pixel(top + 4 * (y * WIDTH + x), y * stride + x * channels, &backdrop,
                            GAMMAS[i % 4]);
            assert_memory_equal(after + (y + 1) * stride - GAP, before + (y + 1) * stride - GAP,
                                GAP);
        }
    }
    phong_renderer_destroy(renderer);
}

TEST(refuses_layouts_that_make_no_sense) {
    const phong_image image = {top, WIDTH, HEIGHT};
    const phong_backdrop backdrops[] = {{NULL}, {after, 0, 2}, {after, 0, 5}, {after, WIDTH, 3}};
    for (size_t i = 0; i < sizeof backdrops / sizeof *backdrops; i++)
        assert_int_equal(phong_composite(NULL, &image, 0, &backdrops[i], NULL),
                         PHONG_ERROR_ARGUMENT);
    assert_int_equal(phong_composite(NULL, &image, -1, &(phong_backdrop){after}, NULL),
                     PHONG_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blends_in_linear_light_and_keeps_what_is_uncovered),
        cmocka_unit_test(refuses_layouts_that_make_no_sense)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
