/* The options for surfaces and lights, each seen in the pixels. */
#include "picture.h"

/* Two units square and facing +Z, seen head-on, with bytes of 255 times the light. */
#define CORNERS "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"
#define SQUARE "square.obj --eye 0,0,5 --target 0,0,0 --ortho 4 --gamma none "
#define MATTE SQUARE "--ambient 0 --material 'diffuse=1 specular=0' "
#define GREY(level) (0x01010100U * (level) | 0xff)

static int enter_with_square(void **state) {
    const int result = enter_folder(state);
    write_text("square.obj", CORNERS "f 1 2 3 4\n");
    return result;
}

TEST(samples_set_the_levels_along_edges) {
    assert_int_equal(rendered_coverage("@sphere --samples 1").alpha_levels, 2);
    assert_int_equal(rendered_coverage("@sphere").alpha_levels, 5);
    assert_in_range(rendered_coverage("@sphere --samples 16").alpha_levels, 10, 17);
}

TEST(colours_are_srgb_in_hex_and_linear_in_numbers) {
    assert_int_equal(CORNER("@sphere:8"), 0);
    assert_int_equal(CORNER("@sphere:8 --background 1 --background transparent"), 0);
    assert_int_equal(CORNER("@sphere:8 --background '#12aB5c'"), 0x12ab5cff);
    assert_int_equal(CORNER("@sphere:8 --background '#1a5'"), 0x11aa55ff);
    assert_int_equal(CORNER("@sphere:8 --background white"), GREY(255));
    assert_int_equal(CORNER("@sphere:8 --background 0.2"), GREY(124));
    assert_int_equal(CORNER("@sphere:8 --background 0.2,0,1 --gamma none"), 0x3300ffff);
    assert_int_equal(CORNER("@sphere:8 --background 0.16 --gamma 2"), GREY(102));
}

TEST(shading_and_smoothing_change_the_picture) {
    assert_other_picture("@sphere:8", "@sphere:8 --shading gouraud");
    assert_other_picture("@sphere:8 --shading gouraud", "@sphere:8 --shading flat");
    assert_same_picture("@sphere:8", "@sphere:8 --shading phong --quads bilinear --device cpu");

    write_text("peak.obj", "v 0 1 0\nv 3 0 0\nv 0 0 -1\nv -1 0 0\nv 0 0 2\nv 1 0.5 2\n"
                           "f 1 2 3\nf 1 3 4\nf 1 4 5\nf 1 5 6\nf 1 6 2\n");
#define PEAK "peak.obj --elevation 80 --crease 180 "
    assert_other_picture(PEAK, PEAK "--crease 0");
    assert_other_picture(PEAK "--normals uniform", PEAK "--normals angle");
    assert_other_picture(PEAK "--normals angle", PEAK "--normals area");
    assert_other_picture(PEAK "--normals uniform", PEAK "--normals auto");
}

TEST(a_split_quad_shows_its_diagonal) {
    write_text("square.obj", "v -1 -1 0 0 0 0\nv 1 -1 0 1 1 1\nv 1 1 0 0 0 0\nv -1 1 0 0 0 0\n"
                             "f 1 2 3 4\n");
#define UNLIT SQUARE "--lights none --ambient 1 "
    assert_int_equal(rendered_pixel(UNLIT, 31, 32), GREY(64)); /* a quarter of the white corner */
    assert_int_equal(rendered_pixel(UNLIT "--quads split", 31, 32), GREY(0));
}

TEST(only_cull_back_hides_the_back) {
    assert_int_equal(rendered_coverage(SQUARE "--cull back").pixels, 32 * 32);
    assert_int_equal(rendered_coverage(SQUARE "--eye 0,0,-5 --cull back").pixels, 0);
    assert_int_equal(rendered_coverage(SQUARE "--eye 0,0,-5 --cull none").pixels, 32 * 32);
    assert_int_equal(rendered_coverage(SQUARE "--eye 0,0,-5").pixels, 32 * 32);
}

TEST(each_material_key_feeds_its_term) {
#define DARK SQUARE "--lights none --ambient 0.5 --material diffuse=0 "
    assert_int_equal(CENTRE(DARK "--material diffuse=0.8"), GREY(102));
    assert_int_equal(CENTRE(DARK "--material 'diffuse=0.8 ambient=0.4'"), GREY(51));
    assert_int_equal(CENTRE(DARK "--material emissive=0.2,0.4,0.6"), 0x336699ff);
    assert_int_equal(CENTRE(DARK "--material opacity=0.6"), 153);
#define GLOSSY DARK "--light 'directional direction=0,3,-4 intensity=1' --material specular=1 "
    assert_int_equal(CENTRE(GLOSSY "--material shininess=1"), GREY(204)); /* R.V = 0.8 */
    assert_int_equal(CENTRE(GLOSSY "--material shininess=2"), GREY(163));
    assert_int_equal(CENTRE(GLOSSY "--material 'shininess=4 highlight=blinn'"), GREY(207));
}

TEST(color_is_for_surfaces_that_have_none) {
    write_text("red.mtl", "newmtl red\nKd 1 0 0\nKa 0 0.4 0\n");
#define AMBIENT SQUARE "--lights none --ambient 1 --color 0,0,1 "
    assert_int_equal(CENTRE(AMBIENT), 0x0000ffff);
    write_text("square.obj", "mtllib red.mtl\nusemtl red\n" CORNERS "f 1 2 3 4\n");
    assert_int_equal(CENTRE(AMBIENT), 0xff0000ff);
    assert_int_equal(CENTRE(AMBIENT "--mtl literal"), 0x006600ff);
}

TEST(point_size_is_in_pixels) {
    write_text("square.obj", CORNERS "p 1 2 3 4\n");
    assert_near(rendered_coverage(SQUARE "--samples 1 --point-size 4").width, 32 + 4, 1);
    assert_near(rendered_coverage(SQUARE "--samples 1 --point-size 12").width, 32 + 12, 1);
}

TEST(each_light_key_counts) {
#define POINT MATTE "--light 'point position=0,0,8 "
    assert_int_equal(CENTRE(POINT "'"), GREY(255));
    assert_int_equal(CENTRE(POINT "intensity=12.8'"), GREY(51));
    assert_int_equal(CENTRE(POINT "intensity=2 attenuation=1,0.5,0'"), GREY(102));
    assert_int_equal(CENTRE(POINT "color=#336699'"), 0x336699ff);
    assert_int_equal(
        CENTRE(POINT "color=1,0,0' --light 'directional direction=0,3,-4 color=0,1,0'"),
        0xffcc00ff);
    assert_int_equal(CENTRE(POINT "' --eye 0,0,-5"), GREY(0));
    assert_int_equal(CENTRE(POINT "space=camera' --eye 0,0,-5"), GREY(255));
#define SPOT MATTE "--light 'spot position=0,0,8 direction=1,0,-1 "
    assert_int_equal(CENTRE(SPOT "'"), GREY(0));
    assert_int_equal(CENTRE(SPOT "inner=50'"), GREY(255));
    assert_in_range(CENTRE(SPOT "outer=60'"), GREY(30), GREY(90));
}

TEST(rigs_and_lights_combine) {
    assert_same_picture("@knot:12", "@knot:12 --lights studio");
    assert_other_picture("@knot:12", "@knot:12 --lights fixed");
    assert_other_picture("@knot:12", "@knot:12 --lights head");
    assert_int_equal(CENTRE(MATTE "--lights none"), GREY(0));
#define RED "--light 'directional direction=0,0,-1 color=1,0,0' "
    assert_int_equal(CENTRE(MATTE RED), 0xff0000ff);
    assert_int_equal(CENTRE(MATTE RED "--lights head"), CENTRE(MATTE "--lights head") | 0xff000000);

    const outcome result = shell("phong render @knot:12 -s 64 --lights file");
    assert_refused(result, 0, "warning: --lights file");
    assert_int_equal(compare_pictures(read_picture("knot.png"), render("@knot:12")).largest, 0);
}

TEST(the_textbook_preset_gives_way_in_any_order) {
#define TORUS "@torus:8 --light 'point position=2,3,4"
    assert_same_picture(TORUS "' --preset textbook",
                        TORUS " intensity=1 attenuation=1,0,0' --gamma none --samples 1 "
                              "--background 0 --normals uniform --crease 180 --quads split "
                              "--mtl literal --ambient 0");
    assert_int_equal(CORNER("@sphere:8 --background 0.2 --preset textbook"), GREY(51));
    assert_int_equal(CORNER("@sphere:8 --preset textbook --background 0.2"), GREY(51));
    assert_int_equal(CORNER("@sphere:8 --background transparent --preset textbook"), 0);
    assert_int_equal(CENTRE(POINT "intensity=0.4' --preset textbook"), GREY(102));
    assert_int_equal(CENTRE(POINT "attenuation=5,0,0' --preset textbook"), GREY(51));
}

TEST(stats_name_the_stages_threads_and_instruction_set) {
    const outcome result = shell("phong render @cube -s 8 --threads 3 --isa scalar --stats");
    assert_int_equal(result.status, 0);
    assert_contains(result.err, "threads 3, isa scalar, device cpu\nload ");
    assert_contains(result.err, " ms\nrender ");
    assert_contains(result.err, " ms\nencode ");
    assert_contains(shell("phong explain @cube -s 8 --stats").err, " ms\nencode ");
}

#define WITH_SQUARE(test) cmocka_unit_test_setup_teardown(test, enter_with_square, leave_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_SQUARE(samples_set_the_levels_along_edges),
        WITH_SQUARE(colours_are_srgb_in_hex_and_linear_in_numbers),
        WITH_SQUARE(shading_and_smoothing_change_the_picture),
        WITH_SQUARE(a_split_quad_shows_its_diagonal),
        WITH_SQUARE(only_cull_back_hides_the_back),
        WITH_SQUARE(each_material_key_feeds_its_term),
        WITH_SQUARE(color_is_for_surfaces_that_have_none),
        WITH_SQUARE(point_size_is_in_pixels),
        WITH_SQUARE(each_light_key_counts),
        WITH_SQUARE(rigs_and_lights_combine),
        WITH_SQUARE(the_textbook_preset_gives_way_in_any_order),
        WITH_SQUARE(stats_name_the_stages_threads_and_instruction_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
