/* What the shading modes and the colour rules promise, seen in pictures. */
#include "render/pictures.h"
#include "render/props.h"

STAGE_TEST(gouraud_loses_a_highlight_inside_a_triangle) {
    model *m = add_model(s);
    POLYGON(m, {-1.5, -1, 0}, {1.5, -1, 0}, {0, 1.5, 0});
    m->material = (phong_material){.specular = grey(1), .shininess = 100};
    s->camera.eye = add_light(s, PHONG_POINT, (vec){0, 0, 4})->position;
    s->lights[0].intensity = 16;
    assert_in_range(pixel_at(draw(s), 48, 36)[RED], 250, 255);
    s->view.shading = PHONG_GOURAUD;
    const phong_image lost = redraw(s);
    assert_int_equal(pixel_at(lost, 48, 36)[ALPHA], 255);
    assert_int_equal(brightest(lost, RED), 0);
}

STAGE_TEST(twice_the_distance_gives_a_quarter_of_the_light) {
    use_pixel_camera(s, 9, 9);
    s->view.gamma = PHONG_GAMMA_NONE;
    model *m = add_model(s);
    add_rectangle(m, 0, 0, 9, 9, 0);
    m->material = (phong_material){.diffuse = grey(240 / 255.0F)};
    phong_light *light = add_light(s, PHONG_POINT, (vec){4.5, -4.5, 1});
    for (int expected = 240; expected >= 15; expected /= 4) {
        assert_int_equal(pixel_at(draw(s), 4, 4)[RED], expected);
        light->position.z *= 2;
    }
}

static model *add_warped_quad(stage *s, double warp) {
    model *m = add_model(s);
    POLYGON(m, {-1.5, -1, 0}, {1.5, -1, warp}, {0.8, 1, 0}, {-0.6, 1.2, warp});
    paint_at_random(m, 1);
    for (size_t i = 0; i < 4; i++)
        set_normal(m, i, (vec){m->positions[3 * i], m->positions[3 * i + 1], 2});
    add_three_lights(s);
    return m;
}

STAGE_TEST(a_flat_shaded_quad_has_one_colour) {
    add_warped_quad(s, 0.5);
    s->view.shading = PHONG_FLAT;
    const phong_image image = draw(s);
    assert_true(brightest(image, RED) > 50);
    assert_int_equal(count_rgba(image, rgba_at(image, 48, 36)), extent_of(image).count);
}

static int change_from_next_first_corner(stage *s, model *quad) {
    const phong_image before = draw(s);
    for (int i = 0; i < 4; i++)
        quad->indices[i] = (quad->indices[i] + 1) % 4;
    return compare(before, draw(s)).worst;
}

STAGE_TEST(only_a_split_quad_shows_its_diagonal) {
    model *quad = add_warped_quad(s, 0);
    for (; s->view.shading <= PHONG_GOURAUD; s->view.shading++) {
        s->view.quads = PHONG_QUADS_BILINEAR;
        assert_in_range(change_from_next_first_corner(s, quad), 0, 1);
        s->view.quads = PHONG_QUADS_SPLIT;
        assert_in_range(change_from_next_first_corner(s, quad), 10, 255);
    }
}

STAGE_TEST(every_unlit_grey_keeps_its_value) {
    use_pixel_camera(s, 2, 1);
    model *m = add_model(s);
    add_rectangle(m, -1, -1, 1, 2, 0);
    const float gammas[] = {PHONG_GAMMA_SRGB, PHONG_GAMMA_NONE, 2.2F};
    for (uint32_t level = 0; level < 256; level++) {
        make_unlit(m, level * 0x010101);
        set_background(s, phong_hex((255 - level) * 0x010101));
        build_scene(s);
        for (int i = 0; i < 6; i++) {
            s->view.gamma = gammas[i / 2];
            s->view.samples = i % 2 ? 4 : 1;
            const phong_image image = redraw(s);
            assert_int_equal(rgba_at(image, 0, 0), level * 0x01010100 + 255);
            assert_int_equal(rgba_at(image, 1, 0), (255 - level) * 0x01010100 + 255);
        }
    }
}

static int count_partly_covered(phong_image image, uint32_t rrggbb) {
    int count = 0;
    for (uint32_t alpha = 1; alpha < 255; alpha++)
        count += count_rgba(image, rrggbb << 8 | alpha);
    return count;
}

STAGE_TEST(an_edge_on_a_transparent_background_has_no_rim) {
    model *ring = add_ring(s, 20, 10);
    make_unlit(ring, 0xc86414);
    for (s->view.samples = 4; s->view.samples <= 16; s->view.samples *= 4) {
        const phong_image image = draw(s);
        const int edge = count_partly_covered(image, 0xc86414);
        assert_true(edge > 100);
        assert_int_equal(edge + count_rgba(image, 0xc86414ff), extent_of(image).count);
    }
}

STAGE_TEST(samples_are_clamped_and_then_averaged_in_linear_light) {
    use_pixel_camera(s, 1, 1);
    model *m = add_model(s);
    add_rectangle(m, -1, -1, 0.5, 2, 0);
    m->material = (phong_material){.emissive = grey(50)};
    set_background(s, grey(0));
    s->view.samples = 4;
    assert_int_equal(rgba_at(draw(s), 0, 0), 0xbcbcbcff);
}

/* One mesh, one material and parallel normals: only depth tells the two surfaces apart. */
STAGE_TEST(an_ear_in_front_of_a_body_is_anti_aliased) {
    use_pixel_camera(s, 16, 16);
    s->view.gamma = PHONG_GAMMA_NONE;
    model *m = add_model(s);
    add_rectangle(m, 0, 0, 16, 16, 0);
    add_rectangle(m, 8.5, 0, 16, 16, 8);
    m->material = (phong_material){.diffuse = grey(1)};
    add_light(s, PHONG_POINT, (vec){8.5, -8.5, 16})->intensity = 64;
    for (s->view.samples = 4; s->view.samples <= 16; s->view.samples *= 4)
        assert_near(pixel_at(draw(s), 8, 8)[RED], (255 + 255 / 4.0) / 2, 1);
}

STAGE_TEST(a_view_overrides_only_the_chosen_fields) {
    model *ring = add_ring(s, 14, 8);
    add_three_lights(s);
    s->view.material =
        (phong_material){phong_hex(0x3366cc),   grey(0.9F), grey(0.1F), grey(0.7F), true, 60,
                         PHONG_HIGHLIGHT_BLINN, 0.25F};
    s->view.material_fields = PHONG_SET_DIFFUSE | PHONG_SET_SHININESS;
    const phong_image some = draw(s);
    s->view.material_fields = 2 * PHONG_SET_OPACITY - 1;
    const phong_image all = redraw(s);

    s->view.material_fields = 0;
    ring->material.diffuse = s->view.material.diffuse;
    ring->material.shininess = s->view.material.shininess;
    assert_same_picture(some, draw(s));
    ring->material = s->view.material;
    assert_same_picture(all, draw(s));
}

STAGE_TEST(an_automatic_intensity_delivers_one_at_the_centre) {
    use_pixel_camera(s, 9, 9);
    model *m = add_model(s);
    add_rectangle(m, 0, 0, 9, 9, 0);
    m->material = (phong_material){.diffuse = phong_hex(0xc8c8c8)};
    add_light(s, PHONG_POINT, (vec){4.5, -4.5, 700})->intensity = PHONG_AUTO_INTENSITY;
    assert_int_equal(rgba_at(draw(s), 4, 4), 0xc8c8c8ff);
    s->lights[0].kind = PHONG_SPOT;
    s->lights[0].direction = (vec){0};
    assert_int_equal(rgba_at(redraw(s), 4, 4), 0xc8c8c8ff);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(gouraud_loses_a_highlight_inside_a_triangle),
        stage_test(twice_the_distance_gives_a_quarter_of_the_light),
        stage_test(a_flat_shaded_quad_has_one_colour),
        stage_test(only_a_split_quad_shows_its_diagonal),
        stage_test(every_unlit_grey_keeps_its_value),
        stage_test(an_edge_on_a_transparent_background_has_no_rim),
        stage_test(samples_are_clamped_and_then_averaged_in_linear_light),
        stage_test(an_ear_in_front_of_a_body_is_anti_aliased),
        stage_test(a_view_overrides_only_the_chosen_fields),
        stage_test(an_automatic_intensity_delivers_one_at_the_centre),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
