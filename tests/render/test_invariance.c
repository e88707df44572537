/* What must not change a picture: the instruction set, the scale, the place and the row stride. */
#include "render/pictures.h"
#include "render/props.h"
#include "render/textures.h"

#include <string.h>

static void check_instruction_sets_in_every_mode(stage *s) {
    build_scene(s);
    s->view.width = 101;
    for (int i = 0; i < 9; i++) {
        s->view.shading = (phong_shading)(i % 3);
        s->view.samples = 1 << i / 3 * 2;
        s->camera.ortho = i % 4 == 3;
        check_instruction_sets(s);
    }
}

STAGE_TEST(every_instruction_set_draws_the_same) {
    add_still_life(s, 40);
    check_instruction_sets_in_every_mode(s);
}

/* A blended map's alpha is a colour, which may round either way, so there is a background. */
STAGE_TEST(every_instruction_set_draws_the_same_maps) {
    add_textured_still_life(s, 40);
    set_background(s, grey(1));
    check_instruction_sets_in_every_mode(s);
}

STAGE_TEST(every_instruction_set_cuts_the_same_holes) {
    phong_material *m = &add_mapped_ring(s)->material;
    m->maps[PHONG_MAP_DIFFUSE].texture = add_clouds(s, 45, 32);
    m->alpha = PHONG_ALPHA_CUT_OUT;
    m->alpha_cutoff = 0.5F;
    s->view.height = 200;
    check_instruction_sets_in_every_mode(s);
}

/* Unlit, in random colours, so that any other winner of any sample shows. */
STAGE_TEST(every_instruction_set_picks_the_same_faces_of_a_soup) {
    model *m = add_model(s);
    make_unlit(m, 0xffffff);
    uint64_t seed = 1;
    for (uint32_t face = 0; face < 1500; face++) {
        const double size = pow(10, random_between(&seed, -2, face % 50 == 9 ? 1 : 0));
        const vec centre = random_vec(&seed, -2, 2);
        vec corners[3];
        for (int i = 0; i < 3; i++)
            corners[i] = plus(centre, random_vec(&seed, -size, size));
        add_polygon(m, corners, face % 20 < 2 ? face % 20 + 1 : 3);
    }
    paint_at_random(m, 2);
    build_scene(s);
    s->view.shading = PHONG_FLAT;
    s->view.point_size = 2.5F;
    for (s->view.samples = 1; s->view.samples <= 16; s->view.samples *= 4) {
        s->camera.near += 1.5;
        check_instruction_sets(s);
    }
}

/* Scales everything about the origin, and then moves it. */
static void move_stage(stage *s, double scale, vec offset) {
    for (size_t i = 0; i < s->model_count; i++)
        for (size_t v = 0; v < s->models[i]->mesh.vertex_count; v++) {
            double *xyz = s->models[i]->positions + 3 * v;
            xyz[0] = scale * xyz[0] + offset.x;
            xyz[1] = scale * xyz[1] + offset.y;
            xyz[2] = scale * xyz[2] + offset.z;
        }
    for (phong_light *light = s->lights; light < s->lights + s->view.light_count; light++) {
        light->position = plus(times(scale, light->position), offset);
        light->intensity *= light->kind == PHONG_DIRECTIONAL ? 1 : scale * scale;
    }
    s->camera.eye = plus(times(scale, s->camera.eye), offset);
    s->camera.target = plus(times(scale, s->camera.target), offset);
}

static phong_image draw_with_defaults(stage *s) {
    const phong_view kept = s->view;
    s->view = (phong_view){.width = kept.width, .height = kept.height};
    const phong_image image = draw(s);
    s->view = kept;
    return image;
}

/* Rounding may move a vertex by a step of snapping, and so change a sample here and there. */
static void check_moved(stage *s, double scale, vec offset) {
    clear_models(s);
    s->view.light_count = 0;
    s->camera = (phong_camera){{2.1, 2.6, 4.3}, .up = {0, 1, 0}, .fov = 35};
    add_textured_still_life(s, 12);
    const phong_image usual = draw_with_defaults(s);
    move_stage(s, scale, offset);
    assert_near(compare(usual, draw_with_defaults(s)).mean, 0, 0.05);
    assert_matches_reference(s);
}

STAGE_TEST(any_scale) {
    for (int power = -6; power <= 9; power += 3) {
        for (s->view.shading = PHONG_PHONG; s->view.shading <= PHONG_FLAT; s->view.shading++)
            check_moved(s, pow(10, power), (vec){0});
    }
}

STAGE_TEST(a_survey_far_from_the_origin) { check_moved(s, 0.05, (vec){5e6, 300, -4e6}); }

STAGE_TEST(an_instance_far_from_the_origin) {
    add_three_lights(s);
    move_stage(s, 1, (vec){5e6, 0, 0});
    model *ring = add_ring(s, 14, 8);
    ring->mesh.transforms = (double[]){1, 0, 0, 5e6, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    ring->mesh.instance_count = 1;
    assert_matches_reference(s);
}

static void check_stride(stage *s, size_t padding) {
    enum { UNTOUCHED = 0xa5 };
    const size_t row = 4 * (size_t)s->view.width, stride = row + padding;
    const size_t bytes = stride * (size_t)s->view.height - padding;
    uint8_t *memory = memset(test_malloc(bytes + 1), UNTOUCHED, bytes + 1);
    phong_image image = {memory + 1, s->view.width, s->view.height, stride};
    phong_renderer *renderer = phong_renderer_create(&s->options, NULL);
    assert_ok(phong_render(renderer, s->scene, &s->view, &image, &error));
    phong_renderer_destroy(renderer);
    assert_same_picture(image, redraw(s));
    for (size_t i = 0; i < bytes; i++)
        assert_true(i % stride < row || image.pixels[i] == UNTOUCHED);
    test_free(memory);
}

STAGE_TEST(odd_sizes_and_strides) {
    static const int sizes[][2] = {{1, 1}, {1, 70}, {3, 5}, {17, 15}, {65, 33}, {129, 67}};
    add_still_life(s, 12);
    s->camera.fov = 20;
    s->camera.target.z = 1;
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        s->view.width = sizes[i][0];
        s->view.height = sizes[i][1];
        s->view.samples = 1;
        assert_matches_reference(s);
        check_stride(s, 3 * i);
        s->view.samples = 4;
        check_stride(s, 7 * i + 1);
    }
}

STAGE_TEST(the_longest_sides) {
    for (int i = 0; i < 2; i++) {
        use_pixel_camera(s, i ? PHONG_MAX_SIZE : 2, i ? 2 : PHONG_MAX_SIZE);
        clear_models(s);
        add_rectangle(add_model(s), 1, 1, s->view.width, s->view.height, 0);
        assert_int_equal(extent_of(draw(s)).count, PHONG_MAX_SIZE - 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(every_instruction_set_draws_the_same),
        stage_test(every_instruction_set_draws_the_same_maps),
        stage_test(every_instruction_set_cuts_the_same_holes),
        stage_test(every_instruction_set_picks_the_same_faces_of_a_soup),
        stage_test(any_scale),
        stage_test(a_survey_far_from_the_origin),
        stage_test(an_instance_far_from_the_origin),
        stage_test(odd_sizes_and_strides),
        stage_test(the_longest_sides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
