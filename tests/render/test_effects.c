/* Occlusion, the ground, and what must not change a picture that has them and shadows. */
#include "pictures.h"
#include "props.h"

#include <stdlib.h>

/* A pixel's level is then the share of the ambient light that reaches it. */
static void show_only_ambient(stage *s, int size) {
    s->view.width = s->view.height = size;
    s->view.gamma = PHONG_GAMMA_NONE;
    s->view.occlusion = true;
    s->view.material_fields = PHONG_SET_DIFFUSE;
    s->view.material.diffuse = s->ambient = grey(1);
}

static void add_block_on_floor(stage *s) {
    model *m = add_model(s);
    POLYGON(m, {-2, 0, -2}, {-2, 0, 2}, {2, 0, 2}, {2, 0, -2});
    add_box(m, (vec){-0.7, 0, -0.7}, (vec){0.7, 0.8, 0.7});
}

STAGE_TEST(convex_shapes_are_not_occluded) {
    static const char *const shapes[] = {"plane", "cube", "sphere", "sphere:8"};
    show_only_ambient(s, 128);
    for (int i = 0; i < 8; i++) {
        assert_ok(phong_scene_add_shape(build_scene(s), shapes[i / 2], NULL, &error));
        s->camera.ortho = i % 2;
        s->view.occlusion = false;
        const phong_image plain = redraw(s);
        s->view.occlusion = true;
        assert_true(compare(plain, redraw(s)).mean < 0.25);
    }
}

STAGE_TEST(a_corner_darkens_smoothly_in_every_mode) {
    add_block_on_floor(s);
    show_only_ambient(s, 256);
    s->camera.eye = (vec){0, 4, 4.5};
    const phong_image image = draw(s);
    int before = 0;
    for (int step = 0; step < 27; step++) {
        const double z = 0.74 + 0.04 * step;
        const int level = pixel_showing(s, image, (vec){0, 0, z})[RED];
        assert_true(level >= before - 1);
        for (int x = -5; x <= 5; x++) /* no noise along the wall */
            assert_near(pixel_showing(s, image, (vec){0.02 * x, 0, z})[RED], level, 3);
        before = level;
    }
    assert_in_range(pixel_showing(s, image, (vec){0, 0, 0.74})[RED], 60, 150);
    assert_int_equal(before, 255);
    assert_int_equal(pixel_showing(s, image, (vec){0, 0.8, 0})[RED], 255);
    for (s->view.shading = PHONG_GOURAUD; s->view.shading <= PHONG_FLAT; s->view.shading++)
        assert_in_range(compare(image, redraw(s)).worst, 0, 1);
}

STAGE_TEST(what_floats_far_in_front_leaves_no_halo) {
    model *m = add_model(s);
    add_rectangle(m, 0, 0, 128, 128, 0);
    add_rectangle(m, 40, 40, 90, 90, 25);
    use_pixel_camera(s, 128, 128);
    show_only_ambient(s, 128);
    s->view.samples = 4;
    assert_int_equal(count_rgba(draw(s), 0xffffffff), 128 * 128);
}

STAGE_TEST(occlusion_is_steady_as_the_camera_turns) {
    static const vec places[] = {{0, 0, 0.85}, {0, 0.15, 0.7}, {0.3, 0, 0.95}};
    add_block_on_floor(s);
    show_only_ambient(s, 192);
    build_scene(s);
    int least[3] = {255, 255, 255}, most[3] = {0};
    for (int azimuth = -60; azimuth <= 60; azimuth += 12) {
        s->camera.eye = (vec){5 * sin(azimuth * DEGREE), 3, 5 * cos(azimuth * DEGREE)};
        const phong_image image = redraw(s);
        for (int i = 0; i < 3; i++) {
            const int level = pixel_showing(s, image, places[i])[RED];
            least[i] = level < least[i] ? level : least[i];
            most[i] = level > most[i] ? level : most[i];
        }
    }
    for (int i = 0; i < 3; i++) {
        assert_true(most[i] < 240);
        assert_in_range(most[i] - least[i], 0, 25);
    }
}

STAGE_TEST(unlit_surfaces_and_other_passes_take_no_effects) {
    enum { SIZE = 64, PIXELS = SIZE * SIZE };
    add_block_on_floor(s);
    show_only_ambient(s, SIZE);
    s->view.rig = PHONG_RIG_STUDIO;
    const phong_scene *scene = build_scene(s);
    uint8_t bytes[2][9 * PIXELS];
    phong_renderer *renderer = phong_renderer_create(&s->options, NULL);
    for (int on = 0; on < 2; on++) {
        const phong_passes passes = {{bytes[on], SIZE, SIZE},
                                     {bytes[on] + (ptrdiff_t)4 * PIXELS, SIZE, SIZE},
                                     .mask = bytes[on] + (ptrdiff_t)8 * PIXELS};
        s->view.shadows = s->view.occlusion = s->view.ground = on;
        assert_ok(phong_render_passes(renderer, scene, &s->view, &passes, 1, &error));
    }
    phong_renderer_destroy(renderer);
    assert_memory_not_equal(bytes[0], bytes[1], (size_t)4 * PIXELS);
    assert_memory_equal(&bytes[0][(ptrdiff_t)4 * PIXELS], &bytes[1][(ptrdiff_t)4 * PIXELS],
                        (size_t)5 * PIXELS);

    make_unlit(s->models[0], 0x808080);
    s->view.ground = false;
    const phong_image unlit = draw(s);
    assert_int_equal(count_rgba(unlit, 0xffffffff), extent_of(unlit).count);
}

/* ---- The ground ---- */

static void add_block_on_ground(stage *s) {
    add_box(add_model(s), (vec){-0.7, 0, -0.7}, (vec){0.7, 1, 0.7});
    s->view.width = s->view.height = 160;
    s->view.samples = 4;
    s->view.ground = true;
    s->view.rig = PHONG_RIG_STUDIO;
}

STAGE_TEST(the_ground_is_darkest_at_the_contact_and_fades_to_nothing) {
    add_block_on_ground(s);
    for (int ortho = 0; ortho < 2; ortho++) {
        s->camera.ortho = ortho;
        const phong_image image = draw(s);
        int before = 255;
        for (int step = 0; step < 11; step++) {
            const uint8_t *pixel = pixel_showing(s, image, (vec){0, 0, 0.75 + 0.05 * step});
            assert_int_equal(pixel[RED] | pixel[GREEN] | pixel[BLUE], 0);
            assert_true(pixel[ALPHA] <= before && (before < 255 || pixel[ALPHA] > 20));
            before = pixel[ALPHA];
        }
        assert_int_equal(before, 0);
    }
    s->camera.eye.y = -1;
    const phong_image from_below = redraw(s);
    s->view.ground = false;
    assert_same_picture(from_below, redraw(s));
}

STAGE_TEST(the_ground_looks_the_same_on_a_colour_as_laid_over_it) {
    add_block_on_ground(s);
    s->view.samples = 1;
    const phong_image clear = draw(s);
    set_background(s, phong_hex(0xe0c080));
    const phong_image opaque = redraw(s);
    for (int i = 0; i < 160 * 160; i++) {
        const uint8_t *top = pixel_at(clear, i % 160, i / 160),
                      *both = pixel_at(opaque, i % 160, i / 160);
        assert_near(both[GREEN], (top[GREEN] * top[ALPHA] + 0xc0 * (255 - top[ALPHA])) / 255.0, 1);
        assert_int_equal(both[ALPHA], 255);
    }
}

STAGE_TEST(framing_leaves_room_for_the_ground) {
    add_block_on_ground(s);
    phong_scene *scene = build_scene(s);
    for (int i = 0; i < 12; i++) {
        assert_ok(phong_scene_set_up(scene, (vec){0, i % 2, 1 - i % 2}, &error));
        const phong_framing framing = {.camera.ortho = i % 3 == 0,
                                       .azimuth = 20 * i,
                                       .elevation = 5 + 7 * i,
                                       .turntable = i % 4 == 3,
                                       .ground = true};
        assert_ok(phong_frame_scene(scene, &framing, 1, &s->camera, &error));
        const extent e = extent_of(redraw(s));
        assert_true(e.left > 0 && e.top > 0 && e.right < 160 && e.bottom < 160);
        assert_true(e.right - e.left > 110 || e.bottom - e.top > 110);
    }
}

/* ---- All three ---- */

static void set_every_effect(stage *s) {
    add_still_life(s, 16);
    s->view.samples = 4;
    s->view.rig = PHONG_RIG_SOFT;
    s->view.shadows = s->view.occlusion = s->view.ground = true;
}

STAGE_TEST(threads_and_instruction_sets_change_nothing) {
    set_every_effect(s);
    s->view.width = 200;
    const phong_image alone = draw(s);
    s->options.threads = 3;
    assert_same_picture(alone, redraw(s));
    s->view.ground = false; /* whose alpha may round either way */
    check_instruction_sets(s);
}

STAGE_TEST(any_scale_and_place_give_the_same_picture) {
    static const double scales[] = {1, 1e-6, 3.7, 1e9}, shifts[] = {0, 0, 5e6, 0};
    set_every_effect(s);
    const phong_camera camera = s->camera;
    const phong_light lights[3] = {s->lights[0], s->lights[1], s->lights[2]};
    for (int i = 0; i < 4; i++) {
        const double k = scales[i],
                     matrix[16] = {k, 0, 0, shifts[i], 0, k, 0, 0, 0, 0, k, 0, 0, 0, 0, 1};
        s->camera.target = (vec){shifts[i], 0, 0};
        s->camera.eye = plus(times(k, camera.eye), s->camera.target);
        for (int j = 1; j < 3; j++) {
            s->lights[j].position = plus(times(k, lights[j].position), s->camera.target);
            s->lights[j].intensity = k * k * lights[j].intensity;
        }
        for (size_t j = 0; j < s->model_count; j++) {
            s->models[j]->mesh.instance_count = 1;
            s->models[j]->mesh.transforms = matrix;
        }
        const phong_image scaled = draw(s);
        assert_true(compare(s->pictures[0], scaled).mean < 0.1);
    }
}

/* One renderer keeps its maps through changes of all that they depend on, and of what they do not.
 */
STAGE_TEST(a_kept_map_gives_the_bytes_of_a_fresh_one) {
    static const double lifted[16] = {1, 0, 0, 0, 0, 1, 0, 0.4, 0, 0, 1, 0, 0, 0, 0, 1};
    set_every_effect(s);
    phong_scene *scene = build_scene(s);
    phong_renderer *renderer = phong_renderer_create(&s->options, NULL);
    for (int step = 0; step < 11; step++) {
        if (step == 2)
            s->camera = phong_turn_camera(scene, s->camera, 40);
        if (step == 3)
            s->lights[1].position.x -= 2;
        if (step == 4)
            assert_ok(phong_scene_move(scene, 0, 1, lifted, &error));
        s->view.cull = step >= 5 ? PHONG_CULL_BACK : PHONG_CULL_AUTO;
        s->view.material_fields = step >= 6 ? PHONG_SET_OPACITY : 0;
        if (step == 7)
            assert_ok(phong_scene_set_up(scene, (vec){0, 0, 1}, &error));
        s->view.width = step >= 8 ? 150 : 96;
        s->view.rig = step >= 9 ? PHONG_RIG_FIXED : PHONG_RIG_SOFT;
        if (step == 10)
            scene = build_scene(s);
        phong_image kept = {0};
        assert_ok(phong_render(renderer, scene, &s->view, &kept, &error));
        assert_same_picture(kept, redraw(s));
        phong_image_free(&kept);
    }
    phong_renderer_destroy(renderer);
}

STAGE_TEST(degenerate_scenes_and_pictures_are_drawn) {
    s->view.shadows = s->view.occlusion = s->view.ground = true;
    s->view.rig = PHONG_RIG_SOFT;
    add_light(s, PHONG_POINT, (vec){0});
    assert_int_equal(extent_of(draw(s)).count, 0);
    model *m = add_model(s);
    POLYGON(m, {0, 0, 0});
    const int dot_pixels = extent_of(draw(s)).count;
    assert_in_range(dot_pixels, 1, 16);
    POLYGON(m, {-1, 0, 0}, {1, 0, 0}, {0, 1, 0}); /* with the light on its edge */
    assert_true(extent_of(draw(s)).count > 100);
    s->camera.target.y = 0.4;
    for (int i = 0; i < 3; i++) {
        s->view.width = i == 1 ? 3000 : 1;
        s->view.height = i == 2 ? 3000 : 1;
        assert_true(extent_of(redraw(s)).count > 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(convex_shapes_are_not_occluded),
        stage_test(a_corner_darkens_smoothly_in_every_mode),
        stage_test(what_floats_far_in_front_leaves_no_halo),
        stage_test(occlusion_is_steady_as_the_camera_turns),
        stage_test(unlit_surfaces_and_other_passes_take_no_effects),
        stage_test(the_ground_is_darkest_at_the_contact_and_fades_to_nothing),
        stage_test(the_ground_looks_the_same_on_a_colour_as_laid_over_it),
        stage_test(framing_leaves_room_for_the_ground),
        stage_test(threads_and_instruction_sets_change_nothing),
        stage_test(any_scale_and_place_give_the_same_picture),
        stage_test(a_kept_map_gives_the_bytes_of_a_fresh_one),
        stage_test(degenerate_scenes_and_pictures_are_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
