/* What textures must look like, stated without the reference renderer. */
#include "render/pictures.h"
#include "render/props.h"
#include "render/textures.h"

#include <string.h>

enum { SIDE = 16 };

static void assert_all(phong_image image, uint32_t rgba) {
    assert_int_equal(rgba_at(image, 0, 0), rgba);
    assert_int_equal(count_rgba(image, rgba), image.width * image.height);
}

/* On one triangle, because a pixel that an edge crosses need not be shaded at its centre. */
STAGE_TEST(a_texel_for_each_pixel_comes_out_as_it_went_in) {
    model *poster = add_poster(s, 37, 21, add_noise(s, 37, 21, 0x000000ff, 0xffffffff));
    poster->mesh.face_count = poster->corner_count = 0;
    POLYGON(poster, {0, 0, 0}, {0, -3 * 21, 0}, {3 * 37, 0, 0});
    set_uv(poster, 0, 4, 0, 1);
    set_uv(poster, 0, 5, 0, -2);
    set_uv(poster, 0, 6, 3, 1);
    for (int i = 0; i < 6; i++) {
        s->view.shading = (phong_shading)(i % 3);
        s->view.samples = i < 3 ? 1 : 4; /* the middle of 16 is not the pixel's */
        assert_same_picture(draw(s), s->textures[0]);
    }
}

STAGE_TEST(a_texture_is_copied_through_its_stride) {
    model *poster = add_poster(s, 5, 3, add_confetti(s, 5, 3));
    enum { ROW = 4 * 5, STRIDE = ROW + 3 };
    phong_image padded = {test_malloc(2 * STRIDE + ROW), 5, 3, STRIDE};
    for (int y = 0; y < 3; y++)
        memcpy(padded.pixels + (size_t)y * STRIDE, pixel_at(s->textures[0], 0, y), ROW);
    s->scene = phong_scene_create();
    assert_ok(phong_scene_add_texture(s->scene, &padded,
                                      &poster->material.maps[PHONG_MAP_DIFFUSE].texture, &error));
    test_free(padded.pixels);
    assert_ok(phong_scene_add_mesh(s->scene, &poster->mesh, &error));
    assert_same_picture(redraw(s), s->textures[0]);
}

STAGE_TEST(a_distant_checker_is_half_the_light) {
    phong_map *map =
        add_poster(s, SIDE, SIDE, add_checker(s, 64, 1, 0x000000ff, 0xffffffff))->material.maps;
    for (int i = 0; i < 6; i++) {
        set_repeats(map, powf(3.3F, (float)i));
        s->view.samples = 1 << i % 3 * 2;
        assert_all(draw(s), 0xbcbcbcff);
    }
    s->view.gamma = PHONG_GAMMA_NONE;
    assert_near(brightest(redraw(s), RED), 127.5, 0.5);
    s->view.gamma = PHONG_GAMMA_SRGB;
    assert_all(redraw(s), 0xbcbcbcff);
}

/* The last row and column would be lost by a plain average of pairs. */
STAGE_TEST(every_texel_of_an_odd_texture_counts_toward_its_mean) {
    const uint32_t texture = add_checker(s, 3, 3, 0x000000ff, 0);
    set_texel(s, texture, 2, 2, 0xff0000ff);
    set_texel(s, texture, 0, 0, 0x00ff00ff);
    set_texel(s, texture, 1, 1, 0x0000ffff);
    set_repeats(add_poster(s, SIDE, SIDE, texture)->material.maps, 100);
    assert_all(draw(s), 0x5e5e5eff); /* a ninth of the light */
}

STAGE_TEST(without_coordinates_a_map_shows_its_mean) {
    model *poster = add_poster(s, SIDE, SIDE, add_checker(s, 8, 4, 0xff0000ff, 0x0000ffff));
    poster->mesh.uvs[0] = NULL;
    for (s->view.shading = PHONG_PHONG; s->view.shading <= PHONG_FLAT; s->view.shading++)
        assert_all(draw(s), 0xbc00bcff);
}

STAGE_TEST(a_still_life_without_coordinates) {
    add_textured_still_life(s, 12);
    for (size_t i = 0; i < s->model_count; i++)
        s->models[i]->mesh.uvs[0] = s->models[i]->mesh.uvs[1] = NULL;
    check_each_shading(s);
}

STAGE_TEST(a_diffuse_map_never_tints_the_highlight) {
    model *ring = add_mapped_ring(s);
    ring->material = (phong_material){.specular = grey(0.8F), .shininess = 6};
    const uint32_t red = add_noise(s, 8, 8, 0x000000ff, 0xff0000ff);
    for (s->view.shading = PHONG_PHONG; s->view.shading <= PHONG_FLAT; s->view.shading++) {
        ring->material.diffuse = grey(0);
        ring->material.maps[PHONG_MAP_DIFFUSE].texture = 0;
        const phong_image highlights = draw(s);
        ring->material.diffuse = grey(1);
        ring->material.maps[PHONG_MAP_DIFFUSE].texture = red;
        const phong_image mapped = draw(s);
        assert_true(brightest(highlights, BLUE) > 100 && compare(highlights, mapped).mean > 10);
        for (int i = 0; i < 4 * mapped.width * mapped.height; i++)
            if (i % 4 != RED)
                assert_near(mapped.pixels[i], highlights.pixels[i], 1);
    }
}

STAGE_TEST(normal_and_bump_maps_act_only_in_phong_shading) {
    phong_map *maps = add_mapped_ring(s)->material.maps;
    const uint32_t texture = add_dents(s, 16, 16);
    for (int i = 0; i < 6; i++) {
        phong_map *map = &maps[i < 3 ? PHONG_MAP_NORMAL : PHONG_MAP_BUMP];
        s->view.shading = (phong_shading)(i % 3);
        const phong_image plain = draw(s);
        *map = (phong_map){texture, .strength = i < 3 ? 1 : 20};
        const difference d = compare(plain, draw(s));
        assert_true(s->view.shading == PHONG_PHONG ? d.mean > 3 : d.worst <= 1);
        map->texture = 0;
    }
}

/* N.L under a light from one side, 45 degrees up. */
static double lit_from(stage *s, double right, double up) {
    s->view.light_count = 0;
    add_light(s, PHONG_DIRECTIONAL, (vec){-right, -up, -1});
    s->view.gamma = PHONG_GAMMA_NONE;
    const uint8_t *centre = pixel_at(draw(s), SIDE / 2, SIDE / 2);
    return centre[RED] / 255.0;
}

STAGE_TEST(red_leans_a_normal_to_the_right_and_green_to_the_top) {
    model *poster = add_poster(s, SIDE, SIDE, 0);
    poster->material.unlit = false;
    const uint32_t texture = poster->material.maps[PHONG_MAP_NORMAL].texture = add_texture(s, 1, 1);
    set_texel(s, texture, 0, 0, 0xda80daff);
    assert_near(lit_from(s, 1, 0), 1, 0.01);
    set_texel(s, texture, 0, 0, 0x80dadaff);
    assert_near(lit_from(s, 0, 1), 1, 0.01);
}

/* White is 10.24 texels high, so 25 levels a texel are a slope of 45 degrees. */
STAGE_TEST(white_stands_a_hundredth_of_the_width_above_black) {
    model *poster = add_poster(s, SIDE, SIDE, 0);
    poster->material.unlit = false;
    const uint32_t ramp = add_texture(s, 1024, 1);
    for (uint32_t x = 0; x < 10; x++)
        set_texel(s, ramp, (int)x, 0, 25 * x * 0x01010100 + 255);
    poster->material.maps[PHONG_MAP_BUMP] = (phong_map){ramp, .transform = {0.01F, 0, 0, 0, 1, 0}};
    assert_near(lit_from(s, -1, 0), 1, 0.01);
    assert_near(lit_from(s, 0, 1), 0.5, 0.01);
}

STAGE_TEST(level_heights_change_nothing_at_any_strength) {
    phong_map *map = &add_mapped_ring(s)->material.maps[PHONG_MAP_BUMP];
    const phong_image plain = draw(s);
    *map = (phong_map){add_checker(s, 4, 1, 0x808080ff, 0x808080ff), .strength = 10};
    assert_in_range(compare(plain, draw(s)).worst, 0, 1);
}

/* Each texture is of one colour, so any texel will do, but nothing else. */
STAGE_TEST(wild_coordinates_still_find_a_texel) {
    static const float wild[] = {NAN,    INFINITY,      -INFINITY, 3e38F,
                                 -1e20F, 2147483648.0F, -1e7F,     1e-42F};
    model *poster = add_poster(s, SIDE, SIDE, add_checker(s, 13, 1, 0x4080c0ff, 0x4080c0ff));
    phong_material *m = &poster->material;
    m->maps[PHONG_MAP_OPACITY].texture = add_checker(s, 4, 1, 0xffffffff, 0xffffffff);
    m->alpha_cutoff = 0.5F;
    for (size_t i = 0; i < 12 * sizeof wild / sizeof *wild; i++) {
        phong_map *map = &m->maps[PHONG_MAP_DIFFUSE];
        map->wrap_u = map->wrap_v = (phong_wrap)(i % 3);
        map->nearest = i / 3 % 2;
        m->alpha = i % 2 ? PHONG_ALPHA_CUT_OUT : PHONG_ALPHA_BLEND;
        for (size_t v = 0; v < 8; v++) /* at one corner, or at all */
            poster->uvs[0][v] = v == 0 || i / 6 % 2 ? wild[i / 12] : (float)v;
        build_scene(s);
        assert_all(redraw(s), 0x4080c0ff);
        check_instruction_sets(s);
    }
}

STAGE_TEST(coordinates_that_give_no_tangent_leave_the_normal_alone) {
    static const float values[] = {0.3F, NAN, INFINITY, 3e38F};
    model *ring = add_mapped_ring(s);
    const phong_image plain = draw(s);
    const uint32_t texture = add_dents(s, 4, 4);
    for (int i = 0; i < 8; i++) {
        ring->material.maps[PHONG_MAP_NORMAL].texture = i % 2 ? texture : 0;
        ring->material.maps[PHONG_MAP_BUMP].texture = i % 2 ? 0 : texture;
        for (size_t v = 0; v < ring->mesh.vertex_count; v++)
            set_uv(ring, 0, v, values[i / 2], values[i / 2]);
        s->picture_count = 1; /* keeps the plain picture */
        assert_in_range(compare(plain, draw(s)).worst, 0, 1);
    }
}

STAGE_TEST(coordinates_far_from_zero_repeat_the_same_picture) {
    model *poster = add_poster(s, 64, 64, add_confetti(s, 8, 8));
    const phong_image near_zero = draw(s);
    for (int i = 0; i < 8; i++)
        poster->uvs[0][i] += i % 2 ? 200 : -100;
    assert_in_range(compare(near_zero, draw(s)).worst, 0, 1);
}

STAGE_TEST(the_longest_textures) {
    for (int i = 0; i < 2; i++) {
        const int width = i ? PHONG_MAX_TEXTURE_SIZE : 1, height = i ? 1 : PHONG_MAX_TEXTURE_SIZE;
        clear_models(s);
        add_poster(s, width, height, add_confetti(s, width, height));
        assert_in_range(compare(draw(s), s->textures[0]).worst, 0, 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_texel_for_each_pixel_comes_out_as_it_went_in),
        stage_test(a_texture_is_copied_through_its_stride),
        stage_test(a_distant_checker_is_half_the_light),
        stage_test(every_texel_of_an_odd_texture_counts_toward_its_mean),
        stage_test(without_coordinates_a_map_shows_its_mean),
        stage_test(a_still_life_without_coordinates),
        stage_test(a_diffuse_map_never_tints_the_highlight),
        stage_test(normal_and_bump_maps_act_only_in_phong_shading),
        stage_test(red_leans_a_normal_to_the_right_and_green_to_the_top),
        stage_test(white_stands_a_hundredth_of_the_width_above_black),
        stage_test(level_heights_change_nothing_at_any_strength),
        stage_test(wild_coordinates_still_find_a_texel),
        stage_test(coordinates_that_give_no_tangent_leave_the_normal_alone),
        stage_test(coordinates_far_from_zero_repeat_the_same_picture),
        stage_test(the_longest_textures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
