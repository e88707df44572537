#include "files.h"

static void check_form(const char *text, const char *clean) {
    assert_twin(write_text("a.off", text), clean);
}

static void check_refusal(const char *text, const char *message) {
    assert_refused(write_text("a.off", text), message);
}

TEST(headers) {
    check_form("# by hand\nOFF # a\n\n# b\n5 4 8\n" PYRAMID_ROWS "# c\n" PYRAMID_LISTS, PYRAMID);
    check_form("OFF 5 4 0\n" PYRAMID_ROWS PYRAMID_LISTS, PYRAMID);
    check_form("OFF5 4 0\n" PYRAMID_ROWS PYRAMID_LISTS, PYRAMID);
    check_form("5 4\n" PYRAMID_ROWS PYRAMID_LISTS, PYRAMID);
    check_form("OFF\n5 4 2\n" PYRAMID_ROWS PYRAMID_LISTS "0 1\n1 2\n", PYRAMID);
}

TEST(vertex_colors_and_normals) {
#define COLORED "v 0 0 0 1 0 0\nv 2 0 0 0 0.2 0\nv 0 2 0 0 0 1\n"
#define WITH_NORMALS "vn 0 0 1\nvn 1 0 1\nvn 0 1 1\nf 1//1 2//2 3//3\n"
    check_form("COFF 3 1 0\n0 0 0 255 0 0 0\n2 0 0 0 51 0 0\n0 2 0 0 0 255 0\n3 0 1 2\n",
               COLORED "f 1 2 3\n");
    check_form("NOFF 3 1 0\n0 0 0 0 0 1\n2 0 0 1 0 1\n0 2 0 0 1 1\n3 0 1 2\n",
               "v 0 0 0\nv 2 0 0\nv 0 2 0\n" WITH_NORMALS);
    check_form("STCNOFF 3 1 0\n0 0 0 0 0 1 1 0 0 1 0 0\n2 0 0 1 0 1 0 .2 0 1 1 0\n"
               "0 2 0 0 1 1 0 0 1 1 0 1\n3 0 1 2\n",
               COLORED WITH_NORMALS);
}

TEST(face_colors) {
    const char *clean = "v 2 0 2 1 0.2 0\nv 2 0 0 1 0.2 0\nv 0.5 1.5 1 1 0.2 0\nf 1 2 3\n"
                        "v 0 0 2\nv 2 0 2\nv 0.5 1.5 1\nf 4 5 6\n";
    check_form("OFF 5 2 0\n" PYRAMID_ROWS "3 2 1 4 255 51 0\n3 3 2 4\n", clean);
    check_form("OFF 5 2 0\n" PYRAMID_ROWS "3 3 2 4 7\n3 2 1 4 1.0 0.2 0.0 0.0\n", clean);
}

TEST(a_face_without_a_color_takes_the_views) {
    phong_scene *scene = load_text("a.off", "OFF 6 2 0\n0 0 0\n1 0 0\n0 1 0\n2 0 0\n3 0 0\n3 1 0\n"
                                            "3 0 1 2 255 0 0\n3 3 4 5\n");
    const phong_color green = phong_hex(0x00ff00);
    uint32_t pixels[32 * 32];
    const phong_passes albedo = {.albedo = {(uint8_t *)pixels, 32, 32}};
    phong_renderer *renderer = phong_renderer_create(NULL, NULL);
    assert_ok(phong_render_passes(renderer, scene, &(phong_view){32, 32, 1, .color = &green},
                                  &albedo, 1, &error));
    size_t reds = 0, greens = 0, others = 0;
    for (size_t i = 0; i < COUNT_OF(pixels); i++) {
        reds += pixels[i] == 0xff0000ff;
        greens += pixels[i] == 0xff00ff00;
        others += pixels[i] != 0;
    }
    assert_true(reds > 10 && greens > 10 && others == reds + greens);
    assert_int_equal(phong_scene_describe(scene).materials.count, 0);
    phong_renderer_destroy(renderer);
    phong_scene_destroy(scene);
}

TEST(points_and_lines) {
    check_form("OFF 5 0 0\n" PYRAMID_ROWS, PYRAMID_VERTICES "p 1 2 3 4 5\n");
    check_form("OFF 5 3 0\n" PYRAMID_ROWS "1 4\n0\n2 0 1\n", PYRAMID_VERTICES "p 5\nl 1 2\n");
}

TEST(damage) {
    check_refusal("OFF\n5 5 0\n" PYRAMID_ROWS PYRAMID_LISTS,
                  "a.off: the file is cut short: it counts 5 faces, but holds 4");
    check_refusal("OFF\n5 3 0\n" PYRAMID_ROWS PYRAMID_LISTS,
                  "a.off:11: there are more lines than the header counts");
    check_refusal("OFF\n4 4 0\n" PYRAMID_ROWS PYRAMID_LISTS,
                  "a.off:7: face counts 0.5 corners, but lists 2");
    check_refusal("OFF\n4000000000000 1 0\n" PYRAMID_ROWS,
                  "a.off: the file is cut short: it counts 4000000000000 vertices, but holds 5");
    check_refusal("OFF\n5 1 0\n" PYRAMID_ROWS "3 0 1 5\n",
                  "a.off:8: face uses vertex 5, but there are 5, counting from 0");
    check_refusal("OFF\n-5 1 0\n", "a.off:2: expected the numbers of vertices and faces");
    check_refusal("NOFF\n1 0 0\n1 2 3\n", "a.off:3: vertex has 3 of its 6 coordinates");
    check_refusal("OFF\n0 0 0\n", "a.off: nothing to draw");
    check_refusal("OFF BINARY\n", "a.off: only OFF files of text in three dimensions are read");
    check_refusal("hello\n", "a.off: not an OFF file: it does not start with \"OFF\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(headers),
        cmocka_unit_test(vertex_colors_and_normals),
        cmocka_unit_test(face_colors),
        cmocka_unit_test(points_and_lines),
        cmocka_unit_test(a_face_without_a_color_takes_the_views),
        cmocka_unit_test(damage),
    };
    return RUN_IN_FOLDER(tests);
}
