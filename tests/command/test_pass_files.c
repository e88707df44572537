/* The files of the passes: their names, their types and their values. */
#include "data.h"

#include <stdlib.h>

#define ALL "--passes color,depth,normal,mask,albedo,id "
/* The face at z = 33 fills the middle, from 7 away. */
#define FRONT "box.obj -s 40x30 --eye 10,20,40 --target 10,20,30 "

/* Checks the type and the shape, and gives the value in the middle; the corner must be empty. */
static double middle_of(const char *path, const char *type, int depth, int channel, double empty) {
    const array a = read_array(path);
    assert_string_equal(a.type, type);
    assert_true(a.rows == 30 && a.columns == 40 && a.depth == depth);
    assert_near(value_at(&a, 0, 0, channel), empty, 0);
    const double value = value_at(&a, 15, 20, channel);
    free(a.values);
    return value;
}

TEST(each_pass_has_its_name_type_and_values) {
    write_box_model("box.obj");
    RUN("phong render " FRONT ALL "-o a.png --color '#336699'");
    assert_folder("a.png a_albedo.png a_depth.npy a_id.npy a_mask.png a_normal.png box.obj ");
    assert_near(middle_of("a_depth.npy", "<f4", 1, 0, 0), 7, 1e-5);
    assert_near(middle_of("a_normal.png", "|u1", 3, 2, 0), 255, 0);
    assert_near(middle_of("a_mask.png", "|u1", 1, 0, 0), 255, 0);
    assert_near(middle_of("a_albedo.png", "|u1", 4, 1, 0), 0x66, 0);
    assert_near(middle_of("a_id.npy", "<i4", 2, 0, -1), 0, 0);
    assert_near(middle_of("a_id.npy", "<i4", 2, 1, -1), 1, 0);
    RUN("phong render " FRONT "--color '#336699' -o b.png && cmp a.png b.png");
    RUN("phong render " FRONT "--passes depth --ortho 8 -o b.png");
    assert_near(middle_of("b_depth.npy", "<f4", 1, 0, 0), 7, 1e-5);
}

TEST(normals_are_in_the_cameras_axes_or_the_worlds) {
    write_box_model("box.obj");
    const char *line = "phong render box.obj -s 40x30 --azimuth 90 --elevation 0 --passes normal";
    RUN("%s -o camera.png && %s --normal-space world -o world.png", line, line);
    assert_near(middle_of("camera_normal.png", "|u1", 3, 2, 0), 255, 0);
    assert_near(middle_of("world_normal.png", "|u1", 3, 0, 0), 255, 0);
}

TEST(only_colours_have_a_colour_chunk) {
    RUN("phong render @cube -s 16 --depth-scale 100 " ALL);
    const outcome marked = RUN("grep -lE 'sRGB|gAMA|iCCP' *.png");
    assert_string_equal(marked.out, "cube.png\ncube_albedo.png\n");
}

TEST(scaled_depth_rounds_and_refuses_to_overflow) {
    write_box_model("box.obj");
    assert_refused(shell("phong render " FRONT ALL "--depth-scale 9362.3 --save-cameras opencv"), 1,
                   "box_depth.png: a depth of 7 at --depth-scale 9362.3 overflows 16 bits");
    assert_folder("box.obj ");
    RUN("phong render " FRONT "--passes depth --depth-scale 9362.1 --compression small");
    assert_folder("box.obj box_depth.png ");
    assert_near(middle_of("box_depth.png", ">u2", 1, 0, 0), 65535, 0);
    RUN("phong render " FRONT "--passes depth --depth-scale 100.05");
    assert_near(middle_of("box_depth.png", ">u2", 1, 0, 0), 700, 0);
}

TEST(several_views_are_numbered_before_the_pass) {
    RUN("phong render @cube -s 16 --views 2 --passes color,depth,mask -o a.jpg");
    assert_folder(
        "a_000.jpg a_000_depth.npy a_000_mask.png a_001.jpg a_001_depth.npy a_001_mask.png ");
    RUN("rm a_* && phong render @cube -s 16 --views 2 --passes color,id -o d/ && mv d/* . && rmdir "
        "d");
    assert_folder("000.png 000_id.npy 001.png 001_id.npy ");
}

TEST(threads_change_no_byte) {
    RUN("for n in 1 3; do phong render @knot -s 203x301 --views 5 --layout random " ALL
        "--save-cameras nerfstudio --threads $n -o $n/; done; diff -r 1 3");
}

TEST(one_pass_can_go_down_a_pipe) {
    RUN("phong render @cube -s 16 --passes depth && phong render @cube -s 16 --passes depth -o - | "
        "cmp - cube_depth.npy");
    assert_refused(shell("phong render @cube --passes color,depth -o -"), 2, "one pass");
    assert_refused(shell("phong render @cube --save-cameras opencv -o -"), 2, "camera files");
    assert_refused(shell("phong render @cube --passes depth -o a.raw"), 2, "raw format");
}

TEST(no_pass_is_written_over_an_input) {
    write_text("a.obj", "mtllib a.mtl\nusemtl m\nvt 0 0\n" TRIANGLE_OBJ);
    write_text("a.mtl", "newmtl m\nmap_Kd a_albedo.png\n");
    RUN("phong render @cube -s 8 -o a_albedo.png && cp a_albedo.png kept");
    assert_refused(shell("phong render a.obj --passes color,albedo -o a.png"), 1,
                   "a_albedo.png: will not write over an input");
    RUN("phong render a.obj -s 8 --passes color,albedo && cmp a_albedo.png kept");
    assert_folder("a.mtl a.obj a_albedo.png a_render.png a_render_albedo.png kept ");
}

TEST(a_full_disk_leaves_no_short_file_and_no_cameras) {
    assert_refused(
        shell("ulimit -f 8; phong render @cube -s 128 --passes depth --save-cameras opencv"), 1,
        "cube_depth.npy: cannot write");
    assert_folder("");
}

TEST(instances_have_their_names) {
    RUN("phong info --json @cube @knot > info.json");
    RUN("phong render @cube @knot -s 8 --passes id --save-cameras opencv");
    json_t *info = read_json("info.json"), *cameras = read_json("cameras.json");
    const json_t *names = json_object_get(cameras, "instance_names");
    assert_string_equal(json_string_value(json_array_get(names, 1)), "knot");
    assert_true(json_equal(names, json_object_get(info, "instance_names")));
    json_decref(info);
    json_decref(cameras);
}

TEST(wrong_usage_is_named) {
    static const char *const CASES[][2] = {
        {"--passes color,dept", "depth"},
        {"--passes color,", "--passes"},
        {"--depth-scale 1000", "needs depth"},
        {"--passes depth --depth-scale 0", "above 0"},
        {"--normal-space world", "needs normal"},
        {"--intrinsics 1,2,3", "FX,FY,CX,CY"},
        {"--intrinsics 0,2,3,4", "positive"},
        {"--intrinsics 1,2,3,4 --ortho", "cannot go with --ortho"},
        {"--cameras none.json --views 2", "cannot go with --views"},
        {"--azimuth 0:90", "needs --layout random"},
        {"--layout sphere --distance 2:3", "needs --layout random"},
        {"--layout sphere --elevation 10", "MIN:MAX"},
        {"--layout random --elevation 10:0", "lesser first"},
        {"--layout random --elevation 0:91", "to 90"},
        {"--layout random --azimuth 1,2", "needs --layout orbit"},
        {"--layout random --eye 1,2,3", "needs --layout orbit"},
        {"--seed -1", "whole number"},
        {"--seed 18446744073709551616", "64 bits"},
        {"--save-cameras opencv --ortho", "orthographic"},
        {"--save-cameras nerfstudio --passes depth", "needs color"},
        {"--save-cameras nerf -o a.jpg", "named .png"},
        {"--save-cameras nerf -s 64 --intrinsics 90,91,31.5,31.5", "not square"},
        {"--save-cameras nerf -s 64 --intrinsics 90,90,32,32", "principal point"},
        {"--save-cameras zero123 --fov 30", "49.13"},
        {"--save-cameras zero123 -s 64x32", "not square"}};
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++)
        assert_refused(shell("phong render @cube %s", CASES[i][0]), 2, CASES[i][1]);
    assert_folder("");
}

TEST(an_array_may_be_named_outright) {
    RUN("phong render @cube -s 8 --passes depth,id -o both.npy");
    RUN("phong render @cube -s 8 --passes depth -o d.npy && cmp d.npy both_depth.npy");
    RUN("phong render @cube -s 8 --passes id -o i.npy --views 2");
    assert_refused(shell("phong render @cube -o c.npy"), 2, "only the depth and id passes");
    assert_refused(shell("phong render @cube --passes depth --depth-scale 9 -o c.npy"), 2,
                   "--depth-scale");
    assert_folder("both_depth.npy both_id.npy d.npy i_000.npy i_001.npy ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(each_pass_has_its_name_type_and_values),
        IN_FOLDER(normals_are_in_the_cameras_axes_or_the_worlds),
        IN_FOLDER(only_colours_have_a_colour_chunk),
        IN_FOLDER(scaled_depth_rounds_and_refuses_to_overflow),
        IN_FOLDER(several_views_are_numbered_before_the_pass),
        IN_FOLDER(threads_change_no_byte),
        IN_FOLDER(one_pass_can_go_down_a_pipe),
        IN_FOLDER(no_pass_is_written_over_an_input),
        IN_FOLDER(a_full_disk_leaves_no_short_file_and_no_cameras),
        IN_FOLDER(instances_have_their_names),
        IN_FOLDER(wrong_usage_is_named),
        IN_FOLDER(an_array_may_be_named_outright),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
