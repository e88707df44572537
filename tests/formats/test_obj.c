#include "files.h"

static void check_form(const char *text, const char *clean) {
    assert_twin(write_text("a.obj", text), clean);
}

static void check_refusal(const char *text, const char *message) {
    assert_refused(write_text("a.obj", text), message);
}

TEST(indices) {
    check_form(PYRAMID_VERTICES "f -5 -4 -3 -2\nf -4 1 -1\nf +3 2 5\nf 4 3 5\n", PYRAMID);
    check_form("v 0 0 0\nv 2 0 0\nv 2 0 2\nv 0 0 2\nf -4 -3 -2 -1\nv 0.5 1.5 1\n"
               "f -4 -5 -1\nf -3 -4 -1\nf -2 -3 -1\n",
               PYRAMID);
    check_form(PYRAMID_FACES PYRAMID_VERTICES, PYRAMID);
    check_form(PYRAMID_VERTICES "vt 0 0\nf 1/1 2/1 3/1 4/1\nf 2// 1// 5//\nf 3/ 2/ 5/\n"
                                "f 4/0/0 3/0/0 5/0/0\n",
               PYRAMID);
    check_form(PYRAMID_VERTICES "f 1/1/1 2/2/2 3/3/3 4/4/4\nf 2 1 5\nf 3 2 5\nf 4 3 5\n", PYRAMID);
}

#define NORMALS "vn 0 1 0\nvn 1 0 0\nvn 1 1 1\nvn 0 0 1\nvn 0 1 1\n"
#define FIRST_SIDES "f 1 2 3 4\nf 2 1 5\n"

TEST(normals) {
    const char *as_vertices = PYRAMID_VERTICES NORMALS "f 3//3 2//2 5//5\nf 4//4 3//3 5//5\n";
    check_form(PYRAMID_VERTICES "vn 0 1 1\nvn 0 0 1\nvn 1 1 1\nvn 1 0 0\nvt 0 0\n"
                                "f 3/1/3 2/1/4 5/1/1\nf 4//-3 3//-2 5//-4\n",
               as_vertices);
    assert_other_picture(load_text("a.obj", as_vertices),
                         load_text("b.obj", PYRAMID_VERTICES "f 3 2 5\nf 4 3 5\n"));
    check_form(PYRAMID NORMALS, PYRAMID);
    check_form(PYRAMID_VERTICES NORMALS FIRST_SIDES "f 3//3 2//2 5//5\nf 4 3 5\n",
               PYRAMID_VERTICES NORMALS FIRST_SIDES
               "vn 0 0 0\nf 3//3 2//2 5//5\nf 4//6 3//6 5//6\n");
}

TEST(spelling) {
    check_form("v 0 0 0 1\nv +2. 0 0 0.5\nv 2E+00 0 2\nv 0 0 2000e-3\nv .5 1.5 1\n" PYRAMID_FACES,
               PYRAMID);
    check_form("# C:\\models\\\nv 0 \\\n 0 0\nv 2 0\\\r\n0\nv 2 0 2#a\nv 0 0 2 # b\no C:\\\n"
               "V 0.5 1.5 1\ng a \\\n b\nf 1 2 \\  \n3\\\n4\nf 2 1 5#c\nF 3 2 5 # 1\nf 4 3 5 \\",
               PYRAMID);
}

TEST(concave_polygon) {
#define ELL "v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\n"
    check_form(ELL "f 1 2 3 4 5 6\n", ELL "f 2 3 4\nf 2 4 5\nf 2 5 6\nf 2 6 1\n");
}

static phong_scene *load_triangle(const float *colors) {
    const float positions[] = {0, 0, 0, 2, 0, 0, 0, 2, 0};
    const phong_mesh mesh = {3, positions, .colors = colors, .face_count = 1};
    phong_scene *scene = phong_scene_create();
    assert_ok(phong_scene_add_mesh(scene, &mesh, &error));
    return scene;
}

TEST(vertex_colors) {
    const char *clean = "v 0 0 0 1 0 0\nv 2 0 0 0 0.2 0\nv 0 2 0 1 1 1\nf 1 2 3\n";
    const float linear[] = {1, 0, 0, 0, 0.033104767F, 0, 1, 1, 1};
    assert_same_picture(load_text("a.obj", clean), load_triangle(linear));
    check_form("v 0 0 0 255 0 0\nv 2 0 0 0 51 0\nv 0 2 0 255 255 255\nf 1 2 3\n", clean);
    check_form("v 0 0 0 1 0 0 0\nv 2 0 0 0 0.2 0 0\nv 0 2 0\nf 1 2 3\n", clean);
    check_form("v 0 2 0\nv 0 0 0 1.01 -0.01 0\nv 2 0 0 0 0.2 0\nf 2 3 1\n", clean);
}

TEST(smoothing_groups) {
#define ROOF "v 0 0 0\nv 1 0 0.35\nv 1 1 0.35\nv 0 1 0\nv 2 0 0\nv 2 1 0\n"
#define LEFT "f 4 3 2 1\n"
#define RIGHT "f 3 6 5 2\n"
    const char *faceted =
        ROOF "vn 7 0 -20\nvn -7 0 -20\nf 4//1 3//1 2//1 1//1\nf 3//2 6//2 5//2 2//2\n";
    check_form(ROOF "s 1\n" LEFT RIGHT "s off\n", ROOF LEFT RIGHT);
    check_form(ROOF "s on\n" LEFT "s 1\n" RIGHT, ROOF LEFT RIGHT);
    check_form(ROOF "s 1\n" LEFT "s 2\n" RIGHT, faceted);
    check_form(ROOF "s off\n" LEFT RIGHT, faceted);
    check_form(ROOF LEFT "s 1\n" RIGHT, faceted);
    assert_other_picture(load_text("a.obj", faceted), load_text("b.obj", ROOF LEFT RIGHT));
}

TEST(lines_and_points) {
    const char *clean = PYRAMID_VERTICES "l 1 2\nl 2 3\nl 3 5\np 4\np 5\nf 2 1 5\n";
    check_form(PYRAMID_VERTICES "vt 0\nl 1/1 2/1 3/1 -1/1\np 4 5\nf 2 1 5\n", clean);
    phong_scene *scene = load_text("a.obj", clean);
    const phong_scene_info info = phong_scene_describe(scene);
    assert_true(info.lines == 3 && info.points == 2 && info.triangles == 1);
    phong_scene_destroy(scene);
}

TEST(far_from_the_origin) {
    check_form(
        "v 5000000 7000000 0\nv 5000000.0625 7000000 0\nv 5000000 7000000.03125 0\nf 1 2 3\n",
        "v 0 0 0\nv 0.0625 0 0\nv 0 0.03125 0\nf 1 2 3\n");
}

TEST(warnings) {
    assert_warning(load_text("a.obj", PYRAMID "surf 0 1\nsurf 0 1\nend\n"),
                   "a.obj:10: free-form curves and surfaces are not drawn");
    assert_warning(load_text("a.obj", "\x1b[2Jwhat 1\nelse\n" PYRAMID),
                   "a.obj:1: unknown statements such as \"[2Jwhat\" are ignored");
    const char *short_faces = PYRAMID_VERTICES "f -1 2\nf\n" PYRAMID_FACES;
    assert_warning(load_text("a.obj", short_faces),
                   "a.obj:6: faces with fewer than 3 corners are not drawn");
    assert_same_picture(load_text("a.obj", short_faces), load_text("b.obj", PYRAMID));
    const char *undefined = PYRAMID "v nan 0 1.#INF\nf 1 2 6\n";
    assert_warning(load_text("a.obj", undefined),
                   "a.obj: left out 1 face with a corner that is not a finite number");
    assert_same_picture(load_text("a.obj", undefined), load_text("b.obj", PYRAMID));
}

TEST(bad_indices) {
    check_refusal(PYRAMID "f 1 2 9001\n", "a.obj:10: face uses vertex 9001, but there are 5");
    check_refusal(PYRAMID "f 1 2 4294967297\n",
                  "a.obj:10: face uses vertex 4294967297, but there are 5");
    check_refusal(PYRAMID "f 1 2 -6\nv 0 0 0\n",
                  "a.obj:10: face uses vertex -6, but there are 5 before it");
    check_refusal(PYRAMID "f 0 1 2\n", "a.obj:10: face uses vertex 0, but they count from 1");
    check_refusal(PYRAMID "vn 0 0 1\nf 1//1 2//1 3//2\n",
                  "a.obj:11: face uses normal 2, but there are 1");
    check_refusal(PYRAMID "f 1 2 3.5\n", "a.obj:10: \"3.5\" is not a vertex number");
    check_refusal(PYRAMID "f 1 2 18446744073709551617\n",
                  "a.obj:10: \"18446744073709551617\" is not a vertex number");
}

TEST(damage) {
    check_refusal("\r\r\nv 1 \\\n2\n", "a.obj:4: vertex has 2 of its 3 coordinates");
    check_refusal("vn 1 2\n", "a.obj:1: normal has 2 of its 3 coordinates");
    check_refusal("v 1 2 three\n", "a.obj:1: \"three\" is not a number");
    check_refusal(PYRAMID "f 1 2", "a.obj:10: the file is cut short in the middle of a face");
    check_refusal(PYRAMID NORMALS "f 1//1 2//2 3/",
                  "a.obj:15: the file is cut short in the middle of a face");
    check_refusal("# nothing\n", "a.obj: nothing to draw");
    check_refusal(PYRAMID_VERTICES,
                  "a.obj: nothing to draw: no face, line or point uses its 5 vertices");
    check_refusal("v nan 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
                  "a.obj: nothing to draw: its faces have corners that are not finite numbers");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(indices),          cmocka_unit_test(normals),
        cmocka_unit_test(spelling),         cmocka_unit_test(concave_polygon),
        cmocka_unit_test(vertex_colors),    cmocka_unit_test(smoothing_groups),
        cmocka_unit_test(lines_and_points), cmocka_unit_test(far_from_the_origin),
        cmocka_unit_test(warnings),         cmocka_unit_test(bad_indices),
        cmocka_unit_test(damage),
    };
    return RUN_IN_FOLDER(tests);
}
