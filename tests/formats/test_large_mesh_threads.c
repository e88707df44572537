/* A mesh large enough for every step from its file to its clusters to be shared out. */
#include "files.h"

#include <math.h>

enum { CELLS = 165, SIDE = CELLS + 1, TRIANGLES = 2 * CELLS * CELLS, SIZE = 96, FACET_BYTES = 50 };

static float positions[SIDE * SIDE][3];
static uint32_t indices[TRIANGLES][3];

/* Waves with creases between them. A stride above 1 lists the triangles in no order. */
static void make_terrain(size_t stride) {
    for (size_t z = 0; z < SIDE; z++)
        for (size_t x = 0; x < SIDE; x++) {
            const float height = 12 * fabsf(sinf((float)x / 9)) + 5 * cosf((float)z / 7);
            memcpy(positions[z * SIDE + x], (float[]){(float)x, height, (float)z},
                   sizeof *positions);
        }
    for (size_t i = 0; i < TRIANGLES; i++) {
        const uint32_t cell = (uint32_t)i / 2, first = cell / CELLS * SIDE + cell % CELLS;
        const uint32_t halves[2][3] = {{first, first + SIDE, first + 1},
                                       {first + 1, first + SIDE, first + SIDE + 1}};
        memcpy(indices[i * stride % TRIANGLES], halves[i % 2], sizeof *indices);
    }
}

/* With two windings, the second of each triangle comes after all the first. */
static phong_scene *load_as_stl(uint32_t windings, int threads) {
    const uint32_t count = windings * TRIANGLES;
    const size_t size = 84 + (size_t)count * FACET_BYTES;
    char *bytes = ph_alloc_zeroed(size, 1);
    memcpy(bytes + 80, &count, sizeof count);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < 3; k++)
            memcpy(bytes + 84 + i * FACET_BYTES + 12 * (k + 1),
                   positions[indices[i % TRIANGLES][i < TRIANGLES ? k : 2 - k]], sizeof *positions);
    phong_scene *scene = phong_scene_create();
    assert_ok(phong_scene_set_up(scene, (phong_vec3){0, 1, 0}, &error));
    assert_ok(phong_scene_load_memory(scene, bytes, size, "a.stl",
                                      &(phong_load_options){.threads = threads}, &error));
    assert_int_equal(phong_scene_describe(scene).vertices, 3 * (size_t)count);
    free(bytes);
    return scene;
}

static phong_scene *load_as_arrays(void) {
    phong_scene *scene = phong_scene_create();
    const phong_mesh mesh = {COUNT_OF(positions), *positions, .face_count = TRIANGLES,
                             .indices = *indices, .smoothing = {.crease = 40, .has_crease = true}};
    assert_ok(phong_scene_add_mesh(scene, &mesh, &error));
    return scene;
}

typedef struct picture {
    uint8_t bytes[4 * SIZE * SIZE];
} picture;

/* Destroys the scene. */
static picture draw_as_glass(phong_scene *scene, int threads, int samples) {
    picture result;
    phong_renderer *renderer = phong_renderer_create(&(phong_renderer_options){threads}, NULL);
    const phong_view view = {
        .samples = samples, .material_fields = PHONG_SET_OPACITY, .material.transparency = 0.5F};
    assert_ok(
        phong_render(renderer, scene, &view, &(phong_image){result.bytes, SIZE, SIZE}, &error));
    phong_renderer_destroy(renderer);
    phong_scene_destroy(scene);
    return result;
}

static void assert_within_a_level(picture a, picture b) {
    size_t covered = 0;
    for (size_t i = 0; i < sizeof a.bytes; i++) {
        assert_near(a.bytes[i], b.bytes[i], 1);
        covered += i % 4 == 3 && a.bytes[i] > 0;
    }
    assert_true(covered > SIZE * SIZE / 8);
}

TEST(a_soup_in_any_order_is_welded_alike_on_any_threads) {
    for (size_t stride = 1; stride <= 7919; stride *= 7919) {
        make_terrain(stride);
        const picture alone = draw_as_glass(load_as_stl(1, 1), 1, 4),
                      shared = draw_as_glass(load_as_stl(1, 2), 5, 4);
        assert_memory_equal(alone.bytes, shared.bytes, sizeof alone.bytes);
        assert_within_a_level(alone, draw_as_glass(load_as_arrays(), 3, 4));
    }
}

TEST(every_triangle_that_is_listed_with_both_windings_blends_once) {
    make_terrain(7919);
    const picture once = draw_as_glass(load_as_stl(1, 3), 3, 1),
                  twice = draw_as_glass(load_as_stl(2, 3), 3, 1);
    for (size_t alpha = 3; alpha < sizeof once.bytes; alpha += 4)
        assert_int_equal(once.bytes[alpha], twice.bytes[alpha]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_soup_in_any_order_is_welded_alike_on_any_threads),
        cmocka_unit_test(every_triangle_that_is_listed_with_both_windings_blends_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
