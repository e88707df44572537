/* Output is written whole or not at all, and never over an input. */
#include "base/memory.h"
#include "shell.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define CUBE "phong render @cube -s 16 "

static void assert_text(const char *path, const char *text) {
    const outcome contents = RUN("cat %s", path);
    assert_string_equal(contents.out, text);
}

TEST(the_default_name_is_the_first_models_in_this_folder) {
    RUN("mkdir parts");
    write_text("parts/gear v1.2.OBJ", TRIANGLE_OBJ);
    RUN("phong render -s 8 parts/*.OBJ @cube && phong render -s 8 - < parts/'gear v1.2.OBJ'");
    RUN("phong render -s 8 @sphere:8 --format webp");
    assert_folder("gear v1.2.png parts sphere.webp stdin.png ");
}

TEST(an_unwritable_output_fails_before_the_model_is_read) {
    RUN("mkdir folder && ln -s loop loop");
    assert_refused(shell("phong render none.obj -o no/a.png"), 1,
                   "no/a.png: cannot write: No such");
    assert_refused(shell("phong render none.obj -o no/a.png --views 2"), 1, "no/a_000.png");
    assert_refused(shell("phong render none.obj -o folder"), 1, "Is a directory");

    assert_refused(shell("phong render none.obj -o loop"), 1, "loop: cannot write");
    assert_refused(shell("phong render none.obj -o %0300d.png", 0), 1, "too long");
    assert_folder("folder loop ");
}

TEST(a_read_only_file_is_left_alone) {
    if (geteuid() == 0)
        skip();
    RUN("echo old > a.png && chmod 444 a.png");
    assert_refused(shell(CUBE "-o a.png"), 1, "Permission denied");
    assert_text("a.png", "old\n");
}

TEST(a_full_disk_leaves_what_was_there) {
    assert_refused(shell(CUBE "-o /dev/full"), 1, "/dev/full: cannot write: No space left");
    assert_refused(shell(CUBE "-o - > /dev/full"), 1, "standard output: cannot write: No space");
    assert_refused(shell("phong info @cube > /dev/full"), 1, "No space left");
    write_text("old.png", "old");
#define LIMITED "ulimit -f 16; phong render @knot "
    assert_refused(shell(LIMITED "-s 512 -o old.png"), 1, "old.png: cannot write: File too large");
    assert_refused(shell(LIMITED "-s 512 -o new.ppm --views 2"), 1, "new_000.ppm");
    assert_refused(shell(LIMITED "-s 4 -o new.raw --views 2000"), 1, "new.raw");
    assert_folder("old.png ");
    assert_text("old.png", "old");
}

/* The command has its output open by the time that it reads the model from the pipe. */
TEST(a_kill_leaves_what_was_there) {
    write_text("old.png", "old");
    assert_false(mkfifo("pipe", 0600));
    const pid_t child =
        start_shell("exec phong render - -o old.png < pipe", STDOUT_FILENO, STDERR_FILENO);
    const int writer = open("pipe", O_WRONLY | O_CLOEXEC); /* so that the model never ends */
    RUN("head -c 2000000 /dev/zero > pipe");               /* more than a pipe holds */
    assert_false(kill(child, SIGKILL));
    assert_int_equal(waitpid(child, NULL, 0), child);
    close(writer);
    assert_text("old.png", "old");
    const int unnamed = open(".", O_TMPFILE | O_WRONLY, 0600);
    if (unnamed < 0) /* on such a file system the temporary name stays */
        skip();
    close(unnamed);
    assert_folder("old.png pipe ");
}

TEST(a_replaced_file_keeps_its_permissions_and_links) {
    RUN("mkdir in && echo old > in/real.png && chmod 664 in/real.png");
    RUN("ln -s real.png in/link.png && ln -s in/link.png a.png && ln -s in/new.png b.png");
    RUN("umask 027; " CUBE "-o a.png && " CUBE "-o b.png && " CUBE);
    RUN("test -L a.png -a -L in/link.png -a -L b.png");
    RUN("cmp in/real.png cube.png && cmp in/new.png cube.png");
    const outcome modes = RUN("stat -c %%a in/real.png in/new.png");
    assert_string_equal(modes.out, "664\n640\n");
}

TEST(pipes_and_descriptors_are_written_in_place) {
    RUN(CUBE "--views 2 -o - > two && mkfifo pipe");
    RUN(CUBE "--views 2 -o pipe & cmp pipe two && wait $! && test -p pipe");
    RUN("echo first > a && " CUBE "--views 2 -o /dev/stdout >> a");
    RUN("echo first > b && " CUBE "--views 2 -o /dev/fd/3 3>> b");
    RUN("cmp a b && (echo first; cat two) | cmp - a");
    RUN("ln -s /dev/null null && " CUBE "--views 2 -o null && test -c null");
    assert_folder("a b null pipe two ");
}

TEST(a_closed_pipe_ends_quietly) {
    RUN("(" CUBE "--views 100000000 --format raw -o -; echo $? > status) | head -c 1 > /dev/null");
    assert_text("status", "0\n");
    int ends[2], status = -1;
    assert_false(pipe2(ends, O_CLOEXEC) || close(ends[0]));
    const pid_t child = start_shell("phong info @cube 2> messages", ends[1], STDERR_FILENO);
    assert_true(waitpid(child, &status, 0) == child && status == 0);
    assert_text("messages", "");
    close(ends[1]);
}

TEST(warnings_stay_out_of_the_picture_when_standard_error_is_closed) {
    RUN(CUBE "--lights file -o a.png 2>&- && " CUBE "-o - | cmp - a.png");
}

TEST(a_terminal_gets_no_picture) {
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    assert_false(terminal < 0 || grantpt(terminal) || unlockpt(terminal));
    assert_refused(shell(CUBE "-o - > %s", ptsname(terminal)), 2, "standard output is a terminal");
    close(terminal);
}

TEST(no_spelling_of_an_input_is_written_over) {
    write_text("a.obj", "mtllib a.mtl\n" TRIANGLE_OBJ);
    write_text("a.mtl", "newmtl plain\n");
    RUN("mkdir in && ln -s a.obj soft && ln a.obj hard && cp a.obj copy");
    static const char *const OUTPUTS[] = {"a.obj", "in/../a.obj", "\"$PWD\"/a.obj", "soft",
                                          "hard",  "a.mtl",       "- >> a.obj"};
    for (size_t i = 0; i < COUNT_OF(OUTPUTS); i++)
        assert_refused(shell("phong render a.obj --format png -o %s", OUTPUTS[i]), 1,
                       "will not write over an input");
    write_text("b.obj", TRIANGLE_OBJ);
    assert_refused(shell("phong render - --format png -o b.obj < b.obj"), 1, "over an input");
    RUN("cmp a.obj copy");
    assert_text("a.mtl", "newmtl plain\n");
}

static void write_scan(const char *texture) {
    write_text("scan.obj", "mtllib scan.mtl\nusemtl skin\n" TRIANGLE_OBJ);
    RUN("printf 'newmtl skin\\nmap_Kd %s\\n' > scan.mtl", texture);
}

#define SCAN "phong render scan.obj -s 8 2> /dev/null "

TEST(a_texture_is_an_input_even_when_it_is_missing) {
    write_scan("scan.png");
    RUN(SCAN);
    assert_folder("scan.mtl scan.obj scan_render.png ");
    assert_int_equal(shell(SCAN "-o ./scan.png").status, 1);
    assert_int_equal(shell("ln -s scan.png link.png; " SCAN "-o link.png").status, 1);
    RUN("rm link.png scan_render.png && echo skin > scan.png && " SCAN);
    assert_folder("scan.mtl scan.obj scan.png scan_render.png ");
    assert_text("scan.png", "skin\n");
}

TEST(all_numbered_names_are_checked_before_any_is_written) {
    write_scan("scan_001.png");
    assert_int_equal(shell(SCAN "--views 2 -o scan.png").status, 1);
    assert_folder("scan.mtl scan.obj ");
    RUN(SCAN "--views 2");
    assert_folder("scan.mtl scan.obj scan_render_000.png scan_render_001.png ");
}

TEST(one_picture_in_a_folder_has_the_models_name) {
    RUN("phong render @cube -s 8 -o a/ --passes color,depth && phong render @cube -s 8");
    RUN("cmp cube.png a/cube.png && phong render @cube -s 8 -o a/ --views 1");
    assert_string_equal(RUN("ls a").out, "000.png\ncube.png\ncube_depth.npy\n");
    write_text("a/cube.obj", "mtllib cube.mtl\n" TRIANGLE_OBJ);
    write_text("a/cube.mtl", "newmtl m\nmap_Kd cube.png\n");
    RUN("phong render a/cube.obj -s 8 -o a/ && cmp cube.png a/cube.png && ls a/cube_render.png");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(the_default_name_is_the_first_models_in_this_folder),
        IN_FOLDER(an_unwritable_output_fails_before_the_model_is_read),
        IN_FOLDER(a_read_only_file_is_left_alone),
        IN_FOLDER(a_full_disk_leaves_what_was_there),
        IN_FOLDER(a_kill_leaves_what_was_there),
        IN_FOLDER(a_replaced_file_keeps_its_permissions_and_links),
        IN_FOLDER(pipes_and_descriptors_are_written_in_place),
        IN_FOLDER(a_closed_pipe_ends_quietly),
        IN_FOLDER(warnings_stay_out_of_the_picture_when_standard_error_is_closed),
        IN_FOLDER(a_terminal_gets_no_picture),
        IN_FOLDER(no_spelling_of_an_input_is_written_over),
        IN_FOLDER(a_texture_is_an_input_even_when_it_is_missing),
        IN_FOLDER(all_numbered_names_are_checked_before_any_is_written),
        IN_FOLDER(one_picture_in_a_folder_has_the_models_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
