/* Bad files, through the real helper. */
#include "samples.h"

static void assert_refused_for(const char *path, const char *cause) {
    phong_scene *scene = phong_scene_create();
    phong_error error = {0};
    assert_int_not_equal(phong_scene_load(scene, path, NULL, &error), PHONG_OK);
    assert_memory_equal(error.message, path, strlen(path));
    if (!strstr(error.message, cause))
        fail_msg("%s", error.message);
    assert_int_equal(phong_scene_describe(scene).meshes, 0);
    phong_scene_destroy(scene);
}

/* Each try starts a program, so only the last bytes get one each. */
static void assert_cuts_are_refused(const char *path) {
    size_t whole;
    const char *bytes = bytes_of_file(path, &whole);
    for (size_t size = 1; size < whole; size += whole - size <= 40 ? 1 : 23)
        assert_refused_for(write_bytes(path, bytes, size), ": ");
    assert_refused_for(write_bytes(path, bytes, whole / 2), ": the file is cut short or damaged");
}

TEST(cut_files) {
    assert_cuts_are_refused(write_dae((dae_pieces){0}));
    assert_cuts_are_refused(write_fbx((fbx_pieces){0}));
    assert_cuts_are_refused(write_binary_fbx());
    assert_cuts_are_refused(write_3ds(1, 1));
}

TEST(no_other_importer_gets_the_bytes) {
    const char *md5 = "MD5Version 10\ncommandline \"\"\nnumJoints 0\nnumMeshes 0\n";
    assert_refused_for(write_text("a.fbx", md5), ": Assimp cannot read it as FBX: ");
    assert_refused_for(write_text("a.dae", md5), ": Assimp cannot read it as DAE: ");
    assert_refused_for(write_text("a.3ds", md5), ": Assimp cannot read it as 3DS: ");
}

TEST(nodes_without_meshes_are_nothing_to_draw) {
    assert_refused(write_dae((dae_pieces){.nodes = "<node><node><translate>1 2 3</translate>"
                                                   "</node></node>"}),
                   "a.dae: nothing to draw");
}

/* Assimp 5.2 recurses until its stack overflows. */
TEST(a_node_that_contains_itself) {
    assert_refused_for(
        write_dae((dae_pieces){.nodes = "<node id='n'><instance_node url='#n'/></node>"}),
        "Assimp");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cut_files),
        cmocka_unit_test(no_other_importer_gets_the_bytes),
        cmocka_unit_test(nodes_without_meshes_are_nothing_to_draw),
        cmocka_unit_test(a_node_that_contains_itself),
    };
    return RUN_IN_FOLDER(tests);
}
