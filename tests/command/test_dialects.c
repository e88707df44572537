/* Saved cameras, used by the rules of each dialect's own program, and cameras that are read. */
#include "data.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DATASET "phong render box.obj --views 9 --layout random --passes color,depth -o ./ "
#define ODD_LENS "-s 50x40 --intrinsics 70,55,20.25,24.5 "

/* In pixels, from the first one's corner. */
typedef struct lens {
    double fx, fy, cx, cy;
} lens;

typedef struct saved_view {
    lens lens;
    placing pose;
    bool is_inverse; /* the pose is world-to-camera */
    double forward;  /* the sign of Z where the camera looks, and of Y down the picture */
    double unit;     /* of the depth file */
} saved_view;

static double distance_from_box(vec p) {
    return fabs(largest((vec){fabs(p.x - 10) - 1, fabs(p.y - 20) - 2, fabs(p.z - 30) - 3}));
}

/* The tolerance is a fiftieth of a pixel, so that a slip of half a pixel shows. */
static void assert_lands_on_box(const json_t *root, const char *depth_path, saved_view view) {
    const array depth = read_array(depth_path);
    int covered = 0;
    for (int i = 0; i < depth.rows * depth.columns; i++) {
        const int column = i % depth.columns, row = i / depth.columns;
        const double z = depth.values[i] * view.unit;
        const vec seen =
            times(z, (vec){(column + 0.5 - view.lens.cx) / view.lens.fx,
                           view.forward * (row + 0.5 - view.lens.cy) / view.lens.fy, view.forward});
        vec point = view.is_inverse ? unplace(view.pose, seen) : place(view.pose, seen);
        if (json_object_get(root, "normalization"))
            point = unplace(json_placing(root, "normalization"), point);
        if (z > 0)
            assert_near(distance_from_box(point), 0, 0.004);
        covered += z > 0;
    }
    free(depth.values);
    assert_true(covered > 40);
}

/* Gives the width, once it has checked that there is alpha. */
static int assert_rgba(const char *name, const char *ending) {
    char path[256];
    (void)snprintf(path, sizeof path, "%s%s", name, ending);
    const array picture = read_array(path);
    free(picture.values);
    assert_int_equal(picture.depth, 4);
    return picture.columns;
}

TEST(nerfstudio_has_millimetres_and_pixel_corners) {
    write_box_model("box.obj");
    RUN(DATASET ODD_LENS "--save-cameras nerfstudio --passes color,depth,mask");
    json_t *root = read_json("transforms.json");
    const lens k = {json_double(root, "fl_x"), json_double(root, "fl_y"), json_double(root, "cx"),
                    json_double(root, "cy")};
    assert_true(k.fx == 70 && k.cx == 20.75 && json_double(root, "h") == 40);
    assert_int_equal(count_frames(root), 9);
    for (size_t i = 0; i < 9; i++) {
        const json_t *frame = json_frame(root, i);
        assert_near(assert_rgba(json_text(frame, "file_path"), ""), json_double(root, "w"), 0);
        assert_int_equal(access(json_text(frame, "mask_path"), R_OK), 0);
        assert_lands_on_box(
            root, json_text(frame, "depth_file_path"),
            (saved_view){k, json_placing(frame, "transform_matrix"), false, -1, 1e-3});
    }
    json_decref(root);
}

static void check_nerf_split(const char *path, size_t count) {
    json_t *root = read_json(path);
    assert_int_equal(count_frames(root), count);
    for (size_t i = 0; i < count; i++) {
        const json_t *frame = json_frame(root, i);
        const int width = assert_rgba(json_text(frame, "file_path"), ".png");
        const double focal = 0.5 * width / tan(0.5 * json_double(root, "camera_angle_x"));
        assert_lands_on_box(
            root, json_text(frame, "depth_file_path"),
            (saved_view){
                {focal, focal, 25, 20}, json_placing(frame, "transform_matrix"), false, -1, 1});
    }
    json_decref(root);
}

TEST(nerf_has_three_splits_and_none_is_empty) {
    write_box_model("box.obj");
    RUN(DATASET "-s 50x40 --save-cameras nerf --normalize --background white");
    check_nerf_split("transforms.json", 9);
    check_nerf_split("transforms_train.json", 8);
    check_nerf_split("transforms_val.json", 1);
    check_nerf_split("transforms_test.json", 1);
    RUN("grep -q '\"004\"' transforms_test.json && ! grep -q '\"004\"' transforms_train.json");
    RUN(DATASET "-s 50x40 --save-cameras nerf --views 1");
    check_nerf_split("transforms_train.json", 1);
    check_nerf_split("transforms_test.json", 1);
}

TEST(zero123_has_a_matrix_for_each_view_and_blenders_lens) {
    write_box_model("box.obj");
    RUN(DATASET "-s 48 --save-cameras zero123");
    json_t *root = read_json("cameras.json");
    assert_non_null(json_object_get(root, "normalization"));
    for (int i = 0; i < 9; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "%03d.npy", i);
        const array a = read_array(name);
        const double *m = a.values, focal = 48 * 35.0 / 32;
        assert_true(a.rows == 3 && a.columns == 4 && a.depth == 1);
        assert_near(hypot(m[3], m[7]), 0, 1e-12); /* it looks at the origin */
        assert_near(m[2], 0, 1e-12);              /* with Z up */
        const placing pose = {{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}},
                              {m[3], m[7], m[11]}};
        free(a.values);
        (void)snprintf(name, sizeof name, "%03d_depth.npy", i);
        assert_lands_on_box(root, name, (saved_view){{focal, focal, 24, 24}, pose, true, -1, 1});
    }
    json_decref(root);
}

TEST(opencv_looks_along_z_from_pixel_centres) {
    write_box_model("box.obj");
    RUN(DATASET ODD_LENS "--save-cameras opencv");
    json_t *root = read_json("cameras.json");
    for (size_t i = 0; i < 9; i++) {
        const json_t *frame = json_frame(root, i);
        const placing K = json_placing(frame, "K");
        placing pose = json_placing(frame, "R");
        pose.offset = json_vec(json_object_get(frame, "t"));
        const lens k = {K.rows[0].x, K.rows[1].y, K.rows[0].z + 0.5, K.rows[1].z + 0.5};
        assert_lands_on_box(root, json_text(frame, "depth_file_path"),
                            (saved_view){k, pose, true, 1, 1});
    }
    json_decref(root);
}

/* ---- Reading ---- */

static void assert_same_files(const char *path, const char *other) {
    assert_near(compare_pictures(read_picture(path), read_picture(other)).largest, 0, 1);
}

TEST(saved_cameras_give_the_same_pictures) {
    static const char *const SAVES[] = {
        ("nerfstudio " ODD_LENS "--layout random"), "nerf -s 50x40 --elevation 90",
        "nerf -s 40 --normalize --layout sphere",   "nerf -s 40 --normalize --up +x",
        "nerfstudio -s 40 --normalize --up 1,-2,3", "nerf -s 40 --up -z"};
    for (size_t i = 0; i < sizeof SAVES / sizeof *SAVES; i++) {
        RUN("phong render @knot:12 --views 2 -o a/ --save-cameras %s", SAVES[i]);
        RUN("phong render @knot:12 --cameras a/transforms.json -o b/");
        assert_same_files("a/000.png", "b/000.png");
        assert_same_files("a/001.png", "b/001.png");
    }
}

TEST(camera_files_make_the_fixed_rig_the_default) {
    assert_same_picture("@knot:12 --save-cameras opencv", "@knot:12 --lights fixed");
    assert_same_picture("@knot:12 --save-cameras opencv --lights studio", "@knot:12");
    assert_same_picture("@knot:12 --save-cameras opencv --light 'point position=3,4,5'",
                        "@knot:12 --light 'point position=3,4,5'");
}

#define POSE "\"transform_matrix\": [[1,0,0,0],[0,1,0,0],[0,0,1,8],[0,0,0,1]]"
#define POSED "@knot:12 --eye 0,0,8 --target 0,0,0 --lights fixed "

TEST(frames_have_their_own_lenses_and_sizes) {
    write_text("in.json",
               "\xef\xbb\xbf{\"fl_x\": 90, \"w\": 64.0, \"h\": 64, \"k1\": 0, \"camera_model\": "
               "\"OPENCV\", \"frames\": [{" POSE
               "}, {\"fl_x\": 50, \"fl_y\": 60, \"cx\": 10, \"cy\": 12, \"w\": 30, \"h\": 70, " POSE
               "}]}\n");
    RUN("phong render @knot:12 --cameras in.json --save-cameras nerfstudio --passes color,id -o "
        "a/");
    RUN("phong render " POSED "-s 64 --intrinsics 90,90,31.5,31.5 -o 0.png");
    RUN("phong render " POSED "-s 30x70 --intrinsics 50,60,9.5,11.5 -o 1.png");
    assert_same_files("a/000.png", "0.png");
    assert_same_files("a/001.png", "1.png");
    json_t *root = read_json("a/transforms.json");
    assert_null(json_object_get(root, "fl_x"));
    assert_near(json_double(json_frame(root, 1), "cy"), 12, 1e-12);
    json_decref(root);
    RUN("phong render @knot:12 --cameras in.json -s 128 -o b/");
    RUN("phong render " POSED "-s 128 --intrinsics 180,180,63.5,63.5 -o 0.png");
    assert_same_files("b/000.png", "0.png");
    const outcome raw = RUN("phong render @knot:12 --cameras in.json --format raw -o - | wc -c");
    assert_int_equal(strtol(raw.out, NULL, 10), 4 * (64 * 64 + 30 * 70));
    assert_refused(shell("phong render @knot:12 --cameras in.json --save-cameras nerf"), 2,
                   "different intrinsics");
}

TEST(nerfs_angle_is_horizontal) {
    write_text("in.json", "{\"camera_angle_x\": 1.5707963267948966, \"frames\": [{" POSE "}]}");
    assert_same_picture("@knot:12 --cameras in.json -s 64x32 --far 8",
                        POSED "-s 64x32 --intrinsics 32,32,31.5,15.5 --far 8");
}

TEST(bad_camera_files_are_refused_by_name) {
#define WITH(keys, frame)                                                                          \
    "{\"fl_x\": 9, \"w\": 8, \"h\": 8, " keys "\"frames\": [{" POSE "}, {" frame "}]}"
    static const char *const CASES[][2] = {
        {"", "in.json:1: not valid JSON"},
        {"{\n\"frames\": [}", "in.json:2: not valid JSON"},
        {"[1]", "no frames"},
        {"{\"frames\": []}", "no frames"},
        {"{\"frames\": [{" POSE "}]}", "neither fl_x nor camera_angle_x"},
        {"{\"fl_x\": 9, \"frames\": [{" POSE "}]}", "need w and h"},
        {WITH("\"k1\": 0.01, ", POSE), "k1 asks for lens distortion"},
        {WITH("", "\"p2\": -1e-4, " POSE), "frame 1: p2 asks"},
        {WITH("\"distortion_params\": [0, 1], ", POSE), "distortion_params"},
        {WITH("\"camera_model\": \"OPENCV_FISHEYE\", ", POSE), "OPENCV_FISHEYE"},
        {WITH("\"camera_angle_x\": 40, ", POSE), "camera_angle_x is 40"},
        {WITH("", "\"w\": 1e9, " POSE), "w is 1e+09"},
        {WITH("", "\"h\": 0.5, " POSE), "whole number"},
        {WITH("", "\"cx\": \"4\", " POSE), "cx is not a number"},
        {WITH("", ""), "frame 1: transform_matrix must be"},
        {WITH("", "\"transform_matrix\": [[1,0,0,0],[0,1,0,0],[0,0,1,1e999]]"), "4 numbers"},
        {WITH("", "\"transform_matrix\": [[1,0,0,0],[0,1,0,0],[0,0,-1,8]]"), "mirrors"},
        {WITH("", "\"transform_matrix\": [[1,0,0,0],[0,1,0,0],[0,0,1,0],[0,0,8,1]]"),
         "transposed"}};
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        write_text("in.json", CASES[i][0]);
        assert_refused(shell("phong render @cube --cameras in.json"), 1, CASES[i][1]);
    }
    assert_refused(shell("phong render @cube --cameras none.json"), 1, "none.json");
    assert_folder("in.json ");
}

TEST(a_camera_file_and_its_pictures_are_inputs) {
    RUN("phong render @cube -s 8 --save-cameras nerf -o a/ && cp -r a kept");
    const char *line = "phong render @knot:12 --cameras a/transforms.json";
    assert_refused(shell("%s --save-cameras nerfstudio -o a/b.png", line), 1,
                   "a/transforms.json: will not write over an input");
    assert_refused(shell("%s -o a/000.png", line), 1, "will not write over an input");
    RUN("diff -r a kept");
}

TEST(any_name_leaves_valid_json) {
    RUN("phong render @cube -s 8 --save-cameras nerfstudio -o 'a \"b\"\\\n%%s é.png'");
    json_t *root = read_json("transforms.json");
    assert_rgba(json_text(json_frame(root, 0), "file_path"), "");
    json_decref(root);
    assert_contains(shell("phong render @cube -s 8 --save-cameras nerf -o '\xe9.png'").err,
                    "not UTF-8");
    json_decref(read_json("transforms.json"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(nerfstudio_has_millimetres_and_pixel_corners),
        IN_FOLDER(nerf_has_three_splits_and_none_is_empty),
        IN_FOLDER(zero123_has_a_matrix_for_each_view_and_blenders_lens),
        IN_FOLDER(opencv_looks_along_z_from_pixel_centres),
        IN_FOLDER(saved_cameras_give_the_same_pictures),
        IN_FOLDER(camera_files_make_the_fixed_rig_the_default),
        IN_FOLDER(frames_have_their_own_lenses_and_sizes),
        IN_FOLDER(nerfs_angle_is_horizontal),
        IN_FOLDER(bad_camera_files_are_refused_by_name),
        IN_FOLDER(a_camera_file_and_its_pictures_are_inputs),
        IN_FOLDER(any_name_leaves_valid_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
