#include "files.h"

#include "scene/scene.h"

#define START "ply\nformat ascii 1.0\n"
#define FIRST "comment TextureFile a.png\n"
#define SECOND "comment TextureFile b.png\n"
#define VERTICES "element vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
#define FACES "element face 2\nproperty list uchar int vertex_indices\n"
#define TEXCOORD "property list uchar float texcoord\n"
#define TEXNUMBER "property int texnumber\n"
#define ROWS "end_header\n0 0 0\n2 0 0\n2 2 0\n0 2 0\n"
#define LOWER "3 0 1 2 6 0 0 1 0 1 1"
#define UPPER "3 0 2 3 6 0 0 1 1 0 1"

/* The two halves of the square in OBJ, with PLY's highlight. */
static phong_scene *twin(const char *lower, const char *upper) {
    write_texture("a.png", 0);
    write_texture("b.png", 2);
    write_text("a.mtl", "newmtl a\nmap_Kd a.png\nnewmtl b\nmap_Kd b.png\n");
    FILE *file = create_file("a.obj");
    print_to(file,
             "mtllib a.mtl\n" SQUARE_VERTICES SQUARE_UVS
             "usemtl %s\nf 1/1 2/2 3/3\nusemtl %s\nf 1/1 3/3 4/4\n",
             lower, upper);
    close_file(file);
    phong_scene *scene = load_with("a.obj", NULL);
    const phong_material usual = phong_default_material();
    for (size_t i = 0; i < scene->material_count; i++) {
        phong_material *material = &scene->materials[i].material;
        material->specular = usual.specular;
        material->shininess = usual.shininess;
        material->highlight = usual.highlight;
    }
    return scene;
}

static void check_form(const char *text, const char *lower, const char *upper) {
    phong_scene *wanted = twin(lower, upper);
    assert_warning(load_text("a.ply", text), NULL);
    assert_same_picture(load_text("a.ply", text), wanted);
}

#define NAMED(u, v)                                                                                \
    START FIRST VERTICES "property double " v "\nproperty uchar " u "\n" FACES                     \
                         "end_header\n0 0 0 0 0\n2 0 0 0 1\n2 2 0 1 1\n0 2 0 1 0\n"                \
                         "3 0 1 2\n3 0 2 3\n"

TEST(coordinates_of_vertices) {
    check_form(NAMED("s", "t"), "a", "a");
    check_form(NAMED("u", "v"), "a", "a");
    check_form(NAMED("texture_u", "texture_v"), "a", "a");
}

TEST(coordinates_of_faces) {
    check_form(START FIRST VERTICES FACES TEXCOORD ROWS LOWER "\n" UPPER "\n", "a", "a");
    check_form(START FIRST VERTICES "property float s\nproperty float t\n" FACES TEXCOORD
                                    "end_header\n0 0 0 9 9\n2 0 0 9 9\n2 2 0 9 9\n0 2 0 9 9\n" LOWER
                                    "\n" UPPER "\n",
               "a", "a");
    assert_refused(
        write_text("a.ply", START FIRST VERTICES FACES TEXCOORD ROWS LOWER "\n3 0 2 3 4 0 0 1 1\n"),
        "a.ply:17: face has 3 corners, but 4 texcoord numbers");
}

#define NUMBERED START FIRST SECOND VERTICES FACES TEXCOORD TEXNUMBER ROWS

TEST(several_textures) {
    check_form(NUMBERED LOWER " 1\n" UPPER " 0\n", "b", "a");
    check_form(NUMBERED "3 0 1 2 0 -1\n" UPPER " 1\n", "none", "b");
    check_form(NUMBERED LOWER " 1\n3 0 2 3 0 -1\n", "b", "none");
    assert_warning(load_text("a.ply", NUMBERED LOWER " 2\n" UPPER " 7\n"),
                   "a.ply: some faces have a texnumber that no TextureFile comment matches");
}

TEST(a_texture_and_coordinates_need_each_other) {
    check_form(START VERTICES FACES TEXCOORD ROWS LOWER "\n3 0 2 3 1 0\n", "none", "none");
    check_form(START "comment TextureFile lost.png\n" VERTICES FACES ROWS "3 0 1 2\n3 0 2 3\n",
               "none", "none");
    const char *lost =
        START "comment TextureFile lost.png\n" VERTICES FACES TEXCOORD ROWS LOWER "\n" UPPER "\n";
    assert_warning(load_text("a.ply", lost), "a.ply: texture \"lost.png\" is missing");
    assert_same_picture(load_text("a.ply", lost), twin("none", "none"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(coordinates_of_vertices),
        cmocka_unit_test(coordinates_of_faces),
        cmocka_unit_test(several_textures),
        cmocka_unit_test(a_texture_and_coordinates_need_each_other),
    };
    return RUN_IN_FOLDER(tests);
}
