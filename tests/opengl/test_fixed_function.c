/* phong against OpenGL's built-in lighting, where the reflection model too is Mesa's. */
#include "opengl/stage.h"

/* The directional and the point light. */
static stage fixed_stage(void) {
    stage set = default_stage();
    set.pipeline = PEER_FIXED_FUNCTION;
    set.material.highlight = PHONG_HIGHLIGHT_BLINN;
    set.view.shading = PHONG_GOURAUD;
    set.view.gamma = PHONG_GAMMA_NONE;
    set.view.light_count = 2;
    return set;
}

static void assert_spot_agrees(double inner, double outer) {
    phong_light spot = stage_lights[PHONG_SPOT];
    spot.inner = inner;
    spot.outer = outer;
    spot.direction.x += outer / 30; /* aside, so that the cone's rim matters */
    stage set = fixed_stage();
    set.view.lights = &spot;
    set.view.light_count = 1;
    assert_agrees(&set);
}

TEST(every_material_term) {
    stage set = fixed_stage();
    assert_agrees(&set);
    set.material.emissive = (phong_color){0.1F, 0, 0.05F};
    set.material.ambient = (phong_color){0.1F, 0.9F, 0.4F};
    set.material.has_ambient = true;
    set.material.shininess = 128;
    assert_agrees(&set);
}

TEST(intensities_above_one_are_interpolated_unclamped) {
    stage set = fixed_stage();
    set.material.specular = (phong_color){4, 3, 2};
    assert_agrees(&set);
}

TEST(soft_spot_light) { assert_spot_agrees(0, 90); }
TEST(hard_spot_light) { assert_spot_agrees(12, 12); }

TEST(vertex_colors) {
    stage set = fixed_stage();
    set.painted = true;
    set.material.diffuse = (phong_color){1, 1, 1};
    assert_agrees(&set);
    set.material.ambient = (phong_color){0.9F, 0.2F, 0.5F};
    set.material.has_ambient = true;
    assert_agrees(&set);
}

TEST(back_faces) {
    stage set = fixed_stage();
    set.open = true;
    assert_agrees(&set);
    set.view.cull = PHONG_CULL_BACK;
    assert_agrees(&set);
}

TEST(orthographic_camera) {
    stage set = fixed_stage();
    set.camera.ortho = true;
    assert_agrees(&set);
}

TEST(camera_inside_the_model) {
    stage set = fixed_stage();
    move_inside(&set);
    set.camera.near = 0.35;
    assert_agrees(&set);
}

TEST(four_samples) {
    stage set = fixed_stage();
    set.view.samples = 4;
    assert_agrees(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_material_term),
        cmocka_unit_test(intensities_above_one_are_interpolated_unclamped),
        cmocka_unit_test(soft_spot_light),
        cmocka_unit_test(hard_spot_light),
        cmocka_unit_test(vertex_colors),
        cmocka_unit_test(back_faces),
        cmocka_unit_test(orthographic_camera),
        cmocka_unit_test(camera_inside_the_model),
        cmocka_unit_test(four_samples),
    };
    return cmocka_run_group_tests(tests, start_opengl, NULL);
}
