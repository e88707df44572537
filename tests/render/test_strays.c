/* Faces that do not show change neither the framing nor the precision. */
#include "render/pictures.h"
#include "render/props.h"

#include <string.h>

static model *add_framed_ring(stage *s) {
    s->view.camera = NULL;
    s->view.rig = PHONG_RIG_STUDIO;
    return add_ring(s, 24, 10);
}

STAGE_TEST(a_face_with_no_area) {
    model *ring = add_framed_ring(s);
    const phong_image clean = draw(s);
    POLYGON(ring, {0, 3, 0}, {0, 3.25, 0}, {0, 3.5, 0});
    assert_true(compare(draw(s), clean).worst <= 1);
}

STAGE_TEST(collapsed_faces_at_the_origin_of_a_survey) {
    model *ring = add_framed_ring(s);
    for (size_t i = 0; i < 3 * ring->mesh.vertex_count; i++)
        ring->positions[i] += 5e6;
    const phong_image clean = draw(s);
    POLYGON(ring, {0, 0, 0}, {0, 0, 0}, {0, 0, 0});
    add_face(ring, (uint32_t[]){0, 0, (uint32_t)ring->mesh.vertex_count - 1}, 3);
    assert_same_picture(draw(s), clean);
}

STAGE_TEST(a_fully_transparent_floor) {
    add_framed_ring(s);
    const phong_image clean = draw(s);
    add_floor(s, 50, -2, 1, 1)->material.transparency = 1;
    assert_true(compare(draw(s), clean).mean < 0.01);
    s->view.material_fields = PHONG_SET_OPACITY;
    assert_int_equal(extent_of(redraw(s)).count, s->view.width * s->view.height);
}

STAGE_TEST(a_model_of_which_nothing_shows_says_so) {
    add_framed_ring(s)->material.transparency = 1;
    assert_int_equal(extent_of(draw(s)).count, 0);
    const phong_names warnings = phong_scene_describe(s->scene).warnings;
    assert_true(warnings.count == 1 && strstr(warnings.items[0], "fully transparent"));
    model *line = add_model(s);
    POLYGON(line, {1, 2, 3}, {1, 2, 3});
    assert_int_equal(phong_scene_add_mesh(s->scene, &line->mesh, NULL), PHONG_ERROR_FORMAT);
}

STAGE_TEST(a_second_listing_that_starts_at_another_corner) {
    model *m = add_model(s);
    m->material = (phong_material){.diffuse = grey(1), .unlit = true};
    POLYGON(m, {-1.3, -0.9, 0.7}, {1.1, -0.3, -0.9}, {0.1, 1.2, 0.3});
    const phong_image once = draw(s);
    add_face(m, (uint32_t[]){1, 2, 0}, 3);
    build_scene(s);
    int32_t ids[72][96][2];
    phong_renderer *renderer = phong_renderer_create(&s->options, NULL);
    assert_ok(phong_render_passes(renderer, s->scene, &s->view, &(phong_passes){.id = ids[0][0]}, 1,
                                  &error));
    phong_renderer_destroy(renderer);
    assert_true(extent_of(once).count > 500);
    for (int y = 0; y < 72; y++)
        for (int x = 0; x < 96; x++)
            assert_int_equal(ids[y][x][1], pixel_at(once, x, y)[ALPHA] ? 0 : -1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_face_with_no_area),
        stage_test(collapsed_faces_at_the_origin_of_a_survey),
        stage_test(a_fully_transparent_floor),
        stage_test(a_model_of_which_nothing_shows_says_so),
        stage_test(a_second_listing_that_starts_at_another_corner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
