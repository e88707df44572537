/* phong's diffuse maps against Mesa's, which builds its own mip-maps and chooses its own levels. */
#include "opengl/stage.h"
#include "peer/interior.h"

static stage textured_stage(int texture_side) {
    stage set = default_stage();
    set.material.diffuse = phong_hex(0xffffff);
    set.texture_side = texture_side;
    return set;
}

TEST(an_enlarged_texture) {
    stage set = textured_stage(STAGE_SMALL_TEXTURE);
    assert_agrees_in_every_shading(set);
    set.painted = true;
    set.view.gamma = PHONG_GAMMA_NONE;
    assert_agrees_in_every_shading(set);
}

TEST(a_reduced_texture) {
    stage set = textured_stage(512);
    assert_agrees_in_every_shading(set);
    set.camera.ortho = true;
    assert_agrees(&set);
}

TEST(each_wrap_mode_and_nearest_texels) {
    stage set = textured_stage(STAGE_SMALL_TEXTURE);
    phong_map *map = &set.material.maps[PHONG_MAP_DIFFUSE];
    for (int i = 0; i < 6; i++) {
        *map = (phong_map){
            .wrap_u = (phong_wrap)(i % 3), .wrap_v = (phong_wrap)((i + 1) % 3), .nearest = i >= 3};
        assert_agrees(&set);
    }
}

TEST(an_interior_of_several_textures) {
    stage set = textured_stage(256);
    set.interior = true;
    set.camera = interior_camera;
    set.ambient = (phong_color){0.4F, 0.4F, 0.4F};
    assert_agrees(&set);
    set.view.samples = 4;
    assert_agrees(&set);
}

TEST(another_filter_is_noticed) {
    stage right = textured_stage(STAGE_SMALL_TEXTURE), wrong = right;
    wrong.material.maps[PHONG_MAP_DIFFUSE].nearest = true;
    assert_int_not_equal(compare_stages(&wrong, &right, NULL), PHONG_OK);
    right = wrong = textured_stage(512);
    wrong.texture_side = 128; /* as if the two finest levels were skipped */
    assert_int_not_equal(compare_stages(&wrong, &right, NULL), PHONG_OK);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_enlarged_texture),
        cmocka_unit_test(a_reduced_texture),
        cmocka_unit_test(each_wrap_mode_and_nearest_texels),
        cmocka_unit_test(an_interior_of_several_textures),
        cmocka_unit_test(another_filter_is_noticed),
    };
    return cmocka_run_group_tests(tests, start_opengl, NULL);
}
