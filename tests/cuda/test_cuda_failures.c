/* A GPU with little memory, and a driver that fails, which only the stand-in can be made into. */
#include "cuda/twins.h"
#include "render/textures.h"

#include <string.h>

static const phong_renderer_options on_cuda = {.threads = 1, .device = "cuda"};

static void set_small_stage(stage *s) {
    add_textured_still_life(s, 8);
    build_scene(s);
    s->view.width = s->view.height = 40;
    s->view.samples = 4;
    s->view.shadows = true;
}

/* Each try has a third less memory than the last one took. */
static void draw_in_less_memory(stage *s, int tries) {
    host_gpu_state *gpu = stand_in();
    const phong_view views[3] = {s->view, s->view, s->view};
    const size_t before = gpu->memory_used;
    size_t launches = 0;
    for (int i = 0; i < tries; i++) {
        phong_renderer *renderer = phong_renderer_create(&on_cuda, NULL);
        gpu->launches = 0;
        assert_true(assert_devices_agree(renderer, s->scene, views, 3, EVERY_PASS) > 1000);
        assert_true(gpu->launches > launches);
        launches = gpu->launches;
        gpu->memory_limit = before + (gpu->memory_used - before) * 2 / 3;
        phong_renderer_destroy(renderer);
    }
    gpu->memory_limit = 0;
}

STAGE_TEST(what_does_not_fit_is_split_until_it_does) {
    set_small_stage(s);
    draw_in_less_memory(s, 2);
    s->view.shadows = false; /* whose maps must fit whole */
    draw_in_less_memory(s, 4);
}

STAGE_TEST(a_scene_that_does_not_fit_is_an_error) {
    set_small_stage(s);
    phong_renderer *renderer = phong_renderer_create(&on_cuda, NULL);
    phong_error error;
    stand_in()->memory_limit = stand_in()->memory_used + 1000;
    assert_int_equal(phong_render(renderer, s->scene, &s->view, s->pictures, &error),
                     PHONG_ERROR_MEMORY);
    assert_string_equal(error.message, "out of memory on the GPU");
    stand_in()->memory_limit = 0;
    assert_true(assert_devices_agree(renderer, s->scene, &s->view, 1, EVERY_PASS) > 300);
    phong_renderer_destroy(renderer);
}

/* The only failure that may go unreported is that of waiting before memory is freed. */
STAGE_TEST(any_call_may_fail_and_nothing_leaks_or_is_spoilt) {
    set_small_stage(s);
    s->view.width = s->view.height = 8;
    host_gpu_state *gpu = stand_in();
    const size_t handles = gpu->handles;
    size_t call = 1;
    for (bool reached = true; reached; call++) {
        phong_error error = {0};
        gpu->calls_to_fail = call;
        gpu->failed_before_freeing = false;
        phong_renderer *renderer = phong_renderer_create(&on_cuda, &error);
        const bool reported = !renderer || phong_render(renderer, s->scene, &s->view, s->pictures,
                                                        &error) != PHONG_OK;
        reached = gpu->calls_to_fail == 0;
        gpu->calls_to_fail = 0;
        assert_true(reported ? reached && error.status == PHONG_ERROR_UNSUPPORTED
                             : !reached || gpu->failed_before_freeing);
        if (renderer)
            assert_devices_agree(renderer, s->scene, &s->view, 1, COLOR | ID);
        phong_renderer_destroy(renderer);
        assert_int_equal(gpu->handles, handles);
        assert_int_equal(gpu->contexts_pushed, 0);
    }
    assert_true(call > 50);
}

STAGE_TEST(a_scene_is_sent_once) {
    set_small_stage(s);
    size_t sent[2];
    for (int i = 0; i < 2; i++) {
        stand_in()->bytes_sent = 0;
        assert_devices_agree(cuda_renderer(), s->scene, &s->view, 1, COLOR);
        sent[i] = stand_in()->bytes_sent;
    }
    assert_true(sent[1] < sent[0] / 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {stage_test(what_does_not_fit_is_split_until_it_does),
                                       stage_test(a_scene_that_does_not_fit_is_an_error),
                                       stage_test(any_call_may_fail_and_nothing_leaks_or_is_spoilt),
                                       stage_test(a_scene_is_sent_once)};
    return cuda_renderer() && stand_in() ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
}
