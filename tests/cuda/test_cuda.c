/* What only a GPU has: batches, bands, queues, its copy of the scene, and results left on it. */
#include "cuda/card.h"
#include "cuda/twins.h"
#include "render/props.h"
#include "render/textures.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* The stage's view, from so many cameras round it. */
typedef struct orbit {
    phong_camera cameras[300];
    phong_view views[300];
} orbit;

static phong_view *go_round(stage *s, size_t count) {
    static orbit round;
    for (size_t i = 0; i < count; i++) {
        round.cameras[i] =
            phong_turn_camera(s->scene, s->camera, 360.0 * (double)i / (double)count);
        round.views[i] = s->view;
        round.views[i].camera = &round.cameras[i];
    }
    return round.views;
}

static size_t agree(stage *s) {
    return assert_devices_agree(cuda_renderer(), s->scene, &s->view, 1, EVERY_PASS);
}

STAGE_TEST(views_of_a_batch_may_differ_in_every_way) {
    add_textured_still_life(s, 12);
    build_scene(s);
    phong_view *views = go_round(s, 40);
    for (int i = 0; i < 40; i++) {
        views[i].width = 33 + i / 7 * 5;
        views[i].height = 31 - i / 11 * 3;
        views[i].samples = 1 << i / 5 % 3 * 2;
        views[i].shading = (phong_shading)(i / 2 % 3);
        views[i].term = (phong_term)(i / 3 % 4);
        views[i].light_count = (size_t)i % 4;
        views[i].gamma = i % 9 == 0 ? 2.2F : PHONG_GAMMA_SRGB;
        views[i].background = i % 3 ? NULL : &s->ambient;
    }
    assert_true(assert_devices_agree(cuda_renderer(), s->scene, views, 40, EVERY_PASS) > 10000);
}

/* The rig's maps change size as the camera turns, and those of the other lights are shared. */
STAGE_TEST(views_of_a_batch_have_their_own_depth_maps) {
    add_textured_still_life(s, 8);
    add_light(s, PHONG_POINT, (vec){0, 0.4, 0});
    build_scene(s);
    s->view.width = s->view.height = 32;
    s->view.shadows = true;
    s->view.rig = PHONG_RIG_STUDIO;
    phong_view *views = go_round(s, 6);
    for (int i = 0; i < 6; i++) {
        views[i].occlusion = i % 3 != 1;
        views[i].ground = i > 1;
        views[i].cull = i == 4 ? PHONG_CULL_BACK : PHONG_CULL_AUTO;
    }
    for (size_t first = 0; first < 6; first += 5)
        assert_true(assert_devices_agree(cuda_renderer(), s->scene, views + first, 6 - first,
                                         EVERY_PASS) > 300);
}

STAGE_TEST(a_long_batch_takes_several_launches) {
    add_three_lights(s);
    add_ring(s, 8, 5);
    build_scene(s);
    s->view.width = s->view.height = 16;
    assert_true(assert_devices_agree(cuda_renderer(), s->scene, go_round(s, 300), 300,
                                     COLOR | MASK) > 10000);
}

STAGE_TEST(each_pass_can_be_drawn_alone_or_beside_another) {
    add_textured_still_life(s, 8);
    build_scene(s);
    s->view.width = s->view.height = 24;
    for (s->view.samples = 1; s->view.samples <= 4; s->view.samples *= 4)
        for (unsigned wanted = 0; wanted <= EVERY_PASS; wanted++)
            if (__builtin_popcount(wanted) <= 2)
                assert_devices_agree(cuda_renderer(), s->scene, go_round(s, 2), 2, wanted);
}

STAGE_TEST(a_large_picture_is_drawn_in_bands) {
    add_three_lights(s);
    add_ring(s, 12, 8);
    s->view.width = PHONG_MAX_SIZE;
    s->view.height = 40;
    build_scene(s);
    assert_true(assert_devices_agree(cuda_renderer(), s->scene, &s->view, 1, COLOR | ID | MASK) >
                100);
}

STAGE_TEST(triangles_that_overflow_the_queues_are_still_drawn) {
    uint64_t seed = 7;
    model *heap = add_model(s);
    add_three_lights(s);
    s->view.width = s->view.height = 48;
    for (int i = 0; i < 2500; i++) {
        const vec middle = random_vec(&seed, -1, 1);
        const double size = i % 3 ? 0.8 : 3;
        vec corners[3];
        for (int k = 0; k < 3; k++)
            corners[k] = plus(middle, random_vec(&seed, -size, size));
        add_polygon(heap, corners, 3);
    }
    build_scene(s);
    assert_true(agree(s) > 2000);
}

STAGE_TEST(deep_layers_are_sorted) {
    enum { LAYERS = 301 };
    use_pixel_camera(s, 12, 9);
    add_three_lights(s);
    model *panes = add_model(s);
    panes->material.transparency = 0.98F;
    for (int i = 0; i < LAYERS; i++)
        add_rectangle(panes, 0.02 * i, 0, 12, 9 - 0.01 * i, -0.1 * (i * 117 % LAYERS));
    paint_at_random(panes, 3);
    s->view.samples = 4;
    build_scene(s);
    assert_int_equal(agree(s), 0); /* the mask leaves out faint glass */
}

STAGE_TEST(objects_move_and_deform_between_frames) {
    add_three_lights(s);
    add_floor(s, 2, -0.3, 3, 1);
    model *ring = add_ring(s, 12, 8);
    ring->mesh.deforms = true;
    build_scene(s);
    assert_ok(phong_scene_repeat(s->scene, 1, &error));
    for (int frame = 1; frame < 4; frame++) {
        const double mirrored[16] = {-0.5, 0, 0,   0, 0, 0.5, 0, 0.3 * frame,
                                     0,    0, 0.5, 0, 0, 0,   0, 1};
        assert_ok(phong_scene_move(s->scene, 2, 1, mirrored, &error));
        assert_true(agree(s) > 1000);
        for (size_t i = 0; i < ring->mesh.vertex_count; i++)
            ring->positions[3 * i + 1] += 0.2 * ring->positions[3 * i];
        assert_ok(phong_scene_deform(s->scene, 1, &ring->mesh, &error));
        assert_true(agree(s) > 1000);
    }
}

STAGE_TEST(an_empty_scene_shows_the_background) {
    set_background(s, phong_hex(0x336699));
    build_scene(s);
    assert_int_equal(agree(s), 0);
}

STAGE_TEST(one_renderer_follows_scene_after_scene) {
    for (uint32_t i = 0; i < 4; i++) {
        clear_models(s);
        s->view.light_count = 0;
        add_mapped_ring(s)->material.maps[PHONG_MAP_DIFFUSE].texture =
            add_checker(s, 16, 2, 0xff0000ffU >> 8 * i | 255, 0xffffffff);
        if (i % 2)
            add_floor(s, 2, -0.3, 3, i);
        build_scene(s);
        assert_true(agree(s) > 1000);
    }
}

STAGE_TEST(images_are_allocated_or_keep_their_stride) {
    add_still_life(s, 8);
    const phong_image expected = draw(s);
    const size_t row = 4 * (size_t)expected.width, stride = row + 3;
    uint8_t *padded = test_calloc((size_t)expected.height, stride);
    phong_image images[2] = {{0}, {padded, expected.width, expected.height, stride}};
    assert_ok(phong_render_views(cuda_renderer(), s->scene, (phong_view[]){s->view, s->view},
                                 images, 2, &error));
    assert_passes_agree(&s->view, &(phong_passes){expected}, &(phong_passes){images[0]});
    for (size_t y = 0; y < (size_t)expected.height; y++) {
        assert_memory_equal(padded + y * stride, images[0].pixels + y * row, row);
        assert_memory_equal(padded + y * stride + row, "\0\0", 3);
    }
    phong_image_free(&images[0]);
    test_free(padded);
}

STAGE_TEST(results_can_stay_on_the_gpu_in_the_callers_stream) {
    add_textured_still_life(s, 8);
    build_scene(s);
    phong_passes on_cpu, on_gpu, fetched;
    const size_t size = lay_out_passes(&s->view, EVERY_PASS, NULL, &on_cpu);
    uint8_t *host = test_malloc(2 * size);
    lay_out_passes(&s->view, EVERY_PASS, host, &on_cpu);
    lay_out_passes(&s->view, EVERY_PASS, host + size, &fetched);
    assert_ok(phong_render_passes(cpu_renderer(), s->scene, &s->view, &on_cpu, 1, &error));

    card mine = {0};
    card_buffer memory = {0};
    assert_ok(ph_card_open(&mine, 0, &error));
    assert_ok(ph_card_enter(&mine, mine.own_stream, &error));
    assert_ok(ph_card_reserve(&mine, &memory, size, &error));
    lay_out_passes(&s->view, EVERY_PASS, memory.bytes, &on_gpu);
    assert_ok(phong_render_on_device(cuda_renderer(), s->scene, &s->view, &on_gpu, 1, mine.stream,
                                     &error));
    assert_int_equal(ph_cuda.cuMemcpyDtoHAsync(host + size, memory.bytes, size, mine.stream), 0);
    assert_int_equal(ph_cuda.cuStreamSynchronize(mine.stream), 0);
    assert_passes_agree(&s->view, &on_cpu, &fetched);

    on_gpu.color.pixels++;
    const phong_passes *wrong[] = {&on_gpu, &on_cpu};
    for (int i = 0; i < 2; i++)
        assert_int_equal(
            phong_render_on_device(cuda_renderer(), s->scene, &s->view, wrong[i], 1, NULL, NULL),
            PHONG_ERROR_ARGUMENT);
    assert_int_equal(
        phong_render_on_device(cpu_renderer(), s->scene, &s->view, &on_cpu, 1, NULL, NULL),
        PHONG_ERROR_ARGUMENT);
    ph_card_release(&mine, &memory);
    assert_ok(ph_card_leave(&mine, PHONG_OK, &error));
    ph_card_close(&mine);
    test_free(host);
}

STAGE_TEST(a_view_that_is_stopped_is_left_undrawn) {
    add_ring(s, 8, 5);
    build_scene(s);
    s->view.width = s->view.height = 1;
    uint8_t mask = 7;
    const int stop = 1;
    assert_ok(phong_render_passes(cuda_renderer(), s->scene, &s->view,
                                  &(phong_passes){.mask = &mask, .stop = &stop}, 1, &error));
    assert_int_equal(mask, 7);
}

STAGE_TEST(what_only_the_cpu_draws_is_refused_by_name) {
    add_ring(s, 8, 5);
    build_scene(s);
    phong_error error;
    s->view.edges = PHONG_EDGES_FEATURE;
    assert_int_equal(phong_render(cuda_renderer(), s->scene, &s->view, s->pictures, &error),
                     PHONG_ERROR_UNSUPPORTED);
    assert_non_null(strstr(error.message, "edges"));
    assert_null(s->pictures->pixels);
    s->view.edges = PHONG_EDGES_NONE;
    assert_int_equal(phong_explain_pixel(cuda_renderer(), s->scene, &s->view, 1, 1,
                                         &(phong_pixel_working){0}, &error),
                     PHONG_ERROR_UNSUPPORTED);
    assert_non_null(strstr(error.message, "explain"));
}

STAGE_TEST(a_bad_view_in_a_batch_is_named_and_spoils_nothing) {
    add_ring(s, 8, 5);
    build_scene(s);
    s->view.width = s->view.height = 8;
    phong_view *views = go_round(s, 280);
    phong_image images[280] = {0};
    views[270].samples = views[100].samples = 3;
    for (size_t first = 0; first <= 101; first += 101) {
        phong_error error;
        assert_int_equal(phong_render_views(cuda_renderer(), s->scene, views + first, images,
                                            280 - first, &error),
                         PHONG_ERROR_ARGUMENT);
        assert_non_null(strstr(error.message, "samples, not 3"));
        for (int i = 0; i < 280; i++)
            phong_image_free(&images[i]);
    }
    assert_true(agree(s) > 10);
}

TEST(devices_have_names) {
    phong_error error;
    assert_string_equal(phong_renderer_describe(cuda_renderer()).device, "cuda:0");
    assert_string_equal(phong_renderer_describe(cpu_renderer()).device, "cpu");
    assert_null(phong_renderer_create(&(phong_renderer_options){.device = "cuda:99"}, &error));
    assert_int_equal(error.status, PHONG_ERROR_UNSUPPORTED);
    const char *const wrong[] = {"", "gpu", "cuda:", "cuda:-1", "cuda:0x", "cuda:99999999999"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        assert_null(phong_renderer_create(&(phong_renderer_options){.device = wrong[i]}, &error));
        assert_int_equal(error.status, PHONG_ERROR_ARGUMENT);
    }
}

STAGE_TEST(a_forked_child_is_told_that_it_cannot_use_cuda) {
    add_ring(s, 8, 5);
    build_scene(s);
    agree(s);
    const pid_t child = fork();
    if (child == 0) {
        phong_error drawing, creating;
        phong_render(cuda_renderer(), s->scene, &s->view, &(phong_image){0}, &drawing);
        phong_renderer_create(&(phong_renderer_options){.device = "cuda"}, &creating);
        phong_renderer_destroy(cuda_renderer());
        _exit(strstr(drawing.message, "fork") && strstr(creating.message, "fork") ? 0 : 1);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_true(agree(s) > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(views_of_a_batch_may_differ_in_every_way),
        stage_test(views_of_a_batch_have_their_own_depth_maps),
        stage_test(a_long_batch_takes_several_launches),
        stage_test(each_pass_can_be_drawn_alone_or_beside_another),
        stage_test(a_large_picture_is_drawn_in_bands),
        stage_test(triangles_that_overflow_the_queues_are_still_drawn),
        stage_test(deep_layers_are_sorted),
        stage_test(objects_move_and_deform_between_frames),
        stage_test(an_empty_scene_shows_the_background),
        stage_test(one_renderer_follows_scene_after_scene),
        stage_test(images_are_allocated_or_keep_their_stride),
        stage_test(results_can_stay_on_the_gpu_in_the_callers_stream),
        stage_test(a_view_that_is_stopped_is_left_undrawn),
        stage_test(what_only_the_cpu_draws_is_refused_by_name),
        stage_test(a_bad_view_in_a_batch_is_named_and_spoils_nothing),
        cmocka_unit_test(devices_have_names),
        stage_test(a_forked_child_is_told_that_it_cannot_use_cuda)};
    cuda_renderer();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
