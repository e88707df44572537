/* Fails each allocation of a load in turn, cJSON's too. */
#include "asset.h"

#include "allocator/failing.h"

#include <cjson/cJSON.h>

static void fail_each(const char *path) {
    long failures = 0;
    for (bool reached = true; reached; failures++) {
        phong_scene *scene = phong_scene_create();
        phong_error error = {0};
        fail_allocation(failures + 1);
        const phong_status status =
            phong_scene_load(scene, path, &(phong_load_options){.threads = 1}, &error);
        reached = stop_failing();
        if (status == PHONG_OK) { /* only shrinking an array may fail unnoticed */
            assert_same_picture(scene, load_with(path, NULL));
            continue;
        }
        assert_int_equal(status, PHONG_ERROR_MEMORY);
        assert_non_null(strstr(error.message, ": out of memory"));
        assert_int_equal(phong_scene_describe(scene).meshes, 0);
        phong_scene_destroy(scene);
    }
    assert_true(failures > 100);
}

TEST(plain_file) { fail_each(write_busy_scene("a.gltf")); }
TEST(meshopt) { fail_each(write_meshopt_tent("a.glb")); }
TEST(draco) { fail_each(write_draco_tent("a.glb", true)); }

int main(void) {
    cJSON_InitHooks(&(cJSON_Hooks){failing_malloc, free});
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_file),
        cmocka_unit_test(meshopt),
        cmocka_unit_test(draco),
    };
    return RUN_IN_FOLDER(tests);
}
