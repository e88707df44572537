/* Every mode against the reference renderer. */
#include "render/pictures.h"
#include "render/props.h"

static model *add_lit_ring(stage *s) {
    add_three_lights(s);
    return add_ring(s, 14, 8);
}

STAGE_TEST(bilinear_and_split_quads) {
    add_lit_ring(s);
    check_each_shading(s);
    s->view.quads = PHONG_QUADS_SPLIT;
    check_each_shading(s);
}

STAGE_TEST(vertex_colours) {
    model *ring = add_lit_ring(s);
    paint_at_random(ring, 1);
    check_each_shading(s);
    ring->material.unlit = true;
    ring->material.emissive = phong_hex(0x203010);
    check_each_shading(s);
}

STAGE_TEST(every_term_of_a_material) {
    model *ring = add_lit_ring(s);
    paint_at_random(ring, 2);
    ring->material.ambient = (phong_color){0.9F, 0.1F, 0.5F};
    ring->material.has_ambient = true;
    ring->material.emissive = phong_hex(0x102030);
    ring->material.specular = phong_hex(0x80ff40);
    ring->material.highlight = PHONG_HIGHLIGHT_BLINN;
    check_each_shading(s);
}

STAGE_TEST(broad_and_tight_highlights) {
    model *ring = add_lit_ring(s);
    const float exponents[] = {0, 0.5F, 7.3F, 300};
    for (int i = 0; i < 8; i++) {
        ring->material.shininess = exponents[i / 2];
        ring->material.highlight = i % 2 ? PHONG_HIGHLIGHT_BLINN : PHONG_HIGHLIGHT_PHONG;
        assert_matches_reference(s);
    }
}

STAGE_TEST(lights_in_camera_space) {
    add_lit_ring(s);
    for (size_t i = 0; i < s->view.light_count; i++) {
        s->lights[i].space = PHONG_CAMERA;
        s->lights[i].position.z -= 4;
    }
    check_each_shading(s);
}

STAGE_TEST(many_lights_that_overexpose) {
    add_ring(s, 14, 8);
    for (uint64_t seed = 1; s->view.light_count < 37;) {
        const double angle = random_between(&seed, 0, 2 * M_PI);
        const vec where = {2 * cos(angle), random_between(&seed, -2, 3), 2 * sin(angle)};
        phong_light *light = add_light(s, (phong_light_kind)(s->view.light_count % 3), where);
        light->direction = times(-1, where);
        light->intensity = random_between(&seed, 0.05, 0.5);
        light->inner = random_between(&seed, 0, 30);
        light->outer = light->inner + random_between(&seed, 5, 55);
        for (int i = 0; i < 3; i++)
            light->attenuation[i] = random_between(&seed, 0, 0.5);
    }
    check_each_shading(s);
}

STAGE_TEST(each_gamma) {
    add_still_life(s, 12);
    set_background(s, phong_hex(0x336699));
    const float gammas[] = {PHONG_GAMMA_SRGB, PHONG_GAMMA_NONE, 2.2F};
    for (int i = 0; i < 3; i++) {
        s->view.gamma = gammas[i];
        assert_matches_reference(s);
    }
}

STAGE_TEST(each_weighting_and_a_crease) {
    phong_smoothing *smoothing = &add_lit_ring(s)->mesh.smoothing;
    for (; smoothing->normals <= PHONG_NORMALS_AREA; smoothing->normals++)
        assert_matches_reference(s);
    *smoothing = (phong_smoothing){.crease = 40, .has_crease = true};
    check_each_shading(s);
}

STAGE_TEST(the_meshs_own_normals) {
    add_three_lights(s);
    model *floor = add_floor(s, 1.5, 0, 3, 1);
    for (size_t i = 0; i < floor->mesh.vertex_count; i++)
        set_normal(floor, i, (vec){sin((double)i), 1.5, cos(2.0 * (double)i)});
    check_each_shading(s);
}

STAGE_TEST(large_and_concave_polygons) {
    add_three_lights(s);
    model *m = add_model(s);
    POLYGON(m, {-1.5, 0, 0}, {-0.7, 0, -0.2}, {-0.4, 0.6, -0.3}, {-1, 1.1, -0.1}, {-1.7, 0.7, 0});
    POLYGON(m, {0, 0, 0}, {1.5, 0.5, 0}, {0, 1.2, 0}, {0.7, 0.5, 0});
    paint_at_random(m, 3);
    POLYGON(add_model(s), {-1, -1, 0}, {1, -1, 0}, {1, -0.1, 0}, {0.5, -0.1, 0}, {0.4, -0.7, 0},
            {-0.4, -0.7, 0}, {-0.5, -0.1, 0}, {-1, -0.1, 0});
    check_each_shading(s);
}

STAGE_TEST(an_orthographic_camera) {
    add_still_life(s, 12);
    s->camera.ortho = true;
    s->camera.ortho_height = 3.1;
    s->camera.up = (vec){0.3, 1, 0};
    check_each_shading(s);
}

STAGE_TEST(near_and_far_planes_open_the_model) {
    add_lit_ring(s);
    s->camera.near = 4.6;
    s->camera.far = 6.1;
    check_each_shading(s);
    s->camera.ortho = true;
    s->camera.ortho_height = 3.1;
    check_each_shading(s);
}

STAGE_TEST(a_camera_inside_the_model) {
    add_lit_ring(s);
    s->camera = (phong_camera){{0.1, 0.05, 1}, {1, 0, 0.6}, {0, 1, 0}, .fov = 100};
    add_light(s, PHONG_POINT, (vec){0.3, 0.1, 0.9})->intensity = 0.05;
    check_each_shading(s);
    assert_int_equal(extent_of(draw(s)).count, s->view.width * s->view.height);
}

STAGE_TEST(each_culling_of_faces_wound_both_ways) {
    model *ring = add_lit_ring(s);
    for (size_t face = 0; face < ring->mesh.face_count; face += 3)
        reverse_face(ring, face);
    check_each_shading(s);
    for (int i = 0; i < 6; i++) {
        s->view.cull = (phong_cull)(i / 2);
        ring->material.single_sided = i % 2;
        assert_matches_reference(s);
    }
}

STAGE_TEST(a_closed_model_that_is_inside_out) {
    model *ring = add_lit_ring(s);
    for (size_t face = 0; face < ring->mesh.face_count; face++)
        reverse_face(ring, face);
    check_each_shading(s);
    s->view.cull = PHONG_CULL_BACK;
    assert_matches_reference(s);
}

STAGE_TEST(turned_mirrored_and_stretched_instances) {
    static const double transforms[][16] = {
        {0.36, -0.48, 0, -1.1, 0.48, 0.36, 0, 0.2, 0, 0, 0.6, 0.6, 0, 0, 0, 1},
        {-0.6, 0, 0, 0.9, 0, 0.6, 0, -0.4, 0, 0, 0.6, 0.9, 0, 0, 0, 1},
        {0.7, 0.2, 0, 0.3, 0, 1.1, 0.1, 0.2, 0, 0, -0.4, -1, 0, 0, 0, 1},
    };
    model *ring = add_lit_ring(s);
    ring->mesh.transforms = (const double *)transforms;
    ring->mesh.instance_count = 3;
    check_each_shading(s);
    s->view.cull = PHONG_CULL_BACK;
    s->view.quads = PHONG_QUADS_SPLIT;
    check_each_shading(s);
}

STAGE_TEST(glass_that_intersects_and_nests) {
    add_still_life(s, 12);
    check_each_shading(s);
    s->models[0]->material.transparency = 0.5F;
    s->lights[0].intensity = 4; /* so that layers are clamped before they are blended */
    check_each_shading(s);
}

static int pick(uint64_t *seed, int choices) { return (int)random_between(seed, 0, choices); }

STAGE_TEST(random_mixtures_of_all_that) {
    add_still_life(s, 10);
    add_floor(s, 200, -3, 2, 1);
    set_background(s, grey(1));
    for (uint64_t trial = 0; trial < 12; trial++) {
        uint64_t seed = trial * 7919;
        s->view.width = 40 + pick(&seed, 100);
        s->view.height = 40 + pick(&seed, 60);
        s->view.shading = (phong_shading)pick(&seed, 3);
        s->view.quads = (phong_quads)pick(&seed, 2);
        s->view.cull = (phong_cull)pick(&seed, 3);
        s->view.gamma = (float)pick(&seed, 2);
        s->camera.eye = times(random_between(&seed, 0.5, 3), unit(random_vec(&seed, -1, 1)));
        s->camera.eye.y = fabs(s->camera.eye.y);
        s->camera.fov = random_between(&seed, 30, 100);
        s->camera.ortho = pick(&seed, 4) == 0;
        s->camera.ortho_height = 3;
        s->camera.near = s->camera.ortho || pick(&seed, 2) ? 0.4 : 0;
        s->models[0]->material.transparency = pick(&seed, 3) ? 0 : 0.4F;
        assert_matches_reference(s);
    }
}

STAGE_TEST(four_samples) {
    add_still_life(s, 16);
    s->view.samples = 4;
    check_each_shading(s);
}

STAGE_TEST(sixteen_samples) {
    add_still_life(s, 16);
    s->view.samples = 16;
    check_each_shading(s);
}

STAGE_TEST(several_samples_of_triangles_near_a_pixel_in_size) {
    add_three_lights(s);
    add_ring(s, 64, 24);
    set_background(s, grey(1));
    s->view.width = 64;
    s->view.height = 48;
    s->view.samples = 4;
    check_each_shading(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(bilinear_and_split_quads),
        stage_test(vertex_colours),
        stage_test(every_term_of_a_material),
        stage_test(broad_and_tight_highlights),
        stage_test(lights_in_camera_space),
        stage_test(many_lights_that_overexpose),
        stage_test(each_gamma),
        stage_test(each_weighting_and_a_crease),
        stage_test(the_meshs_own_normals),
        stage_test(large_and_concave_polygons),
        stage_test(an_orthographic_camera),
        stage_test(near_and_far_planes_open_the_model),
        stage_test(a_camera_inside_the_model),
        stage_test(each_culling_of_faces_wound_both_ways),
        stage_test(a_closed_model_that_is_inside_out),
        stage_test(turned_mirrored_and_stretched_instances),
        stage_test(glass_that_intersects_and_nests),
        stage_test(random_mixtures_of_all_that),
        stage_test(four_samples),
        stage_test(sixteen_samples),
        stage_test(several_samples_of_triangles_near_a_pixel_in_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
