/* Where layouts put cameras, and what normalising does. */
#include "data.h"

#include <stdlib.h>

enum { MOST_VIEWS = 200 };

typedef struct eyes {
    vec at[MOST_VIEWS];
    size_t count;
} eyes;

static eyes eyes_of(const char *arguments) {
    RUN("phong render -s 4 --save-cameras nerfstudio -o out/ %s", arguments);
    json_t *root = read_json("out/transforms.json");
    eyes found = {.count = count_frames(root)};
    for (size_t i = 0; i < found.count; i++)
        found.at[i] = json_placing(json_frame(root, i), "transform_matrix").offset;
    json_decref(root);
    return found;
}

static double gap(vec a, vec b) { return length(minus(a, b)); }

TEST(a_sphere_is_covered_evenly) {
    const eyes found = eyes_of("@knot:12 --layout sphere --views 50 --target 0,0,0 --distance 10");
    assert_int_equal(found.count, 50);
    const double spacing = 10 * sqrt(4 * M_PI / 50);
    vec sum = {0};
    for (size_t i = 0; i < 50; i++) {
        double nearest = HUGE_VAL;
        for (size_t j = 0; j < 50; j++)
            nearest = i == j ? nearest : fmin(nearest, gap(found.at[i], found.at[j]));
        assert_near(nearest / spacing, 1, 0.15);
        assert_near(length(found.at[i]), 10, 1e-9);
        sum = plus(sum, found.at[i]);
    }
    assert_near(length(sum) / 50, 0, 0.05);
    const eyes upper = eyes_of("@knot:12 --layout sphere --views 9 --normalize --elevation 0:90");
    for (size_t i = 0; i < 9; i++)
        assert_true(upper.at[i].z > 0);
}

TEST(random_views_fill_their_ranges) {
    const eyes found = eyes_of(
        "@cube --layout random --views 200 --azimuth -10:50 --elevation 0:90 --distance 4:6");
    int high = 0, far = 0, right = 0;
    for (size_t i = 0; i < 200; i++) {
        const vec eye = found.at[i];
        assert_near(length(eye), 5, 1);
        assert_near(atan2(eye.x, eye.z) / DEGREE, 20, 30);
        assert_true(eye.y >= 0);
        high += eye.y > length(eye) / 2; /* half the area */
        far += length(eye) > 5;
        right += atan2(eye.x, eye.z) > 20 * DEGREE;
    }
    assert_in_range(high, 80, 120);
    assert_in_range(far, 80, 120);
    assert_in_range(right, 80, 120);
}

TEST(random_views_depend_on_the_seed_and_the_name_alone) {
    write_box_model("a.obj");
    RUN("mkdir d && cp a.obj b.obj && cp a.obj d");
    const vec second = eyes_of("a.obj --layout random --views 2 --seed 7").at[1];
    assert_near(
        gap(second, eyes_of("d/a.obj --layout random --views 5 --seed 7 --threads 3").at[1]), 0, 0);
    assert_true(gap(second, eyes_of("a.obj --layout random --views 2 --seed 8").at[1]) > 0.1);
    assert_true(gap(second, eyes_of("b.obj --layout random --views 2 --seed 7").at[1]) > 0.1);
}

static void assert_uncropped(const char *path) {
    const array mask = read_array(path);
    double inside = 0;
    for (int y = 0; y < mask.rows; y++)
        for (int x = 0; x < mask.columns; x++) {
            if (x == 0 || y == 0 || x == mask.columns - 1 || y == mask.rows - 1)
                assert_near(value_at(&mask, y, x, 0), 0, 0);
            inside += value_at(&mask, y, x, 0) / 255;
        }
    free(mask.values);
    assert_true(inside > 100);
}

TEST(one_framing_holds_the_model_from_every_side) {
    static const char *const WAYS[] = {"--layout sphere", "--layout random --ortho",
                                       "--layout random --normalize --intrinsics 120,80,40,80"};
    write_box_model("box.obj");
    for (size_t way = 0; way < 3; way++) {
        RUN("phong render box.obj -s 120x160 --views 12 --passes mask -o ./ %s", WAYS[way]);
        for (int i = 0; i < 12; i++) {
            char path[32];
            (void)snprintf(path, sizeof path, "%03d_mask.png", i);
            assert_uncropped(path);
        }
    }
    const eyes found = eyes_of("box.obj --layout random --views 3");
    assert_near(gap(found.at[0], (vec){10, 20, 30}), gap(found.at[2], (vec){10, 20, 30}), 1e-9);
}

TEST(normalised_models_get_the_same_cameras) {
    write_box_model("box.obj");
    const eyes knot = eyes_of("@knot:12 --normalize --views 3"),
               box = eyes_of("box.obj --normalize --views 3");
    for (size_t i = 0; i < 3; i++)
        assert_near(gap(knot.at[i], box.at[i]), 0, 0);
    json_t *root = read_json("out/transforms.json");
    const vec corner = place(json_placing(root, "normalization"), (vec){11, 22, 33});
    assert_near(gap(corner, (vec){1.0 / 6, -0.5, 2.0 / 6}), 0, 1e-12);
    json_decref(root);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_sphere_is_covered_evenly),
        IN_FOLDER(random_views_fill_their_ranges),
        IN_FOLDER(random_views_depend_on_the_seed_and_the_name_alone),
        IN_FOLDER(one_framing_holds_the_model_from_every_side),
        IN_FOLDER(normalised_models_get_the_same_cameras),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
