#include "files.h"

static phong_scene *load_bytes(const sample *model, const char *name, const char *root) {
    phong_scene *scene = phong_scene_create();
    void *copy = ph_alloc_copy(model->bytes, model->size, 1);
    assert_ok(phong_scene_set_up(scene, (phong_vec3){0, 1, 0}, &error));
    assert_ok(phong_scene_load_memory(scene, copy, model->size, name,
                                      &(phong_load_options){.asset_root = root}, &error));
    free(copy);
    return scene;
}

TEST(every_format_with_and_without_a_name) {
    for (int which = 0; which < SAMPLES; which++) {
        const sample model = write_sample(which);
        assert_same_picture(load_bytes(&model, model.path, "."), load_with(model.path, NULL));
        assert_same_picture(load_bytes(&model, NULL, "."), load_with(model.path, NULL));
    }
}

TEST(a_name_is_no_path) {
    const sample model = write_sample(SAMPLE_OBJ);
    phong_scene *scene = load_bytes(&model, "./sample.obj", NULL);
    assert_false(has_name(phong_scene_describe(scene).inputs, "./sample.obj"));
    assert_warning(scene,
                   "./sample.obj: material file \"sample.mtl\" is not in the model's folder; "
                   "--asset-root DIR allows another folder");
}

TEST(failures) {
    phong_scene *scene = phong_scene_create();
    phong_error error;
    assert_int_equal(phong_scene_load_memory(NULL, "v", 1, NULL, NULL, NULL), PHONG_ERROR_ARGUMENT);
    assert_int_equal(phong_scene_load_memory(scene, NULL, 1, NULL, NULL, NULL),
                     PHONG_ERROR_ARGUMENT);
    assert_int_equal(phong_scene_load_memory(scene, NULL, 0, NULL, NULL, &error),
                     PHONG_ERROR_FORMAT);
    assert_string_equal(error.message, "model: the file is empty");
    assert_int_equal(phong_scene_load_memory(scene, "v 1 2\n", 6, "a.obj", NULL, &error),
                     PHONG_ERROR_FORMAT);
    assert_string_equal(error.message, "a.obj:1: vertex has 2 of its 3 coordinates");
    assert_int_equal(phong_scene_load_memory(scene, "v 1 2\n", 6, NULL, NULL, NULL),
                     PHONG_ERROR_FORMAT);
    phong_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_with_and_without_a_name),
        cmocka_unit_test(a_name_is_no_path),
        cmocka_unit_test(failures),
    };
    return RUN_IN_FOLDER(tests);
}
