/* What a second run does, and what it leaves alone. */
#include "trees.h"

#include <stdio.h>
#include <string.h>

#define LIST_FILES "find out -type f -printf '%%p %%i %%s %%T@\\n' | sort"

static void write_textured_model(void) {
    write_text("in/box.obj", "mtllib box.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\n"
                             "vt 0 1\nf 1/1 2/2 3/3\n");
    write_text("in/box.mtl", "newmtl a\nmap_Kd skin.png\n");
}

/* One model is drawn again, and the result is that of a first run. */
static void assert_one_is_redone(void) {
    RUN_BATCH(0, "1 drawn, 2 up to date", "in -o out");
    RUN_BATCH(0, "0 drawn, 3 up to date", "in -o out");
    RUN("rm -rf fresh");
    RUN_BATCH(0, "3 drawn", "in -o fresh");
    assert_same_trees("out", "fresh");
}

TEST(a_finished_batch_is_left_untouched) {
    write_models("in", 2);
    write_textured_model();
    assert_contains(RUN_BATCH(0, "3 drawn", "in -o out").err, "warning: ");
    RUN("grep -q '\"warnings\":\\[\"[^]]*skin.png' out/manifest.jsonl");
    const outcome before = RUN(LIST_FILES);
    RUN_BATCH(0, "0 drawn, 3 up to date", "in -o out --size 32x32 --threads 3 --timeout 99");
    assert_string_equal(RUN(LIST_FILES).out, before.out);
    RUN("mv in moved && cp -r out copied");
    RUN_BATCH(0, "0 drawn, 3 up to date", "moved -o copied");
}

TEST(each_changed_input_redoes_its_model) {
    write_models("in", 2);
    write_textured_model();
    RUN_BATCH(0, "3 drawn", "in -o out");
    static const char *const CHANGES[] = {
        "sed -i 's/v 9/v 5/' in/0.obj && touch -d 2001-01-01 in/0.obj", /* the same size, older */
        "echo 'Kd 1 0 0' >> in/box.mtl",
        "mkdir in/textures && phong render @cube -s 8 -o in/textures/skin.png",
        "phong render @sphere -s 16 -o in/textures/skin.png",
        "rm in/textures/skin.png",
        "phong render @knot -s 16 -o in/skin.png",
        "rm in/box.mtl",
        "echo 'newmtl a' > in/box.mtl",
        "rm out/0.obj.png",
        "truncate -s -1 out/1.obj.png"};
    for (size_t i = 0; i < sizeof CHANGES / sizeof *CHANGES; i++) {
        RUN("%s", CHANGES[i]);
        assert_one_is_redone();
    }
}

TEST(only_the_missing_view_is_written) {
    write_models("in", 1);
    RUN_BATCH(0, "1 drawn", "in -o out --views 3");
    const outcome before = RUN(LIST_FILES " | grep '/00[02]'");
    RUN("mv out/0.obj/001.png .");
    RUN_BATCH(0, "1 drawn", "in -o out --views 3");
    assert_string_equal(RUN(LIST_FILES " | grep '/00[02]'").out, before.out);
    RUN("cmp 001.png out/0.obj/001.png");
}

TEST(new_options_leave_no_stale_files) {
    write_models("in", 1);
    RUN_BATCH(0, "1 drawn", "in -o out --views 3");
    RUN_BATCH(0, "1 drawn", "in -o out --views 2");
    assert_tree("out", "0.obj/000.png 0.obj/001.png manifest.jsonl ");
    RUN_BATCH(0, "1 drawn", "in -o out --format ppm");
    assert_tree("out", "0.obj.ppm manifest.jsonl ");
    write_text("in/0.obj", "f 1 2 3\n");
    RUN_BATCH(1, "0 drawn, 0 up to date, 1 failed", "in -o out --format ppm");
    assert_tree("out", "manifest.jsonl ");
}

TEST(failures_are_tried_again_unless_skipped) {
    write_models("in", 2);
    write_text("in/0.obj", "v 0 0 0\nf 1 2 3\n");
    assert_contains(RUN_BATCH(1, "1 drawn, 0 up to date, 1 failed", "in -o out").err, "in/0.obj:2");
    RUN_BATCH(1, "0 drawn, 1 up to date, 1 failed", "in -o out");
    RUN_BATCH(1, "0 drawn, 1 up to date, 1 failed", "in -o out --skip-failed");
    assert_int_equal(count_records("out/manifest.jsonl", "outcome", "failed"), 2);
    write_model("in/0.obj", 0);
    RUN_BATCH(0, "1 drawn, 1 up to date, 0 failed", "in -o out --skip-failed");
}

TEST(a_torn_or_damaged_line_costs_one_model) {
    write_models("in", 3);
    RUN_BATCH(0, "3 drawn", "in -o out");
    for (int cut = 1; cut < 300; cut *= 4) {
        RUN("truncate -s -%d out/manifest.jsonl", cut);
        assert_one_is_redone();
        assert_int_equal(count_records("out/manifest.jsonl", "outcome", "ok"), 3);
    }
    RUN("sed -i '1s/\"inputs\".*//' out/manifest.jsonl");
    assert_one_is_redone();
}

TEST(a_newer_or_foreign_manifest_is_refused) {
    write_models("in", 1);
    RUN("mkdir out");
    write_text("out/manifest-0-of-2.jsonl", "{\"version\":2,\"model\":\"other.obj\"}\n");
    assert_refused(shell(BATCH "in -o out"), 1, "manifest-0-of-2.jsonl: has format version 2");
    RUN("rm out/*");
    write_text("out/manifest.jsonl", "{\"uid\":7}");
    assert_refused(shell(BATCH "in -o out"), 1, "is not a manifest of phong's");
    assert_string_equal(RUN("cat out/*").out, "{\"uid\":7}");
}

/* Never change the fixture: users have such manifests, and their work must go on counting. */
TEST(a_version_1_manifest_still_holds) {
    RUN("mkdir in out && cp " FIXTURES "/version1.jsonl out/manifest.jsonl");
    write_text("in/good.obj", TRIANGLE_OBJ);
    write_text("in/bad.obj", "f 1 2 3\n");
    RUN("touch -d @1700000000 in/* && truncate -s 3085 out/good.obj.ppm");
    RUN_BATCH(1, "0 drawn, 1 up to date, 1 failed", "in -o out --format ppm --skip-failed");
    RUN("cmp " FIXTURES "/version1.jsonl out/manifest.jsonl");
}

TEST(shards_share_a_folder_and_cover_it_once) {
    write_models("in", 30);
    RUN_BATCH(0, "30 drawn", "in -o whole");
    RUN("for i in 1 2 3; do " BATCH "in -o out --shard $i/3 2>/dev/null & done; wait");
    assert_same_trees("out", "whole");
    int total = 0;
    for (int i = 0; i < 3; i++) {
        char manifest[64];
        (void)snprintf(manifest, sizeof manifest, "out/manifest-%d-of-3.jsonl", i);
        const int count = count_records(manifest, "outcome", "ok");
        assert_in_range(count, 5, 15);
        total += count;
    }
    assert_int_equal(total, 30);
    RUN_BATCH(0, "0 drawn, 30 up to date", "in -o out");
    RUN_BATCH(0, "0 drawn", "in -o out --shard 1/2");
}

/* The expected models are those whose names have an even CRC-32, by zlib. */
TEST(a_model_keeps_its_shard_as_others_come_and_go) {
    write_models("in", 6);
    RUN_BATCH(0, "6 drawn", "in -o out --shard 0/2");
    assert_tree(
        "out",
        "0.obj.png 1.obj.png 2.obj.png 3.obj.png 4.obj.png 5.obj.png manifest-0-of-2.jsonl ");
    RUN("rm -r out in/0.obj");
    write_model("in/00.obj", 7);
    RUN_BATCH(0, "5 drawn", "in -o out --shard 0/2");
    assert_tree("out", "1.obj.png 2.obj.png 3.obj.png 4.obj.png 5.obj.png manifest-0-of-2.jsonl ");
}

/* The files have the same size under both options, so only the order of the records tells. */
TEST(the_latest_record_holds_across_shardings) {
    write_models("in", 6);
    RUN_BATCH(0, "6 drawn", "in -o out --format ppm");
    RUN("cp -r out first && for i in 0 1; do " BATCH
        "in -o out --format ppm --color 1,0,0 --shard $i/2 2>/dev/null; done");
    RUN_BATCH(0, "6 drawn", "in -o out --format ppm");
    assert_same_trees("out", "first");
}

TEST(the_usual_crease_redoes_only_gltf) {
    write_models("in", 2);
    write_text(
        "in/faceted.gltf",
        "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],\"buffers\":[{\"byteLength\":36,"
        "\"uri\":\"data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA\"}]}");
    RUN_BATCH(0, "3 drawn", "in -o out");
    RUN_BATCH(0, "0 drawn", "in -o out --fov 30 --azimuth 35 --lights studio");
    RUN_BATCH(0, "1 drawn, 2 up to date", "in -o out --crease 40");
    RUN_BATCH(0, "0 drawn", "in -o out --crease 40");
}

TEST(statistics_add_up_the_stages_and_redo_nothing) {
    write_models("in", 2);
    const outcome first = RUN_BATCH(0, "2 drawn", "in -o out --stats");
    assert_contains(first.err, "\nencode ");
    assert_null(strstr(first.err, "total        0.00 ms"));
    assert_string_equal(RUN("grep -c '\"stages\":{\"load\":' out/manifest.jsonl").out, "2\n");
    assert_null(strstr(RUN_BATCH(0, "0 drawn", "in -o out").err, "total"));
}

TEST(an_animation_or_a_sheet_is_one_file_for_each_model) {
    write_models("in", 1);
    RUN_BATCH(0, "1 drawn", "in -o out --views 2 --format webp --fps 0");
    assert_tree("out", "0.obj/000.webp 0.obj/001.webp manifest.jsonl ");
    RUN_BATCH(0, "1 drawn", "in -o out --views 2 --format webp");
    assert_tree("out", "0.obj.webp manifest.jsonl ");
    RUN_BATCH(0, "0 drawn", "in -o out --views 2 --format webp --fps 25");
    RUN_BATCH(0, "1 drawn", "in -o out --views 2 --format webp --fps 10");
    RUN("phong render in/0.obj -s 32 --views 2 --fps 10 -o a.webp && cmp a.webp out/0.obj.webp");
    RUN_BATCH(0, "1 drawn", "in -o out --views 2 --sheet");
    assert_tree("out", "0.obj.png manifest.jsonl ");
    RUN_BATCH(0, "0 drawn", "in -o out --views 2 --sheet 2");
    RUN_BATCH(0, "1 drawn", "in -o out --views 2 --sheet 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_finished_batch_is_left_untouched),
        IN_FOLDER(each_changed_input_redoes_its_model),
        IN_FOLDER(only_the_missing_view_is_written),
        IN_FOLDER(new_options_leave_no_stale_files),
        IN_FOLDER(failures_are_tried_again_unless_skipped),
        IN_FOLDER(a_torn_or_damaged_line_costs_one_model),
        IN_FOLDER(a_newer_or_foreign_manifest_is_refused),
        IN_FOLDER(a_version_1_manifest_still_holds),
        IN_FOLDER(shards_share_a_folder_and_cover_it_once),
        IN_FOLDER(a_model_keeps_its_shard_as_others_come_and_go),
        IN_FOLDER(the_latest_record_holds_across_shardings),
        IN_FOLDER(the_usual_crease_redoes_only_gltf),
        IN_FOLDER(statistics_add_up_the_stages_and_redo_nothing),
        IN_FOLDER(an_animation_or_a_sheet_is_one_file_for_each_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
