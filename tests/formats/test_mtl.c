#include "files.h"

#include "scene/scene.h"

#define USER "mtllib a.mtl\nusemtl a\n" PYRAMID

static scene_material read_material(const char *library, bool literal) {
    write_text("a.mtl", library);
    write_texture("wood.png", 0);
    phong_scene *scene =
        load_with(write_text("a.obj", USER), &(phong_load_options){.literal_mtl = literal});
    assert_int_equal(scene->material_count, BUILT_IN_MATERIALS + 1);
    const scene_material found = scene->materials[BUILT_IN_MATERIALS];
    assert_warning(scene, NULL);
    return found;
}

#define MEANT(statements) read_material("newmtl a\n" statements, false)
#define LITERAL(statements) read_material("newmtl a\n" statements, true)

static void assert_color(phong_color color, double r, double g, double b) {
    assert_near(color.r, r, 1e-6);
    assert_near(color.g, g, 1e-6);
    assert_near(color.b, b, 1e-6);
}

TEST(constants) {
    const scene_material read = MEANT("Ka 1 1 1\nKd .1 .2 .3 # blue\nks 0.5\nKE 0 0 1\nNs 50\n");
    assert_true(read.has_color && read.material.diffuse.encoded && !read.material.has_ambient);
    assert_color(read.material.diffuse, 0.1, 0.2, 0.3);
    assert_color(read.material.specular, 0.5, 0.5, 0.5);
    assert_color(read.material.emissive, 0, 0, 1);
    assert_true(read.material.shininess == 50 && read.material.highlight == PHONG_HIGHLIGHT_BLINN);
    assert_true(!read.material.unlit && read.material.transparency == 0);
    assert_false(MEANT("").has_color);
    assert_color(MEANT("Ns 50\n").material.specular, 0, 0, 0);
}

TEST(illumination_models) {
    assert_true(MEANT("illum 0\n").material.unlit);
    assert_color(MEANT("Ks 1\nNs 50\nillum 1\n").material.specular, 0, 0, 0);
    assert_color(MEANT("Ks 1\nNs 50\nillum 7\n").material.specular, 1, 1, 1);
}

TEST(blender_writes_linear_colors) {
    const char *linear = "# Blender 4.0 MTL File\nnewmtl a\nKd 0.5\n";
    assert_false(read_material(linear, false).material.diffuse.encoded);
    assert_true(MEANT("# one\n# Blender\nKd 0.5\n").material.diffuse.encoded);
}

TEST(opacity) {
    assert_near(MEANT("d 0.25\n").material.transparency, 0.75, 0);
    assert_near(MEANT("Tr 0.25\n").material.transparency, 0.25, 0);
    assert_near(MEANT("d 0.25\nTr 0.5\n").material.transparency, 0.75, 0);
    assert_near(MEANT("Tr 1\n").material.transparency, 0, 0);
    assert_near(MEANT("d 100\n").material.transparency, 0, 0);
}

TEST(habits_of_exporters) {
    assert_color(MEANT("Ks 1\nNs 2\n").material.specular, 0.2, 0.2, 0.2);
    assert_color(MEANT("Kd 0\nKa 1 0 0\n").material.diffuse, 1, 0, 0);
    assert_color(MEANT("Kd 0\nKa 1\n").material.diffuse, 0, 0, 0);
    assert_true(MEANT("Kd 0\nKa 0\n").has_color);
    assert_color(MEANT("Kd 0\nKa 1 0 0\nmap_Kd wood.png\n").material.diffuse, 1, 1, 1);
    assert_true(MEANT("Kd 0.5\nmap_Kd .\n").has_color);
}

TEST(literal_reading) {
    const scene_material read = LITERAL("Kd 0\nKa 1 0 0\nKs 1\nNs 2\nmap_Kd wood.png\n");
    assert_true(read.has_color && read.material.has_ambient);
    assert_color(read.material.diffuse, 0, 0, 0);
    assert_color(read.material.ambient, 1, 0, 0);
    assert_color(read.material.specular, 1, 1, 1);
}

TEST(maps_and_their_options) {
    const char *const statements[] = {"map_Kd 2 b.png",
                                      "MAP_KS -s 1 -o 1 2 3 2 b.png # note",
                                      "map_Ke -s 1 2 -clamp on \"2 b.png\"",
                                      "map_d -imfchan m -mm 0 1 -blendu off -cc on 2 b.png",
                                      "bump 2 b.png -bm 0.5",
                                      "map_Bump -bm -1.5 -texres 512 -type sphere .\\2 b.png",
                                      "norm -t 0 0 0 2 b.png"};
    write_texture("2 b.png", 0);
    for (size_t i = 0; i < COUNT_OF(statements); i++) {
        FILE *file = create_file("a.mtl");
        print_to(file, "newmtl a\n%s\n", statements[i]);
        close_file(file);
        phong_scene *scene = load_text("a.obj", USER);
        assert_true(has_name(phong_scene_describe(scene).textures, "2 b.png"));
        assert_warning(scene, NULL);
    }
}

static const char LIBRARY[] = "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n";
#define FRONT PYRAMID_VERTICES "f 4 3 5\n"
#define SIDE "f 3 2 5\n"
#define RED_AND_BLUE "mtllib colors.mtl\nusemtl red\n" FRONT "usemtl blue\n" SIDE

static void check_form(const char *text) {
    write_text("colors.mtl", LIBRARY);
    assert_twin(write_text("a.obj", text), RED_AND_BLUE);
}

TEST(libraries) {
    write_text("my red.mtl", "newmtl red\nKd 1 0 0\n");
    write_text("b.MTL", "newmtl blue\nKd 0 0 1\nnewmtl red\nKd 0 1 0\n");
    write_text("odd.mtl name", LIBRARY);
    check_form("mtllib my red.mtl b.MTL #both\nusemtl red\n" FRONT "usemtl blue\n" SIDE);
    check_form("mtllib \"my red.mtl\"\nusemtl red\n" FRONT "usemtl blue\n" SIDE "mtllib b.mtl\n");
    check_form("mtllib odd.mtl name\nusemtl blue\nusemtl red\n" FRONT "usemtl blue\n" SIDE);
    assert_other_picture(load_text("a.obj", RED_AND_BLUE), load_text("b.obj", FRONT SIDE));
}

TEST(names) {
    write_text("a.mtl", "newmtl Material #1\nKd 1 0 0\nnewmtl Material #2\nKd 0 0 1\n"
                        "newmtl dark red #note\nKd 1 0 0\nnewmtl #00f\nKd 0 0 1\n");
    check_form("mtllib a.mtl\nusemtl Material #1\n" FRONT "usemtl Material #2 # two\n" SIDE);
    check_form("mtllib a.mtl\nusemtl dark red\n" FRONT "usemtl #00f #blue\n" SIDE);
}

TEST(empty_and_unknown_names) {
    write_text("colors.mtl", LIBRARY);
    const char *plain_side = "mtllib colors.mtl\n" PYRAMID_VERTICES SIDE "usemtl red\nf 4 3 5\n";
    assert_twin(write_text("a.obj", "mtllib colors.mtl\nusemtl red\n" FRONT "usemtl\n" SIDE),
                plain_side);
    assert_twin(write_text("a.obj", "usemtl (null)\n" PYRAMID), PYRAMID);
    const char *unknown = "mtllib colors.mtl\nusemtl red\n" FRONT "usemtl gr\x1b"
                          "een\n" SIDE;
    assert_warning(load_text("a.obj", unknown), "a.obj: material \"gr?een\" is not defined");
    assert_same_picture(load_text("a.obj", unknown), load_text("b.obj", plain_side));
}

TEST(faults_are_warnings) {
    const char *lost = "mtllib lost.mtl\nmtllib ./lost.mtl\nusemtl a\n" FRONT "usemtl b\n" SIDE;
    assert_warning(load_text("a.obj", lost), "a.obj: material file \"lost.mtl\" is missing");
    assert_same_picture(load_text("a.obj", lost), load_text("b.obj", FRONT SIDE));
    write_text("a.mtl", "newmtl a\nKd 0\nmap_Kd lost.png\nbump lost.png\nnewmtl b\nmap_Kd b.png\n");
    assert_warning(load_text("a.obj", USER), "a.obj: texture \"lost.png\" is missing");
    write_text("a.mtl", "newmtl a\nKd 1 nan 0\nKs 1 1\nNs\n");
    assert_warning(load_text("a.obj", USER),
                   "a.obj: a.mtl:2: Kd needs one or three numbers, and is ignored");
}

TEST(warnings_are_capped) {
    FILE *file = create_file("a.obj");
    print_to(file, PYRAMID_VERTICES);
    for (int i = 0; i < 1000; i++)
        print_to(file, "usemtl m%d\n" SIDE, i);
    close_file(file);
    phong_scene *scene = load_with("a.obj", NULL);
    const phong_names warnings = phong_scene_describe(scene).warnings;
    assert_int_equal(warnings.count, 21);
    assert_string_equal(warnings.items[20], "a.obj: further warnings are left out");
    phong_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(constants),
        cmocka_unit_test(illumination_models),
        cmocka_unit_test(blender_writes_linear_colors),
        cmocka_unit_test(opacity),
        cmocka_unit_test(habits_of_exporters),
        cmocka_unit_test(literal_reading),
        cmocka_unit_test(maps_and_their_options),
        cmocka_unit_test(libraries),
        cmocka_unit_test(names),
        cmocka_unit_test(empty_and_unknown_names),
        cmocka_unit_test(faults_are_warnings),
        cmocka_unit_test(warnings_are_capped),
    };
    return RUN_IN_FOLDER(tests);
}
