/* Which models a batch finds, and where their pictures go. */
#include "trees.h"

#include <string.h>

TEST(the_output_mirrors_a_folder) {
    write_model("in/a/model.obj", 1);
    write_model("in/b/model.OBJ", 2);
    write_model("in/.hidden/model.obj", 3);
    write_text("in/a/model.off", "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
    write_text("in/a/._model.obj", "Finder's notes");
    write_text("in/notes.txt", "not a model");
    RUN_BATCH(0, "3 drawn, 0 up to date, 0 failed", "in -o deep/out");
    assert_tree("deep/out", "a/model.obj.png a/model.off.png b/model.OBJ.png manifest.jsonl ");
    RUN("phong render -s 32 in/a/model.obj -o alone.png && cmp alone.png deep/out/a/model.obj.png");
    assert_int_equal(count_records("deep/out/manifest.jsonl", "outcome", "ok"), 3);
    RUN_BATCH(0, "0 drawn, 3 up to date", "\"$PWD/in/a/../\" -o deep/out/");
}

TEST(several_views_go_in_a_folder) {
    write_model("in/a/model.obj", 1);
    RUN_BATCH(0, "1 drawn", "in -o out --views 2 --format jpeg");
    assert_tree("out", "a/model.obj/000.jpg a/model.obj/001.jpg manifest.jsonl ");
}

TEST(passes_and_cameras_lie_beside_their_pictures) {
    write_model("in/a.obj", 1);
    write_model("in/b.obj", 1);
    RUN_BATCH(0, "1 drawn", "in/a.obj -o one --passes color,depth,mask");
    assert_tree("one", "a.obj.png a.obj_depth.npy a.obj_mask.png manifest.jsonl ");
    RUN_BATCH(0, "2 drawn", "in -o out --layout random --save-cameras nerfstudio");
    assert_tree("out/a.obj", "000.png transforms.json ");
    assert_contains(RUN("cat out/a.obj/transforms.json").out, "000.png\"");
    RUN("! grep -q part out/a.obj/transforms.json && ! cmp -s out/a.obj/000.png out/b.obj/000.png");
    RUN("cp -r in elsewhere");
    RUN_BATCH(0, "2 drawn", "elsewhere -o again --layout random --save-cameras nerfstudio");
    assert_same_trees("out", "again");
}

TEST(several_inputs_never_collide) {
    write_model("a/x/model.obj", 1);
    write_model("b/x/model.obj", 2);
    RUN_BATCH(0, "2 drawn", "a/x b/x ./a/x/model.obj -o out");
    assert_tree("out", "a/x/model.obj.png b/x/model.obj.png manifest.jsonl ");
    assert_totals(shell("cd a && " BATCH "x/model.obj ../b/x/model.obj -o ../dots"), 0, "2 drawn");
    assert_same_trees("out", "dots");
    RUN_BATCH(0, "2 drawn", "\"$PWD/a/x\" \"$PWD/b/x/model.obj\" -o absolute");
    assert_same_trees("out", "absolute");
    RUN_BATCH(0, "0 drawn, 1 up to date", "b/x --root . -o out");
    assert_refused(shell(BATCH "a b --root a -o out"), 2, "model.obj is not under --root a");
}

TEST(names_that_look_like_outputs_are_marked) {
    write_model("in/a.obj", 1);
    write_model("in/a.obj.png/b.obj", 2);
    write_model("in/a.obj.png~/b.obj", 3);
    write_model("in/manifest.jsonl/c.obj", 4);
    write_model("in/a.obj_mask", 5);
    RUN_BATCH(0, "5 drawn", "in in/a.obj_mask --root in -o out");
    assert_tree("out", "a.obj.png a.obj.png~/b.obj.png a.obj.png~~/b.obj.png a.obj_mask~.png "
                       "manifest.jsonl manifest.jsonl~/c.obj.png ");
}

TEST(any_name_is_kept_and_resumed) {
    static const char *const NAMES[] = {"椅子.obj",    "two\nlines.obj", "\"q\\.obj",
                                        "caf\xe9.obj", "caf\xe8.obj",    "caf\U0010ffe9.obj",
                                        "@sphere.obj", "-.obj"};
    for (int i = 0; i < 8; i++)
        write_model(NAMES[i], i);
    RUN_BATCH(0, "8 drawn", ". -o out");
    for (int i = 0; i < 8; i++)
        RUN("test -s 'out/%s.png'", NAMES[i]);
    assert_int_equal(count_records("out/manifest.jsonl", "model", "椅子.obj"), 1);
    RUN_BATCH(0, "0 drawn, 8 up to date", ". -o out");
}

TEST(lists_come_from_files_and_pipes) {
    write_models("in", 3);
    write_model("more/a b.obj", 4);
    write_text("list", "\xef\xbb\xbfin/0.obj\r\n\r\n  \nmore\nin/0.obj\nin/1.obj");
    RUN_BATCH(0, "3 drawn", "--list list -o out");
    assert_tree("out", "in/0.obj.png in/1.obj.png manifest.jsonl more/a b.obj.png ");
    const outcome piped = shell("printf 'in/2.obj\\nin/gone.obj\\n' | " BATCH "--list - -o out");
    assert_contains(assert_totals(piped, 1, "1 drawn, 0 up to date, 1 failed").err, "gone.obj: ");
    assert_refused(shell("find in -print0 | " BATCH "--list - -o out"), 1, "has zero bytes");
    assert_refused(shell(BATCH "--list nothing -o out"), 1, "nothing: cannot read");
}

TEST(loops_and_the_output_folder_are_skipped) {
    write_model("in/a/model.obj", 1);
    write_model("in/out/stray.obj", 2);
    write_model("beside/other.obj", 3);
    write_model("linked/model.obj", 4);
    RUN("cd in && ln -s .. a/up && ln -s .. above && ln -s self.obj self.obj && ln -s out again && "
        "ln -s ../linked b && mkfifo pipe.obj");
    RUN_BATCH(0, "2 drawn, 0 up to date, 0 failed", "in -o in/out");
    assert_tree("in/out", "a/model.obj.png b/model.obj.png manifest.jsonl stray.obj ");
}

TEST(nothing_is_written_outside_the_output) {
    write_model("in/a/model.obj", 1);
    write_model("in/b.obj", 2);
    RUN("mkdir out elsewhere && echo mine > precious && ln -s ../elsewhere out/a && "
        "ln -s ../precious out/b.obj.png");
    assert_contains(RUN_BATCH(1, "1 drawn, 0 up to date, 1 failed", "in -o out").err, "a link");
    assert_tree("elsewhere", "");
    RUN("sed -i 's|\"path\":\"b.obj.png\"|\"path\":\"../precious\"|' out/manifest.jsonl");
    RUN_BATCH(1, "1 drawn", "in -o out");
    assert_string_equal(RUN("cat precious").out, "mine\n");
}

TEST(textures_are_never_written_over) {
    write_models("in", 3);
    write_text("in/0.obj", "mtllib a.mtl\nusemtl a\n" TRIANGLE_OBJ);
    write_text("in/a.mtl", "newmtl a\nmap_Kd 0.obj.png\nmap_Ks 1.obj.png\n");
    RUN("phong render @cube -s 8 -o texture.png && cp texture.png in/0.obj.png && "
        "cp texture.png in/1.obj.png");
    RUN_BATCH(1, "1 drawn, 0 up to date, 2 failed", "in -o in");
    RUN_BATCH(1, "1 drawn, 0 up to date, 2 failed", "in -o in -s 16");
    RUN("cmp texture.png in/0.obj.png && cmp texture.png in/1.obj.png");
}

TEST(mistakes_are_refused_before_anything_is_made) {
    RUN("mkdir in");
    assert_refused(shell(BATCH "in"), 2, "-o DIR");
    assert_refused(shell(BATCH "-o out"), 2, "name a folder");
    assert_refused(shell(BATCH "in -o out"), 1, "no models");
    assert_refused(shell(BATCH "in -o out --shard 3/2"), 2, "I/N");
    assert_refused(shell(BATCH "in -o out --shard 0/0"), 2, "I/N");
    assert_refused(shell(BATCH "in -o out --shard 1"), 2, "I/N");
    assert_refused(shell(BATCH "in -o out --memory 8"), 2, "with a unit");
    assert_folder("in ");
    assert_contains(RUN("phong help batch").out, "--shard I/N");
}

TEST(a_bar_on_a_terminal_and_lines_elsewhere) {
    write_model("a.obj", 1);
    RUN("mkfifo slow.obj");
    const outcome plain = RUN_BATCH(0, "1 drawn", "a.obj -o plain");
    assert_contains(plain.err, "1/1 ok a.obj\n");
    assert_null(strpbrk(plain.err, "\r\033"));

    const pid_t terminal =
        start_command("env TERM=xterm script -qefc '" BATCH "a.obj slow.obj -o out' /dev/null");
    wait_until("grep -q \"#.*] 1/2, [0-9.]*/s, 0:[0-9:]* left\" log");
    RUN("cat a.obj > slow.obj");
    assert_int_equal(wait_for_status(terminal), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(the_output_mirrors_a_folder),
        IN_FOLDER(several_views_go_in_a_folder),
        IN_FOLDER(passes_and_cameras_lie_beside_their_pictures),
        IN_FOLDER(several_inputs_never_collide),
        IN_FOLDER(names_that_look_like_outputs_are_marked),
        IN_FOLDER(any_name_is_kept_and_resumed),
        IN_FOLDER(lists_come_from_files_and_pipes),
        IN_FOLDER(loops_and_the_output_folder_are_skipped),
        IN_FOLDER(nothing_is_written_outside_the_output),
        IN_FOLDER(textures_are_never_written_over),
        IN_FOLDER(mistakes_are_refused_before_anything_is_made),
        IN_FOLDER(a_bar_on_a_terminal_and_lines_elsewhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
