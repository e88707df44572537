/* What building and drawing a scene do when memory runs out, and how little a warm frame needs. */
#include "allocator/failing.h"
#include "pictures.h"

enum { SIZE = 80 };

/* Creases, a quad, a concave polygon, a line, colours, and a texture that blends. */
static void set_busy_scene(stage *s) {
    model *m = add_model(s);
    POLYGON(m, {-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {0, 0, 0}, {-1, 1, 0});
    POLYGON(m, {-1, -1, 1}, {1, -1, 1}, {1, 0, 1}, {-1, 0, 1});
    add_face(m, (uint32_t[]){1, 0, 5, 6}, 4);
    add_face(m, (uint32_t[]){2, 4}, 2);
    m->mesh.smoothing = (phong_smoothing){.crease = 30, .has_crease = true};
    set_color(m, 0, (vec){1, 0, 0});
    set_uv(m, 0, 2, 1, 1);
    m->material.maps[PHONG_MAP_DIFFUSE].texture = add_texture(s, 2, 2);
    set_texel(s, 1, 0, 1, 0xffffff80);
    s->view.width = s->view.height = SIZE;
    s->view.samples = 4;
    s->view.rig = PHONG_RIG_STUDIO;
    s->view.camera = NULL;
    s->view.shadows = s->view.occlusion = s->view.ground = true;
}

static phong_status build_and_draw(const stage *s, phong_image *picture) {
    phong_error error = {PHONG_ERROR_MEMORY};
    phong_scene *scene = phong_scene_create();
    phong_renderer *renderer = phong_renderer_create(&s->options, &error);
    uint32_t texture;
    const bool failed = !scene || !renderer ||
                        phong_scene_add_texture(scene, &s->textures[0], &texture, &error) ||
                        phong_scene_add_mesh(scene, &s->models[0]->mesh, &error) ||
                        phong_render(renderer, scene, &s->view, picture, &error);
    phong_renderer_destroy(renderer);
    phong_scene_destroy(scene);
    return failed ? error.status : PHONG_OK;
}

STAGE_TEST(each_failure_is_an_error_or_changes_nothing) {
    set_busy_scene(s);
    const phong_image expected = draw(s);
    int errors = 0;
    bool reached = true;
    for (long number = 1; reached; number++) {
        phong_image picture = {0};
        fail_allocation(number);
        const phong_status status = build_and_draw(s, &picture);
        reached = stop_failing();
        if (status == PHONG_OK)
            assert_memory_equal(picture.pixels, expected.pixels, (size_t)4 * SIZE * SIZE);
        else
            assert_true(reached && status == PHONG_ERROR_MEMORY && !picture.pixels);
        errors += status != PHONG_OK;
        phong_image_free(&picture);
    }
    assert_true(errors > 40);
}

STAGE_TEST(so_is_each_failure_in_explaining_a_pixel_with_edges) {
    set_busy_scene(s);
    s->view.edges = PHONG_EDGES_POLYGON;
    const phong_image expected = draw(s);
    bool reached = true;
    for (long number = 1; reached; number++) {
        phong_renderer *renderer = phong_renderer_create(&s->options, NULL);
        phong_pixel_working working;
        build_scene(s);
        fail_allocation(number);
        const phong_status status =
            phong_explain_pixel(renderer, s->scene, &s->view, SIZE / 2, SIZE / 2, &working, NULL);
        reached = stop_failing();
        if (status == PHONG_OK)
            assert_memory_equal(working.rendered, pixel_at(expected, SIZE / 2, SIZE / 2), 4);
        else
            assert_true(reached && status == PHONG_ERROR_MEMORY);
        assert_int_equal(working.layer_count > 0, status == PHONG_OK);
        phong_pixel_working_free(&working);
        phong_renderer_destroy(renderer);
    }
}

STAGE_TEST(a_warm_frame_allocates_nothing) {
    set_busy_scene(s);
    const phong_scene *scene = build_scene(s);
    phong_renderer *renderer = phong_renderer_create(&s->options, NULL);
    phong_image picture = {0};
    assert_ok(phong_render(renderer, scene, &s->view, &picture, &error));
    fail_allocation(1);
    assert_ok(phong_render(renderer, scene, &s->view, &picture, &error));
    assert_false(stop_failing());
    phong_image_free(&picture);
    phong_renderer_destroy(renderer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(each_failure_is_an_error_or_changes_nothing),
        stage_test(so_is_each_failure_in_explaining_a_pixel_with_edges),
        stage_test(a_warm_frame_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
