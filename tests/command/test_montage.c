/* Several views as one picture. animations.py looks inside the GIF and WebP files. */
#include "base/memory.h"
#include "image/grid.h"
#include "picture.h"

static void assert_cell(const phong_image *sheet, int column, int row, const char *path) {
    phong_image view = read_picture(path);
    for (int y = 0; y < view.height; y++)
        assert_memory_equal(pixel_at(sheet, column * view.width, row * view.height + y),
                            pixel_at(&view, 0, y), 4 * (size_t)view.width);
    phong_image_free(&view);
}

TEST(a_sheet_holds_the_views_along_its_rows) {
#define FIVE_VIEWS "phong render @knot:12 -s 24x16 --views 5 --background 0.1,0.4,0.9 "
    RUN(FIVE_VIEWS "-o v/ && " FIVE_VIEWS "--sheet && " FIVE_VIEWS "--sheet 1 -o tall.png");
    assert_folder("knot.png tall.png v ");
    phong_image sheet = read_picture("knot.png"), tall = read_picture("tall.png");
    assert_int_equal(sheet.width, 3 * 24);
    assert_int_equal(sheet.height, 2 * 16);
    assert_cell(&sheet, 2, 0, "v/002.png");
    assert_cell(&sheet, 1, 1, "v/004.png");
    assert_memory_equal(pixel_at(&sheet, 60, 24), pixel_at(&sheet, 0, 0), 4);
    assert_int_equal(tall.width, 24);
    assert_cell(&tall, 0, 3, "v/003.png");
    phong_image_free(&sheet);
    phong_image_free(&tall);
}

TEST(a_grid_is_near_a_square_and_full_if_it_can_be) {
    static const int SHAPES[][3] = {{1, 1, 1},  {2, 2, 1},  {3, 3, 1},  {7, 3, 3},  {8, 4, 2},
                                    {12, 4, 3}, {14, 4, 4}, {24, 6, 4}, {60, 10, 6}};
    for (size_t i = 0; i < COUNT_OF(SHAPES); i++) {
        const image_grid grid = ph_grid_for((size_t)SHAPES[i][0], 0, 8, 8);
        assert_int_equal(grid.columns, SHAPES[i][1]);
        assert_int_equal(grid.rows, SHAPES[i][2]);
    }
}

TEST(views_are_separate_files_in_a_folder_or_beside_other_passes) {
    RUN("draw() { phong render @cube -s 8 --views 2 \"$@\"; }; draw --format gif && "
        "draw -o a.webp --fps 0 && draw -o b.webp --passes color,mask && "
        "draw -o c/ --format gif && draw -o c/ --format webp --fps 5");
    assert_folder(
        "a_000.webp a_001.webp b_000.webp b_000_mask.png b_001.webp b_001_mask.png c cube.gif ");
    assert_string_equal(RUN("ls c").out, "000.gif\n001.gif\ncube.webp\n");
}

TEST(what_cannot_be_one_picture_is_refused) {
    static const char *const MISTAKES[][2] = {
        {"--views 2 --fps 10", "--fps: an animation is a GIF or a WebP"},
        {"-o a.gif --fps 10", "--fps needs several views"},
        {"-o a.gif --views 2 --fps 60", "0.01 to 50 frames a second"},
        {"-o a.gif --views 2 --fps 10 --passes color,depth", "an animation holds only color"},
        {"-o a.gif --views 2 --fps 10 --sheet", "--sheet cannot go with --fps"},
        {"--views 2 --sheet --save-cameras opencv", "a sheet holds only color"},
        {"--views 2000 --sheet", "past the limit of 32768"},
        {"--views 20 --sheet 20 -o a.webp", "16383"},
        {"--views 2 --sheet 0", "from 1"}};
    for (size_t i = 0; i < COUNT_OF(MISTAKES); i++)
        assert_refused(shell("phong render @cube %s", MISTAKES[i][0]), 2, MISTAKES[i][1]);
    assert_folder("");
}

TEST(a_gif_has_its_ground_shadow_on_white_unless_told) {
    RUN("draw() { phong render @cube -s 16 --preset product --format gif -o - \"$@\"; }; draw > a "
        "&& "
        "draw --background white | cmp - a && ! draw --background transparent | cmp -s - a");
}

static const char *const FORMATS[] = {"gif", "webp"};

TEST(an_animation_is_the_same_on_any_threads_and_through_a_pipe) {
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        RUN("draw() { phong render @knot -s 48 --views 20 --format %s \"$@\"; }; "
            "draw --threads 3 -o file && draw --threads 1 -o - | cmp - file",
            FORMATS[i]);
}

TEST(an_animation_that_does_not_fit_leaves_the_old_file) {
    write_text("old", "old");
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        assert_refused(shell("ulimit -f 8; phong render @knot -s 64 --views 20 --format %s -o old",
                             FORMATS[i]),
                       1, "old: cannot write");
    assert_string_equal(RUN("cat old").out, "old");
    assert_folder("old ");
}

TEST(memory_does_not_grow_with_the_frames) {
#ifdef SANITIZED
    skip();
#endif
#define SPIN "phong render @cube -s 128 --threads 2 --views %d -o a.%s"
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        assert_in_range(RUN(SPIN, 400, FORMATS[i]).peak_kilobytes, 0,
                        RUN(SPIN, 40, FORMATS[i]).peak_kilobytes + 4096);
}

TEST(the_library_writes_what_the_command_does) {
    enum { FRAMES = 20, SIDE = 32 };
    RUN("draw() { phong render @knot:12 -s 32 --views 20 \"$@\"; }; draw -o all.raw && "
        "draw --fps 10 -o a.gif && draw --quality 50 -o a.webp && draw --sheet 7 -o a.png");
    const file_bytes raw = read_file("all.raw");
    phong_image frames[FRAMES], sheet;
    for (size_t i = 0; i < FRAMES; i++)
        frames[i] = (phong_image){raw.data + i * 4 * SIDE * SIDE, SIDE, SIDE};
    assert_ok(phong_animation_save(frames, FRAMES, "b.gif", &(phong_animation_options){.fps = 10},
                                   &error));
    assert_ok(phong_animation_save(frames, FRAMES, "b.webp",
                                   &(phong_animation_options){.quality = 50}, &error));
    assert_ok(phong_image_sheet(frames, FRAMES, 7, &sheet, &error));
    assert_ok(phong_image_save(&sheet, PHONG_GAMMA_SRGB, "b.png", &error));
    RUN("cmp a.gif b.gif && cmp a.webp b.webp && cmp a.png b.png && rm a.* b.*");
    phong_image_free(&sheet);

    assert_int_equal(phong_animation_save(frames, FRAMES, "c.png", NULL, NULL),
                     PHONG_ERROR_ARGUMENT);
    assert_int_equal(phong_animation_save(frames, 0, "c.gif", NULL, NULL), PHONG_ERROR_ARGUMENT);
    frames[9].height--;
    assert_int_equal(phong_animation_save(frames, FRAMES, "c.gif", NULL, NULL),
                     PHONG_ERROR_ARGUMENT);
    assert_int_equal(phong_image_sheet(frames, FRAMES, 0, &sheet, NULL), PHONG_ERROR_ARGUMENT);
    assert_folder("all.raw ");
    free(raw.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_sheet_holds_the_views_along_its_rows),
        IN_FOLDER(a_grid_is_near_a_square_and_full_if_it_can_be),
        IN_FOLDER(views_are_separate_files_in_a_folder_or_beside_other_passes),
        IN_FOLDER(what_cannot_be_one_picture_is_refused),
        IN_FOLDER(a_gif_has_its_ground_shadow_on_white_unless_told),
        IN_FOLDER(an_animation_is_the_same_on_any_threads_and_through_a_pipe),
        IN_FOLDER(an_animation_that_does_not_fit_leaves_the_old_file),
        IN_FOLDER(memory_does_not_grow_with_the_frames),
        IN_FOLDER(the_library_writes_what_the_command_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
