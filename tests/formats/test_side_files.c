/* Which files a model finds, and which it may read. The model is set/model/a.obj. */
#include "files.h"

#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#define MODEL "set/model/a.obj"

static phong_scene *load_naming(const char *library, const char *root) {
    FILE *file = create_file(MODEL);
    print_to(file, "mtllib %s\nusemtl a\n" PYRAMID, library);
    close_file(file);
    return load_with(MODEL, &(phong_load_options){.asset_root = root});
}

static phong_scene *load_with_texture(const char *name, const char *root) {
    FILE *file = create_file("set/model/a.mtl");
    print_to(file, "newmtl a\nmap_Kd %s\n", name);
    close_file(file);
    return load_naming("a.mtl", root);
}

static void assert_found(phong_scene *scene, const char *path) {
    const phong_scene_info info = phong_scene_describe(scene);
    char found[PATH_MAX], wanted[PATH_MAX];
    assert_int_equal(info.textures.count, 1);
    assert_true(realpath(info.textures.items[0], found) && realpath(path, wanted));
    assert_string_equal(found, wanted);
    assert_true(has_name(info.inputs, info.textures.items[0]));
    assert_warning(scene, NULL);
}

static void check_texture(const char *name, const char *path) {
    write_texture(path, 0);
    assert_found(load_with_texture(name, NULL), path);
    assert_int_equal(remove(path), 0);
}

static void assert_outside(phong_scene *scene, const char *kind, const char *name) {
    char warning[1024];
    (void)snprintf(warning, sizeof warning,
                   MODEL ": %s \"%.200s\" is not in the model's folder; --asset-root DIR allows "
                         "another folder",
                   kind, name);
    assert_warning(scene, warning);
}

TEST(names_from_other_systems) {
    check_texture(".\\my maps\\\\old wood.png", "set/model/my maps/old wood.png");
    check_texture("MY MAPS/Wood.PNG", "set/model/my maps/wood.png");
    check_texture("C:\\Users\\me\\wood.png", "set/model/wood.png");
    check_texture("/home/nobody/project/skins/wood.png", "set/model/skins/wood.png");
    check_texture("../../gone/木.png", "set/model/木.png");
    check_texture("wood.png", "set/model/Textures/wood.png");
    write_texture("set/model/CASE.png", 0);
    check_texture("case.png", "set/model/case.png");
}

TEST(sibling_folders_give_only_images) {
    check_texture("../images/wood.png", "set/images/wood.png");
    check_texture("../maps/deep/wood.png", "set/Maps/deep/wood.png");
    check_texture("D:\\wood.png", "set/textures/wood.png");
    write_text("set/materials/b.mtl", "newmtl a\n");
    assert_outside(load_naming("../materials/b.mtl", NULL), "material file", "../materials/b.mtl");
}

TEST(textures_lie_beside_their_library) {
    write_text("set/model/lib/b.mtl", "newmtl a\nmap_Kd oak.png\nmap_Ks ../lib/OAK.png\n");
    write_texture("set/model/lib/oak.png", 0);
    write_texture("set/model/oak.png", 0);
    assert_found(load_naming("lib\\b.mtl", NULL), "set/model/lib/oak.png");
}

TEST(other_folders_need_the_asset_root) {
    const char *const paths[][2] = {{"../p.png", "set/p.png"},
                                    {"../model2/q.png", "set/model2/q.png"},
                                    {"../textures2/r.png", "set/textures2/r.png"},
                                    {"../../textures/s.png", "textures/s.png"}};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        assert_outside(load_with_texture(paths[i][0], NULL), "texture", paths[i][0]);
        write_texture(paths[i][1], 0);
        assert_outside(load_with_texture(paths[i][0], NULL), "texture", paths[i][0]);
        assert_found(load_with_texture(paths[i][0], "."), paths[i][1]);
    }
    char absolute[PATH_MAX];
    assert_non_null(realpath("set/p.png", absolute));
    assert_outside(load_with_texture(absolute, NULL), "texture", absolute);
    assert_outside(load_with_texture(absolute, "textures"), "texture", absolute);
    assert_found(load_with_texture(absolute, "set/"), "set/p.png");
    assert_found(load_with_texture("q.png", "set/model2"), "set/model2/q.png");
}

TEST(links_are_resolved) {
    write_text("private/b.mtl", "newmtl a\nKd 1 0 0\n");
    write_texture("private/t.png", 0);
    write_texture("set/model/real.png", 0);
    assert_int_equal(symlink("../../private/b.mtl", "set/model/link.mtl"), 0);
    assert_int_equal(symlink("../../private", "set/model/door"), 0);
    assert_int_equal(symlink("../private", "set/texture"), 0);
    assert_int_equal(symlink("real.png", "set/model/alias.png"), 0);
    assert_outside(load_naming("link.mtl", NULL), "material file", "link.mtl");
    assert_same_picture(load_naming("link.mtl", NULL), load_text("plain.obj", PYRAMID));
    assert_outside(load_with_texture("door/t.png", NULL), "texture", "door/t.png");
    assert_outside(load_with_texture("../texture/t.png", NULL), "texture", "../texture/t.png");
    assert_found(load_with_texture("alias.png", NULL), "set/model/real.png");
}

TEST(only_regular_files) {
    write_text("set/model/folder.png/inside", "");
    assert_int_equal(mkfifo("set/model/pipe.mtl", 0600), 0);
    assert_warning(load_naming("pipe.mtl", NULL),
                   MODEL ": material file \"pipe.mtl\" is not a regular file");
    assert_warning(load_with_texture("folder.png", NULL),
                   MODEL ": texture \"folder.png\" is not a regular file");
    assert_outside(load_with_texture("file:///gone/u.png", NULL), "texture", "file:///gone/u.png");
}

TEST(a_name_too_long_for_a_path) {
    char name[2 * PATH_MAX] = {0};
    for (size_t i = 0; i + 1 < sizeof name; i++)
        name[i] = "../"[i % 3];
    assert_outside(load_with_texture(name, NULL), "texture", name);
}

TEST(every_named_file_is_an_input) {
    write_text("set/model/b.mtl", "newmtl a\nrefl -type sphere sky.png\nmap_Ka ../shared.png\n"
                                  "newmtl unused\nmap_Kd unused.png\nbump lost.png\n");
    const char *const inputs[] = {MODEL,
                                  "set/model/b.mtl",
                                  write_texture("set/model/sky.png", 0),
                                  write_texture("set/model/unused.png", 0),
                                  write_texture("set/model/shared.png", 0),
                                  write_texture("set/model/../shared.png", 0),
                                  "set/model/lost.png"};
    phong_scene *scene = load_naming("b.mtl", NULL);
    const phong_scene_info info = phong_scene_describe(scene);
    assert_int_equal(info.inputs.count, COUNT_OF(inputs));
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        assert_true(has_name(info.inputs, inputs[i]));
    assert_int_equal(info.textures.count, 0);
    assert_warning(scene, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_from_other_systems),
        cmocka_unit_test(sibling_folders_give_only_images),
        cmocka_unit_test(textures_lie_beside_their_library),
        cmocka_unit_test(other_folders_need_the_asset_root),
        cmocka_unit_test(links_are_resolved),
        cmocka_unit_test(only_regular_files),
        cmocka_unit_test(a_name_too_long_for_a_path),
        cmocka_unit_test(every_named_file_is_an_input),
    };
    return RUN_IN_FOLDER(tests);
}
