/* Cut-outs, blending, decals and transmission. */
#include "render/pictures.h"
#include "render/props.h"
#include "render/textures.h"

#include <sys/resource.h>

static phong_material *add_cloudy_ring(stage *s, phong_alpha alpha) {
    phong_material *m = &add_mapped_ring(s)->material;
    m->maps[PHONG_MAP_DIFFUSE].texture = add_clouds(s, 5, 4);
    m->alpha = alpha;
    m->alpha_cutoff = 0.4F;
    return m;
}

STAGE_TEST(alpha_that_is_ignored) {
    set_repeats(&add_cloudy_ring(s, PHONG_ALPHA_IGNORE)->maps[PHONG_MAP_DIFFUSE], 6);
    check_each_shading(s);
}

STAGE_TEST(cut_outs) {
    phong_material *m = add_cloudy_ring(s, PHONG_ALPHA_CUT_OUT);
    check_each_shading(s);
    m->transparency = 0.3F;
    check_each_shading(s);
    m->transparency = 0;
    m->single_sided = true;
    s->camera.near = 4.6;
    check_each_shading(s);
}

STAGE_TEST(cut_outs_of_triangles_near_a_pixel_in_size) {
    add_three_lights(s);
    model *ring = add_ring(s, 120, 40);
    project_uvs(ring);
    ring->material.maps[PHONG_MAP_OPACITY].texture = add_clouds(s, 3, 3);
    ring->material.alpha = PHONG_ALPHA_CUT_OUT;
    ring->material.alpha_cutoff = 0.5F;
    assert_matches_reference(s);
}

/* The hole's edge runs down the middle of a column of pixels, between its samples. */
STAGE_TEST(cut_outs_are_tested_at_each_sample) {
    const uint32_t texture = add_texture(s, 2, 1);
    set_texel(s, texture, 0, 0, 0xffffffff);
    phong_material *m = &add_poster(s, 33, 4, texture)->material;
    m->alpha = PHONG_ALPHA_CUT_OUT;
    m->alpha_cutoff = 0.505F;
    for (s->view.samples = 4; s->view.samples <= 16; s->view.samples *= 4) {
        const phong_image image = draw(s);
        assert_int_equal(rgba_at(image, 15, 1), 0xffffffff);
        assert_in_range(rgba_at(image, 16, 1), 0xffffff60, 0xffffff80);
        assert_int_equal(rgba_at(image, 17, 1), 0);
        assert_matches_reference(s);
    }
}

STAGE_TEST(blending) {
    phong_material *m = add_cloudy_ring(s, PHONG_ALPHA_BLEND);
    set_background(s, phong_hex(0x6080a0));
    check_each_shading(s);
    m->transparency = 0.3F;
    set_repeats(&m->maps[PHONG_MAP_DIFFUSE], 6);
    check_each_shading(s);
    m->maps[PHONG_MAP_DIFFUSE].texture = add_noise(s, 4, 4, 0x40404020, 0xffffffff);
    s->view.background = NULL;
    check_each_shading(s);
}

STAGE_TEST(an_opacity_map_replaces_the_diffuse_maps_alpha) {
    phong_material *m = add_cloudy_ring(s, PHONG_ALPHA_BLEND);
    set_background(s, phong_hex(0x6080a0));
    const uint32_t textures[] = {add_clouds(s, 3, 3), add_checker(s, 4, 2, 0x202020ff, 0xe0e0e0ff)};
    for (int i = 0; i < 4; i++) {
        m->maps[PHONG_MAP_OPACITY].texture = textures[i % 2];
        m->alpha = i < 2 ? PHONG_ALPHA_BLEND : PHONG_ALPHA_CUT_OUT;
        check_each_shading(s);
    }
}

STAGE_TEST(decals) {
    phong_material *m = add_cloudy_ring(s, PHONG_ALPHA_DECAL);
    m->diffuse = phong_hex(0x3060e0);
    check_each_shading(s);
    set_repeats(&m->maps[PHONG_MAP_DIFFUSE], 6);
    check_each_shading(s);
}

STAGE_TEST(decals_over_vertex_colours) {
    add_cloudy_ring(s, PHONG_ALPHA_DECAL);
    paint_at_random(s->models[0], 1);
    check_each_shading(s);
}

STAGE_TEST(transmission) {
    phong_material *m = add_cloudy_ring(s, PHONG_ALPHA_IGNORE);
    set_background(s, phong_hex(0x304050));
    m->diffuse = m->specular = grey(0.1F);
    m->transmission = 1;
    check_each_shading(s);
    m->transmission = 0.6F;
    m->transparency = 0.2F;
    m->alpha = PHONG_ALPHA_BLEND;
    check_each_shading(s);
}

STAGE_TEST(transmission_does_not_dim_a_bright_highlight) {
    model *pane = add_poster(s, 8, 8, 0);
    pane->material = (phong_material){.specular = grey(0.8F), .shininess = 20};
    add_light(s, PHONG_DIRECTIONAL, (vec){0, 0, -1});
    set_background(s, grey(0));
    const phong_image solid = draw(s);
    assert_int_equal(brightest(solid, RED), 231);
    pane->material.transmission = 1;
    assert_same_picture(solid, draw(s));
}

STAGE_TEST(textured_glass_that_intersects_and_nests) {
    static const double nested[][16] = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
                                        {1, 0, 0, 0, 0, 0.4, 0, 0, 0, 0, 0.9, 0, 0, 0, 0, 1},
                                        {0, -0.8, 0, 0.6, 0.8, 0, 0, 0, 0, 0, 0.8, 0, 0, 0, 0, 1}};
    add_textured_still_life(s, 10);
    model *ring = s->models[0];
    ring->material.maps[PHONG_MAP_DIFFUSE].texture = add_noise(s, 4, 4, 0x40404040, 0xffffffc0);
    ring->mesh.transforms = (const double *)nested;
    ring->mesh.instance_count = 3;
    check_each_shading(s);
    set_background(s, grey(1));
    s->view.samples = 4;
    check_each_shading(s);
}

/* Whatever shows at all must be the red, never the black that lies under the clear texels. */
STAGE_TEST(no_dark_fringe_when_enlarged_or_reduced) {
    phong_material *m = &add_poster(s, 48, 48, add_checker(s, 14, 3, 0xe04020ff, 0))->material;
    m->alpha_cutoff = 0.1F;
    for (int i = 0; i < 16; i++) {
        m->alpha = i % 2 ? PHONG_ALPHA_CUT_OUT : PHONG_ALPHA_BLEND;
        s->view.samples = i / 2 % 2 ? 4 : 1;
        set_repeats(&m->maps[PHONG_MAP_DIFFUSE], 0.5F * powf(4.5F, (float)(i >> 2)));
        const phong_image image = draw(s);
        assert_true(extent_of(image).count > 1000);
        for (int p = 0; p < 48 * 48; p++)
            if (pixel_at(image, p % 48, p / 48)[ALPHA] > 0)
                assert_int_equal(rgba_at(image, p % 48, p / 48) >> 8, 0xe04020);
    }
}

/* Returns the limit before. Sanitizers reserve far more memory than they use, and get no cap. */
static struct rlimit cap_memory(rlim_t bytes) {
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_DATA, &before), 0);
#ifdef SANITIZED
    bytes = before.rlim_cur;
#endif
    assert_int_equal(setrlimit(RLIMIT_DATA, &(struct rlimit){bytes, before.rlim_max}), 0);
    return before;
}

/* A list of all the picture's fragments would take hundreds of megabytes. */
STAGE_TEST(a_thousand_layers_of_glass_in_little_memory) {
    enum { LAYERS = 1000, WIDTH = 192, HEIGHT = 128 };
    const float transparency = 0.998F;
    use_pixel_camera(s, WIDTH, HEIGHT);
    set_background(s, grey(0));
    s->view.gamma = PHONG_GAMMA_NONE;
    model *m = add_model(s);
    m->material = (phong_material){grey(1), .transparency = transparency, .unlit = true};
    for (int i = 0; i < LAYERS; i++) {
        const int depth = i * 617 % LAYERS; /* each once, out of order */
        add_rectangle(m, 0, 0, WIDTH, HEIGHT, -0.1 * depth);
        for (size_t v = m->mesh.vertex_count - 4; v < m->mesh.vertex_count; v++)
            set_color(m, v, (vec){depth < LAYERS / 2, depth >= LAYERS / 2, 1});
    }
    const struct rlimit before = cap_memory(128 << 20);
    const phong_image image = draw(s);
    assert_int_equal(setrlimit(RLIMIT_DATA, &before), 0);

    const double through_half = pow(transparency, LAYERS / 2.0);
    assert_int_equal(count_rgba(image, rgba_at(image, 0, 0)), WIDTH * HEIGHT);
    assert_near(pixel_at(image, 0, 0)[RED], 255 * (1 - through_half), 1);
    assert_near(pixel_at(image, 0, 0)[GREEN], 255 * through_half * (1 - through_half), 1);
    assert_near(pixel_at(image, 0, 0)[BLUE], 255 * (1 - through_half * through_half), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(alpha_that_is_ignored),
        stage_test(cut_outs),
        stage_test(cut_outs_of_triangles_near_a_pixel_in_size),
        stage_test(cut_outs_are_tested_at_each_sample),
        stage_test(blending),
        stage_test(an_opacity_map_replaces_the_diffuse_maps_alpha),
        stage_test(decals),
        stage_test(decals_over_vertex_colours),
        stage_test(transmission),
        stage_test(transmission_does_not_dim_a_bright_highlight),
        stage_test(textured_glass_that_intersects_and_nests),
        stage_test(no_dark_fringe_when_enlarged_or_reduced),
        stage_test(a_thousand_layers_of_glass_in_little_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
