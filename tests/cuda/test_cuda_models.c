/* Each model that $PHONG_MODELS/SOURCES.tsv lists in its first column, or else the built-in shapes,
 * on both devices. The host takes long to play a GPU, so it gets small pictures. */
#include "cuda/twins.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { VIEWS = 6 };

static void compare_model(const char *path) {
    phong_scene *scene = phong_scene_create();
    phong_error failure = {0};
    const phong_status status = phong_scene_load(scene, path, NULL, &failure);
    (void)fprintf(stderr, "%s\n", status == PHONG_OK ? path : failure.message);
    if (status == PHONG_ERROR_UNSUPPORTED) { /* Assimp is optional */
        phong_scene_destroy(scene);
        return;
    }
    assert_int_equal(status, PHONG_OK);
    phong_framing framing = phong_default_framing();
    phong_camera cameras[VIEWS];
    phong_view views[VIEWS];
    for (int i = 0; i < VIEWS; i++) {
        framing.azimuth = 35 + 70 * i;
        assert_ok(phong_frame_scene(scene, &framing, 4.0 / 3, &cameras[i], &error));
        views[i] = (phong_view){stand_in() ? 64 : 640, stand_in() ? 48 : 480, 1 << i % 3 * 2,
                                .shading = i < 4 ? PHONG_PHONG : (phong_shading)(i - 3),
                                .camera = &cameras[i]};
    }
    views[1].shadows = views[1].occlusion = views[1].ground = true;
    cameras[3].eye = cameras[3].target; /* from inside, where faces need clipping */
    cameras[3].target = cameras[0].eye;
    cameras[3].fov = 100;
    assert_true(assert_devices_agree(cuda_renderer(), scene, views, VIEWS, EVERY_PASS) > 0);
    phong_scene_destroy(scene);
}

TEST(models_look_the_same_on_both_devices) {
    const char *folder = getenv("PHONG_MODELS");
    char line[4096], path[PATH_MAX + sizeof line];
    (void)snprintf(path, sizeof path, "%s/SOURCES.tsv", folder ? folder : ".");
    FILE *list = fopen(path, "r");
    compare_model("@knot");
    compare_model("@cube");
    for (bool is_heading = true; list && fgets(line, sizeof line, list); is_heading = false) {
        (void)snprintf(path, sizeof path, "%s/%.*s", folder, (int)strcspn(line, "\t\n"), line);
        if (!is_heading)
            compare_model(path);
    }
    assert_true(!list || fclose(list) == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(models_look_the_same_on_both_devices)};
    cuda_renderer();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
