/* Files that are cut, corrupted, or not models at all. */
#include "files.h"

/* Whether it loads. If not, the message names the file, and the scene is as it was. */
static bool loads(const char *path) {
    phong_scene *scene = phong_scene_create();
    phong_error error = {0};
    const phong_status status = phong_scene_load(scene, path, NULL, &error);
    const phong_scene_info info = phong_scene_describe(scene);
    if (status == PHONG_OK) {
        assert_true(info.triangles + info.lines + info.points > 0);
    } else {
        assert_int_not_equal(status, PHONG_ERROR_MEMORY);
        assert_memory_equal(error.message, path, strlen(path));
        assert_int_equal(info.meshes + info.inputs.count + info.warnings.count, 0);
    }
    phong_scene_destroy(scene);
    return status == PHONG_OK;
}

TEST(cut_at_every_byte) {
    for (int which = SAMPLE_OBJ + 1; which < SAMPLES; which++) {
        const sample model = write_sample(which);
        const size_t whole = which < TEXT_SAMPLES ? model.size - 1 : model.size;
        for (size_t size = 0; size <= model.size; size++)
            if (loads(write_bytes(model.path, model.bytes, size)) != (size >= whole))
                fail_msg("%s, cut to %zu bytes", model.path, size);
    }
}

/* A cut can only be told within a vertex or a face. */
TEST(obj_cut_at_every_byte) {
    const char text[] = PYRAMID_VERTICES "vn 0 1 0\nf 1//1 2//1 3//1\nv 1 1 1\nf 2//1 1//1 6//1\n";
    const size_t first_face = (size_t)(strstr(text, "\nv 1 1 1") - text);
    for (size_t size = 0; size < sizeof text; size++) {
        const bool ends_line = text[size] == '\n' || (size && text[size - 1] == '\n');
        assert_int_equal(loads(write_bytes("a.obj", text, size)), size >= first_face && ends_line);
    }
    const sample model = write_sample(SAMPLE_OBJ);
    for (size_t size = 0; size < strlen(SAMPLE_MTL); size++) {
        write_bytes("sample.mtl", SAMPLE_MTL, size);
        assert_true(loads(model.path));
    }
}

TEST(corrupted_bytes) {
    const char troublemakers[] = "\n\r \\#/-,.e09\x7f\x80\xff";
    uint64_t seed = 7;
    for (int which = 0; which < SAMPLES; which++) {
        const sample model = write_sample(which);
        int loaded = 0;
        for (int trial = 0; trial < 1000; trial++) {
            sample changed = model;
            for (int i = 0; i <= trial % 3; i++)
                changed.bytes[(size_t)random_between(&seed, 0, (double)model.size)] =
                    troublemakers[(size_t)random_between(&seed, 0, sizeof troublemakers)];
            loaded += loads(write_bytes(model.path, changed.bytes, model.size));
        }
        assert_in_range(loaded, 1, 999);
    }
}

TEST(not_models) {
    assert_refused("gone.obj", "gone.obj: No such file or directory");
    assert_refused(".", ".: Is a directory");
    assert_refused("/dev/null", "/dev/null: not a file or a pipe");
    assert_refused(write_text("a.stl", ""), "a.stl: the file is empty");
    assert_refused(write_text("a.txt", "Dear reader\n"),
                   "a.txt: not a glTF, OBJ, STL, PLY, OFF, 3MF, FBX, DAE or 3DS file");
    assert_refused(write_text("a.ply", "version https://git-lfs.github.com/spec/v1\n"),
                   "a.ply: a Git LFS pointer, not a model; \"git lfs pull\" fetches it");
    assert_refused(NULL, "loading needs a scene and a path");
}

TEST(failure_keeps_earlier_models) {
    phong_scene *scene = load_text("a.obj", PYRAMID);
    write_sample(SAMPLE_OBJ);
    write_text("b.obj", "mtllib sample.mtl\nusemtl wood\nv nan 0 0\np 1\n");
    assert_int_equal(phong_scene_load(scene, "b.obj", NULL, NULL), PHONG_ERROR_FORMAT);
    const phong_scene_info info = phong_scene_describe(scene);
    assert_int_equal(info.inputs.count, 1);
    assert_int_equal(info.materials.count + info.textures.count + info.warnings.count, 0);
    assert_same_picture(scene, load_with("a.obj", NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cut_at_every_byte),
        cmocka_unit_test(obj_cut_at_every_byte),
        cmocka_unit_test(corrupted_bytes),
        cmocka_unit_test(not_models),
        cmocka_unit_test(failure_keeps_earlier_models),
    };
    return RUN_IN_FOLDER(tests);
}
