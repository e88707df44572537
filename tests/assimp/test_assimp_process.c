/* The helper as a process. Shell scripts stand in for one that misbehaves. */
#include "samples.h"

#include "formats/assimp/helper.h"
#include "formats/assimp/locate.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define GREET "printf '" HELPER_GREETING "' >&0\n"
#define READ_REQUEST "head -c 32 >/dev/null\n"

_Static_assert(sizeof(wire_request) == 32, "the scripts read a request");

static const wire_request LIMITS = {WIRE_DAE, .seconds = 60, .memory = 1 << 28};

static void assert_no_children(void) {
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
    assert_int_equal(errno, ECHILD);
}

static void assert_run_fails(const char *program, input file, wire_request request,
                             const char *message) {
    phong_error error = {0};
    model_load load = {phong_scene_create(), .file = file, .error = &error};
    helper run;
    phong_status status = ph_helper_start(&run, &load, program, request);
    if (status == PHONG_OK)
        status = ph_helper_read_answer(&run);
    ph_helper_stop(&run);
    phong_scene_destroy(load.scene);
    assert_int_not_equal(status, PHONG_OK);
    assert_string_equal(error.message, message);
    assert_no_children();
}

static const char *write_script(const char *commands) {
    FILE *file = create_file("mock");
    print_to(file, "#!/bin/sh\n%s", commands);
    close_file(file);
    assert_int_equal(chmod("mock", 0700), 0);
    return "./mock";
}

static void assert_script_fails(const char *commands, wire_request request, const char *message) {
    static const char zeros[1 << 20];
    assert_run_fails(write_script(commands), input_of_bytes("a", zeros, request.size), request,
                     message);
}

TEST(a_crash_is_a_message) {
    const char *crashed = "a: Assimp crashed while reading it; the file may be damaged";
    wire_request large = LIMITS;
    large.size = 1 << 20;
    assert_script_fails(GREET READ_REQUEST "kill -KILL $$", LIMITS, crashed);
    assert_script_fails(GREET, large, crashed); /* and no SIGPIPE */
}

TEST(a_helper_that_cannot_start) {
    assert_script_fails("exit 127", LIMITS,
                        "a: cannot run ./mock: it ends at once; is Assimp installed?");
    assert_script_fails("echo 'phong-assimp 0.0.0 of old' >&0", LIMITS,
                        "a: cannot run ./mock: it belongs to another version of phong");
    assert_run_fails("./gone", input_of_bytes("a", "", 0), LIMITS,
                     "a: cannot run ./gone: No such file or directory");
}

TEST(time_limit) {
    wire_request brief = LIMITS;
    brief.seconds = 1;
    assert_script_fails(GREET "exec sleep 1000", brief,
                        "a: past Assimp's time limit of 1 s for a file of this size");
}

/* Nodes that each hold the next one twice. */
TEST(memory_limit) {
    char nodes[4096], program[PATH_MAX];
    FILE *text = fmemopen(nodes, sizeof nodes, "w");
    print_to(text, "<library_nodes><node id='n40'/>");
    for (int i = 0; i < 40; i++)
        print_to(text,
                 "<node id='n%d'><instance_node url='#n%d'/><instance_node url='#n%d'/></node>", i,
                 i + 1, i + 1);
    print_to(text, "</library_nodes>");
    close_file(text);
    size_t size;
    const char *bytes =
        bytes_of_file(write_dae((dae_pieces){.libraries = nodes,
                                             .nodes = "<node><instance_node url='#n0'/></node>"}),
                      &size);
    wire_request request = LIMITS;
    request.size = size;
    assert_true(ph_locate_helper(program));
    assert_run_fails(program, input_of_bytes("a", bytes, size), request,
                     "a: past Assimp's memory limit of 256 MiB for a file of this size");
}

static void assert_answer_fails(const void *answer, size_t size, const char *message) {
    write_bytes("answer", answer, size);
    assert_script_fails(GREET READ_REQUEST "exec cat answer >&0", LIMITS, message);
}

TEST(answers_are_not_trusted) {
    enum { WORDS = 400 };
    static const uint32_t garbled[][WORDS] = {
        {99},
        {RECORD_UP},
        {RECORD_INSTANCE, 1},
        {RECORD_MATERIAL, [1 + offsetof(wire_material, maps) / 4] = 1},
        {RECORD_MESH, 1, 0},
        {RECORD_MESH, 1, 1, 1, 0, 0, 3},                      /* sets of coordinates */
        {RECORD_MESH, 1, 1, 1, 0, 0, 0, 1},                   /* material */
        {RECORD_MESH, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0}, /* a face's end */
        {RECORD_MESH, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1}, /* a corner's vertex */
    };
    for (size_t i = 0; i < COUNT_OF(garbled); i++)
        assert_answer_fails(garbled[i], sizeof garbled[i],
                            "a: Assimp made no sense of it; the file may be damaged");
    const uint32_t huge[WORDS] = {RECORD_MESH, UINT32_MAX, 1, 1};
    assert_answer_fails(huge, sizeof huge,
                        "a: past Assimp's memory limit of 256 MiB for a file of this size");
}

/* Another process keeps the socket open, so only the parent's death can end the helper. */
TEST(dies_with_its_parent) {
    char program[PATH_MAX];
    assert_true(ph_locate_helper(program));
    assert_int_equal(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    int hold[2], status;
    assert_int_equal(pipe(hold), 0);
    const pid_t parent = fork();
    if (parent == 0) {
        model_load load = {.file = input_of_bytes("a", "", 0), .error = &(phong_error){0}};
        wire_request unfinished = LIMITS;
        unfinished.size = 1;
        helper run;
        (void)close(hold[1]);
        if (ph_helper_start(&run, &load, program, unfinished) == PHONG_OK && fork() == 0)
            _exit((int)read(hold[0], &status, 1));
        _exit(0);
    }
    assert_int_equal(waitpid(parent, NULL, 0), parent);
    assert_true(wait(&status) > 0);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    assert_int_equal(close(hold[0]) | close(hold[1]), 0);
    assert_true(wait(NULL) > 0);
}

static void *count_triangles(void *total) {
    phong_scene *scene = phong_scene_create();
    for (int i = 0; i < 4; i++)
        (void)phong_scene_load(scene, "a.dae", NULL, NULL);
    *(uint64_t *)total = phong_scene_describe(scene).triangles;
    phong_scene_destroy(scene);
    return NULL;
}

TEST(from_threads_with_sigchld_ignored) {
    pthread_t threads[4];
    uint64_t totals[COUNT_OF(threads)];
    write_dae((dae_pieces){0});
    assert_true(signal(SIGCHLD, SIG_IGN) != SIG_ERR);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, count_triangles, &totals[i]), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
        assert_int_equal(totals[i], 4 * 5);
    }
    assert_no_children();
    assert_true(signal(SIGCHLD, SIG_DFL) != SIG_ERR);
}

TEST(with_standard_input_closed) {
    const int saved = dup(STDIN_FILENO);
    (void)close(STDIN_FILENO);
    assert_twin(write_binary_fbx(), PYRAMID);
    if (saved >= 0)
        assert_int_equal(dup2(saved, STDIN_FILENO) | close(saved), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crash_is_a_message),
        cmocka_unit_test(a_helper_that_cannot_start),
        cmocka_unit_test(time_limit),
        cmocka_unit_test(memory_limit),
        cmocka_unit_test(answers_are_not_trusted),
        cmocka_unit_test(dies_with_its_parent),
        cmocka_unit_test(from_threads_with_sigchld_ignored),
        cmocka_unit_test(with_standard_input_closed),
    };
    return RUN_IN_FOLDER(tests);
}
