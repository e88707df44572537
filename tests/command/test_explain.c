/* phong explain, and the options for edges. */
#include "data.h"

#include <string.h>

#define SPOT "--light 'spot position=2,3,4 intensity=20 attenuation=1,0.5,0.25'"

static json_t *explain(const char *arguments) {
    RUN("phong explain -s 64 --json %s > working.json", arguments);
    return read_json("working.json");
}

static const json_t *first_of(const json_t *object, const char *key) {
    return json_array_get(json_object_get(object, key), 0);
}

static uint32_t json_rgba(const json_t *object, const char *key) {
    uint32_t rgba = 0;
    for (size_t i = 0; i < 4; i++)
        rgba = rgba << 8 |
               (uint32_t)json_integer_value(json_array_get(json_object_get(object, key), i));
    return rgba;
}

TEST(the_working_is_that_of_the_rendered_pixel) {
    json_t *root = explain("@sphere:8 --samples 1 --pixel 25,20 " SPOT);
    assert_int_equal(json_rgba(root, "centre"),
                     rendered_pixel("@sphere:8 --samples 1 " SPOT, 25, 20));
    assert_int_equal(json_rgba(root, "rendered"), json_rgba(root, "centre"));
    const json_t *layer = first_of(root, "layers"), *point = first_of(layer, "points"),
                 *light = first_of(point, "lights");
    const double d = length(minus((vec){2, 3, 4}, json_vec(json_object_get(point, "P"))));
    assert_near(json_double(light, "d"), d, 1e-5);
    assert_near(json_double(light, "attenuation"), 1 / (1 + 0.5 * d + 0.25 * d * d), 1e-6);
    assert_near(json_vec(json_object_get(light, "color")).x, 20, 1e-5);
    assert_int_equal(json_array_size(json_object_get(layer, "weights")), 4);

    RUN("phong render @sphere:8 -s 64 --passes id -o a.png");
    array ids = read_array("a_id.npy");
    assert_near(json_double(layer, "face"), value_at(&ids, 20, 25, 1), 0);
    free(ids.values);
    json_decref(root);
}

TEST(the_text_has_each_step) {
    static const char *const STEPS[] = {"face", "weights", "  P ",     "  N ",        "  V ",
                                        "  L ", "  R ",    "  d ",     "attenuation", "N·L",
                                        "R·V",  "ambient", "specular", "total"};
    const outcome lit = RUN("phong explain @sphere -s 64 --pixel 25,20 " SPOT);
    for (size_t i = 0; i < sizeof STEPS / sizeof *STEPS; i++)
        assert_contains(lit.out, STEPS[i]);
    assert_contains(RUN("phong explain @cube -s 64 --pixel 25,20 --shading gouraud " SPOT).out,
                    "Lit at corner 3");
    assert_contains(RUN("phong explain @cube -s 64 --pixel 25,20 --material opacity=0.5").out,
                    "Layer 2 of 2");
    assert_contains(RUN("phong explain @cube -s 64 --pixel 0,0").out, "No surface");
    assert_contains(RUN("phong explain @cube -s 64 --pixel 25,20 --edges --edge-width 30").out,
                    "These differ");
    assert_folder("");
}

TEST(names_stay_text_and_infinity_is_null) {
    write_text("a.mtl", "newmtl say\"\\\033[1m\nKd 1 0 0\n");
    write_text("a.obj", "mtllib a.mtl\nusemtl say\"\\\033[1m\n" TRIANGLE_OBJ);
    json_t *root = explain("a.obj --pixel 20,40 --azimuth 0 --elevation 0");
    const json_t *layer = first_of(root, "layers");
    assert_contains(json_text(layer, "material"), "say\"\\");
    assert_true(json_is_null(json_object_get(first_of(first_of(layer, "points"), "lights"), "d")));
    json_decref(root);
    const outcome text = RUN("phong explain a.obj -s 64 --pixel 20,40 --azimuth 0 --elevation 0");
    assert_null(strchr(text.out, '\033'));
}

static int count_dark(const phong_image *image, int top, int bottom) {
    int dark = 0;
    for (int y = top; y < bottom; y++)
        for (int x = 0; x < image->width; x++)
            dark += pixel_at(image, x, y)[1] < 128;
    return dark;
}

TEST(the_sheet_has_labels_and_a_row_for_quads_if_there_are_any) {
    write_text("flat.obj", TRIANGLE_OBJ);
    RUN("phong explain flat.obj -s 64 && phong explain @sphere:8 -s 64 --ortho");
    assert_folder("flat.obj flat_explain.png sphere_explain.png ");
    phong_image without = read_picture("flat_explain.png"),
                with = read_picture("sphere_explain.png");
    assert_int_equal(with.width, without.width);
    assert_near((double)with.height / without.height, 5.0 / 4, 0.02);
    assert_true(count_dark(&with, 0, 40) > 100); /* above the first panels */
    assert_int_equal(count_dark(&with, 0, 10), 0);
    phong_image_free(&with);
    phong_image_free(&without);
    RUN("phong explain flat.obj -s 64 -o - | cmp - flat_explain.png");
}

TEST(a_folder_gets_each_panel_alone) {
    static const char *const PAIRS[][2] = {{"ambient", "diffuse"},
                                           {"diffuse", "specular"},
                                           {"polygons", "flat"},
                                           {"flat", "gouraud"},
                                           {"gouraud", "phong"},
                                           {"shininess_4", "shininess_16"},
                                           {"shininess_64", "shininess_256"},
                                           {"attenuation_none", "attenuation_linear"},
                                           {"attenuation_square", "attenuation_spot"},
                                           {"gouraud_bilinear", "gouraud_split"},
                                           {"phong_bilinear", "phong_split"}};
    RUN("phong explain @torus:12 -s 64 -o slides/ && test $(ls slides | wc -l) = 20");
    for (size_t i = 0; i < sizeof PAIRS / sizeof *PAIRS; i++) {
        char paths[2][64];
        for (int k = 0; k < 2; k++)
            (void)snprintf(paths[k], sizeof paths[k], "slides/%s.png", PAIRS[i][k]);
        assert_true(compare_pictures(read_picture(paths[0]), read_picture(paths[1])).largest > 4);
    }
    assert_int_equal(
        compare_pictures(read_picture("slides/result.png"), render("@torus:12")).largest, 0);
    assert_int_equal(
        compare_pictures(read_picture("slides/specular.png"), render("@torus:12 --term specular"))
            .largest,
        0);
}

TEST(no_panel_is_written_over_an_input) {
    RUN("mkdir in && phong render @cube -s 8 -o in/flat.png");
    write_text("in/a.mtl", "newmtl m\nmap_Kd flat.png\n");
    write_text("in/a.obj", "mtllib a.mtl\nusemtl m\n" TRIANGLE_OBJ);
    assert_refused(shell("phong explain in/a.obj -s 16 -o in/"), 1, "will not write over an input");
    assert_refused(shell("phong explain in/a.obj -s 16 -o in/flat.png"), 1, "will not write over");
    RUN("test $(ls in | wc -l) = 3");
}

TEST(wrong_usage_is_refused) {
    static const char *const CASES[][2] = {
        {"explain @cube --pixel 3", "X,Y"},
        {"explain @cube --pixel 1.5,2", "whole pixels"},
        {"explain @cube --pixel 64,0 -s 64", "outside the picture"},
        {"explain @cube --pixel 1,1 -o a.png", "--pixel cannot go with --output"},
        {"explain @cube --json", "--json needs --pixel"},
        {"explain @cube --azimuth 0,90", "one view"},
        {"explain @cube --views 2", "not an option"},
        {"render @cube --pixel 1,1", "not an option"},
        {"render @cube --edges=featur", "feature"},
        {"render @cube --edge-width 2", "need --edges"},
        {"render @cube --edges --edge-angle 20", "--edges feature"},
        {"render @cube --edges --edge-width 65", "--edge-width"}};
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++)
        assert_refused(shell("phong %s", CASES[i][0]), 2, CASES[i][1]);
    assert_refused(shell("phong explain @cube -s 9000"), 2, "32768");
    assert_folder("");
}

TEST(the_options_for_edges_reach_the_picture) {
    assert_same_picture("--edges @sphere:8", "@sphere:8 --edges polygon");
    assert_same_picture("@sphere:8 --edges none", "@sphere:8");
    assert_other_picture("@sphere:12 --edges", "@sphere:12 --edges feature");
    assert_other_picture("@sphere:12 --edges feature",
                         "@sphere:12 --edges feature --edge-angle 10");
    assert_int_equal(CENTRE("@sphere --edges --edge-width 20 --edge-color '#3366cc'"), 0x3366ccff);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(the_working_is_that_of_the_rendered_pixel),
        IN_FOLDER(the_text_has_each_step),
        IN_FOLDER(names_stay_text_and_infinity_is_null),
        IN_FOLDER(the_sheet_has_labels_and_a_row_for_quads_if_there_are_any),
        IN_FOLDER(a_folder_gets_each_panel_alone),
        IN_FOLDER(no_panel_is_written_over_an_input),
        IN_FOLDER(wrong_usage_is_refused),
        IN_FOLDER(the_options_for_edges_reach_the_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
