/* Texture coordinates in OBJ files, and the maps of their materials. */
#include "files.h"

#include "scene/scene.h"

#define USE "mtllib a.mtl\nusemtl a\n"

enum { OPAQUE = 0, CLEAR = 1 }; /* seeds of a.png and of clear.png */

static phong_scene *load_model(const char *statements, const char *model, bool literal) {
    write_texture("a.png", OPAQUE);
    write_texture("clear.png", CLEAR);
    FILE *file = create_file("a.mtl");
    print_to(file, "newmtl a\n%s\n", statements);
    close_file(file);
    return load_with(write_text("a.obj", model), &(phong_load_options){.literal_mtl = literal});
}

#define MEANT(statements) load_model(statements, USE SQUARE, false)
#define LITERAL(statements) load_model(statements, USE SQUARE, true)
#define MAPPED(model) load_model("map_Kd a.png", USE model, false)

/* The square, made without any reader. */
static phong_scene *built(phong_material material, phong_map_kind kind, int seed) {
    static const float PLACES[] = {0, 0, 0, 2, 0, 0, 2, 2, 0, 0, 2, 0};
    static const float COORDINATES[] = {0, 0, 1, 0, 1, 1, 0, 1};
    uint8_t texels[TEXTURE_SIZE * TEXTURE_SIZE][4];
    paint_texture(seed, texels);
    phong_scene *scene = phong_scene_create();
    assert_ok(phong_scene_add_texture(scene, &(phong_image){*texels, TEXTURE_SIZE, TEXTURE_SIZE},
                                      &material.maps[kind].texture, &error));
    material.highlight = PHONG_HIGHLIGHT_BLINN;
    const phong_mesh square = {
        4, PLACES, .uvs = {COORDINATES}, .face_count = 1, .face_size = 4, .material = &material};
    assert_ok(phong_scene_add_mesh(scene, &square, &error));
    return scene;
}

#define WHITE                                                                                      \
    { 1, 1, 1, true }
#define GREY                                                                                       \
    { 0.5F, 0.5F, 0.5F, true }

static void check_map(phong_scene *scene, phong_material material, phong_map_kind kind, int seed) {
    assert_same_picture(scene, built(material, kind, seed));
}

TEST(every_map) {
    const phong_material white = {.diffuse = WHITE};
    check_map(MEANT("map_Kd a.png"), white, PHONG_MAP_DIFFUSE, OPAQUE);
    check_map(MEANT("map_Kd clear.png"), white, PHONG_MAP_DIFFUSE, CLEAR);
    check_map(MEANT("Kd 0\nKs 0.5\nNs 10\nmap_Ks a.png"),
              (phong_material){.specular = GREY, .shininess = 10}, PHONG_MAP_SPECULAR, OPAQUE);
    check_map(MEANT("Kd 0\nKe 0.5\nmap_Ke a.png"), (phong_material){.emissive = GREY},
              PHONG_MAP_EMISSIVE, OPAQUE);
    check_map(MEANT("Kd 1\nmap_d a.png"), white, PHONG_MAP_OPACITY, OPAQUE);
    check_map(MEANT("Kd 1\nmap_d clear.png"), white, PHONG_MAP_OPACITY, CLEAR);
    check_map(MEANT("Kd 1\nnorm a.png"), white, PHONG_MAP_NORMAL, OPAQUE);
    check_map(MEANT("Kd 1\nbump a.png"), white, PHONG_MAP_BUMP, OPAQUE);
    check_map(MEANT("Kd 1\nmap_Bump -bm 90 a.png"),
              (phong_material){.diffuse = WHITE, .maps[PHONG_MAP_BUMP].strength = 90},
              PHONG_MAP_BUMP, OPAQUE);
    assert_other_picture(MEANT("Kd 1\nbump -bm 90 a.png"), MEANT("Kd 1"));
    assert_same_picture(MEANT("Kd 1\nbump -bm 0 a.png\nnorm -bm 0 a.png"), MEANT("Kd 1"));
}

TEST(scale_offset_and_clamp) {
#define FACE "f 1/1 2/2 3/3 4/4\n"
    assert_same_picture(MEANT("map_Kd -s 2 a.png"),
                        MAPPED(SQUARE_VERTICES "vt 0 0\nvt 2 0\nvt 2 1\nvt 0 1\n" FACE));
    assert_same_picture(
        MEANT("map_Kd -o 0.5 0.25 7 -s 2 4 7 a.png"),
        MAPPED(SQUARE_VERTICES "vt .5 .25\nvt 2.5 .25\nvt 2.5 4.25\nvt .5 4.25\n" FACE));
    const phong_map clamped = {0, PHONG_CLAMP, PHONG_CLAMP, .transform = {2, 0, 0, 0, 2, 0}};
    check_map(MEANT("map_Kd -clamp on -s 2 2 a.png"),
              (phong_material){.diffuse = WHITE, .maps = {clamped}}, PHONG_MAP_DIFFUSE, OPAQUE);
    assert_other_picture(MEANT("map_Kd -clamp on -s 2 2 a.png"),
                         MEANT("map_Kd -clamp off -s 2 2 a.png"));
}

TEST(constants_beside_maps) {
    assert_same_picture(MEANT("Kd 0.5 0 0\nmap_Kd a.png"), MEANT("map_Kd a.png"));
    assert_same_picture(MEANT("Ke 0\nmap_Ke a.png"), MEANT("Ke 1\nmap_Ke a.png"));
    assert_same_picture(MEANT("Ns 10\nmap_Ks a.png"), MEANT("Ks 1\nNs 10\nmap_Ks a.png"));
    assert_same_picture(MEANT("d 0\nmap_d a.png"), MEANT("map_d a.png"));
    assert_same_picture(MEANT("Tr 0.25\nmap_d a.png"), MEANT("d 0.75\nmap_d a.png"));
    assert_other_picture(MEANT("d 0.75\nmap_d a.png"), MEANT("map_d a.png"));
    assert_same_picture(MEANT("map_Kd a.png\nmap_d a.png"), MEANT("map_Kd a.png"));
    assert_same_picture(MEANT("map_Kd clear.png\nmap_d clear.png"), MEANT("map_Kd clear.png"));
}

TEST(literal_maps_multiply) {
    check_map(LITERAL("Kd 0.5\nmap_Kd a.png"), (phong_material){.diffuse = GREY}, PHONG_MAP_DIFFUSE,
              OPAQUE);
    assert_same_picture(LITERAL("map_Kd a.png"), MEANT("map_Kd a.png"));
    assert_same_picture(LITERAL("Ke 0\nmap_Ke a.png"), LITERAL(""));
    assert_other_picture(LITERAL("map_Kd a.png\nmap_d a.png"), LITERAL("map_Kd a.png"));
}

TEST(forms_of_coordinates) {
    static const char *const FORMS[] = {
        USE SQUARE_VERTICES "vt 1 1 0\nvt 0\nvt 0 1 9 # w\nvt 1\nf 1/2 2/4 3/1 4/3\n",
        USE SQUARE_VERTICES "vt 9 9\n" SQUARE_UVS "vn 0 0 1\nf -4/-4/1 2/-3/1 3/4/1 4/-1/-1\n",
        USE FACE SQUARE_VERTICES SQUARE_UVS "vt nan -1.#IND\nvt\n",
        "usemtl a\n" SQUARE "mtllib a.mtl\n"};
    for (size_t i = 0; i < COUNT_OF(FORMS); i++)
        assert_same_picture(load_model("map_Kd a.png", FORMS[i], false), MAPPED(SQUARE));
}

/* Scaled to a texel or less, a texture shows its mean. */
TEST(faces_without_coordinates_show_the_mean) {
#define CORNERS SQUARE_VERTICES SQUARE_UVS "vt 4096 0\nvt 0 4096\n"
    assert_same_picture(MAPPED(CORNERS "f 1 2 3\nf 1/1 3/3 4/4\n"),
                        MAPPED(CORNERS "f 1/1 2/5 3/6\nf 1/1 3/3 4/4\n"));
    assert_same_picture(MAPPED(CORNERS "f 1/1 2/2 3/3\nf 1 3 4\n"),
                        MAPPED(CORNERS "f 1/1 2/2 3/3\nf 1/1 3/5 4/6\n"));
    assert_same_picture(MAPPED(SQUARE_VERTICES FACE), MAPPED(CORNERS "f 1 2 3 4\n"));
}

TEST(coordinates_in_other_chunks_than_their_faces) {
    phong_scene *twin = MAPPED(SQUARE_VERTICES SQUARE_UVS "f 1/1 2/2 3/3\nf 1/1 3/3 4/4\n");
    FILE *file = create_file("long.obj");
    print_to(file, USE SQUARE_VERTICES SQUARE_UVS "f 1/1 2/2 3/3\n");
    for (int i = 0; i < 100000; i++)
        print_to(file, "vt 0 1\n");
    print_to(file, "f 1/-100004 3/3 4/-1\n");
    close_file(file);
    assert_same_picture(load_with("long.obj", NULL), twin);
}

static bool keeps_uvs(phong_scene *scene) {
    const bool keeps = scene->meshes[0].source->uvs[0] != NULL;
    phong_scene_destroy(scene);
    return keeps;
}

TEST(coordinates_count_only_under_a_map) {
    assert_false(keeps_uvs(MEANT("Kd 1\nnewmtl unused\nmap_Kd a.png")));
    assert_twin(write_text("b.obj", SQUARE_VERTICES "vt 0 0\nf 1/9 2/-9 3/1 4/1\n"), SQUARE);
    assert_true(keeps_uvs(MAPPED(SQUARE)));
    assert_refused(write_text("b.obj", USE SQUARE "f 1/1 2/5 3/1\n"),
                   "b.obj:12: face uses texture coordinate 5, but there are 4");
    assert_refused(write_text("b.obj", USE SQUARE "f 1/1 2/-5 3/1\n"),
                   "b.obj:12: face uses texture coordinate -5, but there are 4 before it");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_map),
        cmocka_unit_test(scale_offset_and_clamp),
        cmocka_unit_test(constants_beside_maps),
        cmocka_unit_test(literal_maps_multiply),
        cmocka_unit_test(forms_of_coordinates),
        cmocka_unit_test(faces_without_coordinates_show_the_mean),
        cmocka_unit_test(coordinates_in_other_chunks_than_their_faces),
        cmocka_unit_test(coordinates_count_only_under_a_map),
    };
    return RUN_IN_FOLDER(tests);
}
