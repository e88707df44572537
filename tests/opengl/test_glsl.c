/* phong against a GLSL shader, which Mesa transforms, clips, rasterises and resolves. */
#include "opengl/stage.h"

static void assert_light_agrees(phong_light light) {
    stage set = default_stage();
    set.view.lights = &light;
    set.view.light_count = 1;
    set.view.gamma = PHONG_GAMMA_NONE; /* which the two can be held to most closely */
    assert_agrees_in_every_shading(set);
}

TEST(directional_light) { assert_light_agrees(stage_lights[PHONG_DIRECTIONAL]); }
TEST(point_light) { assert_light_agrees(stage_lights[PHONG_POINT]); }
TEST(spot_light) { assert_light_agrees(stage_lights[PHONG_SPOT]); }

TEST(light_that_follows_the_camera) {
    assert_light_agrees((phong_light){PHONG_SPOT, PHONG_CAMERA, .position = {1, 0.5, 0},
                                      .direction = {-1, -0.5, -3}, .color = phong_hex(0xffe0c0),
                                      .intensity = 3, .attenuation = {0, 1, 0}, .outer = 15});
}

TEST(phong_highlight_under_three_lights) { assert_agrees_in_every_shading(default_stage()); }

TEST(blinn_highlight_with_every_material_term) {
    stage set = default_stage();
    set.material.highlight = PHONG_HIGHLIGHT_BLINN;
    set.material.shininess = 90;
    set.material.emissive = phong_hex(0x102030);
    set.material.ambient = (phong_color){0.1F, 0.6F, 0.3F};
    set.material.has_ambient = true;
    assert_agrees_in_every_shading(set);
}

TEST(no_gamma) {
    stage set = default_stage();
    set.view.gamma = PHONG_GAMMA_NONE;
    assert_agrees_in_every_shading(set);
}

TEST(vertex_colors) {
    stage set = default_stage();
    set.painted = true;
    assert_agrees_in_every_shading(set);
}

TEST(back_faces_are_lit) {
    stage set = default_stage();
    set.open = true;
    assert_agrees_in_every_shading(set);
}

TEST(back_faces_are_culled) {
    stage set = default_stage();
    set.open = true;
    set.view.cull = PHONG_CULL_BACK;
    assert_agrees(&set);
    set.view.cull = PHONG_CULL_AUTO;
    set.material.single_sided = true;
    assert_agrees(&set);
    set.view.cull = PHONG_CULL_NONE;
    assert_agrees(&set);
}

TEST(orthographic_camera) {
    stage set = default_stage();
    set.camera.ortho = true;
    assert_agrees_in_every_shading(set);
    set.camera.ortho_height = 1.2;
    set.camera.up = (phong_vec3){1, 1, 0};
    assert_agrees(&set);
}

TEST(near_and_far_planes_cut_the_model) {
    stage set = default_stage();
    set.camera.near = 3.2;
    set.camera.far = 4.2;
    assert_agrees_in_every_shading(set);
    set.camera.ortho = true;
    assert_agrees(&set);
}

TEST(camera_inside_the_model) {
    stage set = default_stage();
    move_inside(&set);
    assert_agrees_in_every_shading(set);
    set.camera.near = 0.35;
    assert_agrees_in_every_shading(set);
}

TEST(triangles_smaller_than_pixels) {
    stage set = default_stage();
    set.shape = MESH_KNOT;
    set.triangles = 150000;
    assert_agrees(&set);
}

TEST(four_samples) {
    stage set = default_stage();
    set.view.samples = 4;
    assert_agrees_in_every_shading(set);
    set.open = set.painted = true;
    assert_agrees(&set);
    set.view.gamma = PHONG_GAMMA_NONE;
    assert_agrees(&set);
}

TEST(four_samples_when_clipped) {
    stage set = default_stage();
    set.view.samples = 4;
    move_inside(&set);
    set.camera.near = 0.35;
    assert_agrees(&set);
}

TEST(small_mistakes_are_noticed) {
    const stage right = default_stage();
    stage wrong[] = {right, right, right, right};
    wrong[0].material.shininess *= 1.1F;
    wrong[1].ambient.g *= 1.15F;
    wrong[2].camera.fov *= 1.001;
    wrong[3].view.shading = PHONG_GOURAUD;
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        assert_int_not_equal(compare_stages(&wrong[i], &right, NULL), PHONG_OK);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(directional_light),
        cmocka_unit_test(point_light),
        cmocka_unit_test(spot_light),
        cmocka_unit_test(light_that_follows_the_camera),
        cmocka_unit_test(phong_highlight_under_three_lights),
        cmocka_unit_test(blinn_highlight_with_every_material_term),
        cmocka_unit_test(no_gamma),
        cmocka_unit_test(vertex_colors),
        cmocka_unit_test(back_faces_are_lit),
        cmocka_unit_test(back_faces_are_culled),
        cmocka_unit_test(orthographic_camera),
        cmocka_unit_test(near_and_far_planes_cut_the_model),
        cmocka_unit_test(camera_inside_the_model),
        cmocka_unit_test(triangles_smaller_than_pixels),
        cmocka_unit_test(four_samples),
        cmocka_unit_test(four_samples_when_clipped),
        cmocka_unit_test(small_mistakes_are_noticed),
    };
    return cmocka_run_group_tests(tests, start_opengl, NULL);
}
