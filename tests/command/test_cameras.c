/* The options for cameras, and several views in one run. */
#include "base/memory.h"
#include "picture.h"

/* A box, 2 wide in X, 4 in Y and 6 in Z: its outline tells the direction. */
#define BOX "box.obj --samples 1 --target 0,0,0 "
#define FRONT BOX "--azimuth 0 --elevation 0 "

static void write_box(void) {
    write_text("box.obj", "v -1 -2 -3\nv 1 -2 -3\nv 1 2 -3\nv -1 2 -3\n"
                          "v -1 -2 3\nv 1 -2 3\nv 1 2 3\nv -1 2 3\n"
                          "f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n");
}

static void assert_outline(const char *arguments, int width, int height) {
    const coverage found = rendered_coverage(arguments);
    if (found.width != width || found.height != height)
        fail_msg("%s covers %dx%d, not %dx%d", arguments, found.width, found.height, width, height);
}

/* A camera that is turned may differ from one placed there by rounding. */
static void assert_view(const char *path, const char *arguments) {
    assert_near(compare_pictures(read_picture(path), render(arguments)).mean, 0, 0.02);
}

TEST(the_default_is_framed_and_named_after_the_model) {
    RUN("phong render @knot");
    phong_image image = read_picture("knot.png");
    assert_true(image.width == 1024 && image.height == 1024);
    phong_image_free(&image);
    const coverage wide = rendered_coverage("@knot:12 -s 200x100");
    assert_true(wide.top > 0 && wide.top + wide.height < 100 && wide.height > 75);
    assert_true(wide.left > 25 && wide.left + wide.width > 125);
    assert_same_picture("@knot:12", "@knot:12 --azimuth 35 --elevation 25 --fov 30");
}

TEST(angles_and_up_choose_the_side) {
    write_box();
    assert_outline(FRONT "--ortho 8", 16, 32);
    assert_outline(FRONT "--ortho=16", 8, 16);
    assert_outline(FRONT "--ortho 8 --azimuth 90", 48, 32);
    assert_outline(FRONT "--ortho 8 --elevation -90", 16, 48);
    assert_outline(FRONT "--ortho 8 --up +z", 16, 48);
    assert_same_picture("@knot:12 --azimuth -30", "@knot:12 --azimuth=330");
    assert_same_picture("@knot:12 --up -y", "@knot:12 --up 0,-2,0");
    assert_other_picture("@knot:12 --up -y", "@knot:12 --up Y");
    assert_same_picture("--ortho @knot:12", "@knot:12 --ortho");
    assert_other_picture("@knot:12 --ortho", "@knot:12");
}

TEST(eye_target_and_lens_are_taken_as_given) {
    write_box();
    assert_outline(FRONT "--fov 90 --distance 7", 16, 32);
    assert_outline(FRONT "--fov 90 --distance 11", 8, 16);
    assert_outline(BOX "--fov 90 --eye 0,0,-7", 16, 32);
    assert_int_equal(rendered_coverage(FRONT "--ortho 8 --target 1,0,0").left, 16);
    assert_outline(FRONT "--fov 90 --distance 5 --near 7.9", 8, 16);
    assert_int_equal(rendered_coverage(FRONT "--distance 7 --far 3.9").pixels, 0);
    assert_int_equal(rendered_coverage(FRONT "--distance 7 --near 10.1").pixels, 0);
}

TEST(several_models_make_one_scene) {
    write_box();
    write_text("-far.obj", "v 2 0 0\nv 3 0 0\nv 3 1 0\nv 2 1 0\nf 1 2 3 4\n");
    assert_outline(FRONT "--ortho 8 -- -far.obj", 32, 32);
}

#define KNOT "@knot:12 --target 0,0,0 "

TEST(lists_pair_up) {
    RUN("phong render -s 64 " KNOT "--azimuth -30,100 --elevation 10 --distance 6,9");
    assert_folder("knot_000.png knot_001.png ");
    assert_view("knot_000.png", KNOT "--azimuth -30 --elevation 10 --distance 6");
    assert_view("knot_001.png", KNOT "--azimuth 100 --elevation 10 --distance 9");
}

TEST(each_entry_turns_through_its_views) {
    RUN("phong render -s 64 " KNOT "--distance 8 --elevation 0,40 --views 3 -o v.png");
    assert_folder("v_000.png v_001.png v_002.png v_003.png v_004.png v_005.png ");
    assert_view("v_000.png", KNOT "--distance 8 --elevation 0 --azimuth 35");
    assert_view("v_001.png", KNOT "--distance 8 --elevation 0 --azimuth 155");
    assert_view("v_005.png", KNOT "--distance 8 --elevation 40 --azimuth 275");
}

TEST(one_framing_fits_every_view) {
    write_box();
    RUN("phong render box.obj -s 64 --azimuth 0 --elevation 0 --views 4 -o v.png");
    phong_image side = read_picture("v_001.png");
    assert_int_equal(pixel_at(&side, 0, 32)[3], 0);
    assert_int_equal(pixel_at(&side, 16, 32)[3], 255);
    phong_image_free(&side);
}

TEST(numbers_widen_when_needed) {
    RUN("phong render @cube -s 1 --views 1 -o a.png && phong render @cube -s 1 --views 1001");
    const outcome names = RUN("ls | sed -n '1,2p;1002,$p'");
    assert_string_equal(names.out, "a.png\ncube_0000.png\ncube_1000.png\n");
}

TEST(streams_hold_frame_after_frame) {
#define TURN "phong render @knot:12 -s 40x30 --views 101 "
    RUN(TURN "--threads 1 && " TURN "--threads 3 -o - > all && cat knot_*.png | cmp - all");
    RUN(TURN "--threads 2 --format raw && " TURN "--format raw -o - | cmp - knot.raw");
    const size_t frame_bytes = (size_t)40 * 30 * 4;
    const file_bytes raw = read_file("knot.raw");
    assert_int_equal(raw.size, 101 * frame_bytes);
    phong_image last = read_picture("knot_100.png");
    assert_memory_equal(raw.data + 100 * frame_bytes, last.pixels, frame_bytes);
    phong_image_free(&last);
    free(raw.data);
}

/* AddressSanitizer would hold on to what is freed. */
static long peak_kilobytes(const char *format, int views) {
    return RUN("ASAN_OPTIONS=quarantine_size_mb=0 phong render @cube -s 32 --samples 1 --threads 2 "
               "--views %d --format %s -o - > /dev/null",
               views, format)
        .peak_kilobytes;
}

TEST(many_views_take_no_more_memory) {
    assert_in_range(peak_kilobytes("raw", 10000), 0, peak_kilobytes("raw", 100) + 2048);
    assert_in_range(peak_kilobytes("png", 3000), 0, peak_kilobytes("png", 100) + 2048);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(many_views_take_no_more_memory), /* first: a child's peak starts at ours */
        IN_FOLDER(the_default_is_framed_and_named_after_the_model),
        IN_FOLDER(angles_and_up_choose_the_side),
        IN_FOLDER(eye_target_and_lens_are_taken_as_given),
        IN_FOLDER(several_models_make_one_scene),
        IN_FOLDER(lists_pair_up),
        IN_FOLDER(each_entry_turns_through_its_views),
        IN_FOLDER(one_framing_fits_every_view),
        IN_FOLDER(numbers_widen_when_needed),
        IN_FOLDER(streams_hold_frame_after_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
