/* Kills, crashes, hangs and limits. A named pipe is a model that takes as long as a test likes. */
#include "trees.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define DATASET BATCH "in --views 3 --passes color,depth --save-cameras nerf --threads 3 -o "
#define WITH_PIPE BATCH "in in/pipe.obj --root in --threads 1 -o out"

static off_t size_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : 0;
}

static bool is_running(pid_t process) {
    siginfo_t end = {0};
    return waitid(P_PID, (id_t)process, &end, WEXITED | WNOHANG | WNOWAIT) == 0 && !end.si_pid;
}

TEST(killed_and_resumed_gives_the_same_bytes) {
    write_models("in/a", 40);
    write_models("in/b/c", 40);
    write_text("in/a/broken.obj", "v 0 0 0\nf 1 2 3\n");
    write_text("in/b/empty.stl", "");
    assert_int_equal(shell(DATASET "calm").status, 1);
    assert_in_range(shell(DATASET "out --views 5 --color 1,0,0 --shard 0/2").status, 0, 1);

    uint64_t seed = 4;
    int interrupted = 0;
    for (int round = 0; round < 16; round++) {
        const off_t goal = size_of("out/manifest.jsonl") + (off_t)random_between(&seed, -300, 1500);
        const pid_t run = start_command(round % 4 == 3 ? DATASET "out --views 6" : DATASET "out");
        while (size_of("out/manifest.jsonl") < goal && is_running(run))
            usleep(100);
        usleep((useconds_t)random_between(&seed, 0, 2000));
        kill(run, round % 3 ? SIGKILL : SIGINT);
        interrupted += wait_for_status(run) > 128;
    }
    assert_true(interrupted > 0);
    assert_int_equal(shell(DATASET "out").status, 1);
    assert_same_trees("out", "calm");
    assert_true(count_records("out/manifest.jsonl", "outcome", "ok") >= 80);
    assert_totals(shell(DATASET "out"), 1, "0 drawn, 80 up to date, 2 failed");
}

/* A batch whose one worker is reading the pipe, with a model done before it and one to come. */
typedef struct stalled_batch {
    pid_t parent, worker;
    int pipe;
} stalled_batch;

static stalled_batch stall(const char *command) {
    write_models("in", 1);
    RUN("mkfifo in/pipe.obj && : > in/z.obj");
    stalled_batch batch = {start_command(command)};
    batch.pipe = open("in/pipe.obj", O_WRONLY | O_CLOEXEC);
    assert_true(batch.pipe >= 0);
    write_model("in/z.obj", 1); /* it was planned while it was empty, and so comes last */
    batch.worker = (pid_t)strtol(
        RUN("grep -ls '^PPid:\t%d$' /proc/[0-9]*/status | cut -d/ -f3", batch.parent).out, NULL,
        10);
    assert_true(batch.worker > 1);
    return batch;
}

static void assert_only_the_pipe_failed(stalled_batch batch, const char *name, const char *cause) {
    assert_int_equal(wait_for_status(batch.parent), 1);
    close(batch.pipe);
    assert_tree("out", "0.obj.png manifest.jsonl z.obj.png ");
    assert_int_equal(count_records("out/manifest.jsonl", "outcome", name), 1);
    assert_contains(RUN("cat log").out, cause);
}

TEST(a_killed_worker_costs_one_model) {
    const stalled_batch batch = stall(WITH_PIPE);
    kill(batch.worker, SIGKILL);
    assert_only_the_pipe_failed(batch, "crashed", "in/pipe.obj: its process was killed");
}

TEST(a_crash_costs_one_model) {
    const stalled_batch batch = stall("prlimit --core=0 " WITH_PIPE);
    kill(batch.worker, SIGSEGV);
    assert_only_the_pipe_failed(batch, "crashed", "in/pipe.obj: its process crashed");
}

TEST(a_stopped_worker_times_out) {
    const stalled_batch batch = stall(WITH_PIPE " --timeout 2");
    kill(batch.worker, SIGSTOP);
    assert_only_the_pipe_failed(batch, "timeout", "in/pipe.obj: took longer than the --timeout");
}

TEST(a_model_past_the_budget_fails_alone) {
    write_models("in", 4);
    RUN("mkfifo in/endless.obj");
    const pid_t writer = start_command("timeout 100 cat /dev/zero 1<>in/endless.obj");
    RUN_BATCH(1, "4 drawn, 0 up to date, 1 failed", "in in/endless.obj -o out --memory 150M");
    kill(writer, SIGTERM);
    wait_for_status(writer);
    assert_int_equal(count_records("out/manifest.jsonl", "outcome", "memory"), 1);
    RUN("grep -q 'needs more than the --memory of 150 MiB' out/manifest.jsonl");
}

TEST(workers_die_with_their_parent) {
    const stalled_batch batch = stall(WITH_PIPE);
    kill(batch.parent, SIGKILL);
    assert_int_equal(wait_for_status(batch.parent), 128 + SIGKILL);
    char line[128];
    (void)snprintf(line, sizeof line, "! grep -q \"^State:.[^Z]\" /proc/%d/status", batch.worker);
    wait_until(line);
    close(batch.pipe);
}

TEST(ctrl_c_stops_at_once_and_blames_no_model) {
    const stalled_batch batch = stall(WITH_PIPE);
    kill(batch.worker, SIGINT);
    kill(batch.parent, SIGINT);
    assert_int_equal(wait_for_status(batch.parent), 128 + SIGINT);
    close(batch.pipe);
    assert_contains(RUN("cat log").out, "1 drawn, 0 up to date, 0 failed, 2 left");
    assert_tree("out", "0.obj.png manifest.jsonl ");
}

TEST(a_second_run_waits_for_the_first) {
    const stalled_batch first = stall(WITH_PIPE);
    const pid_t second = start_command(BATCH "in -o out");
    wait_until("grep -q \"waiting for the run that has manifest.jsonl\" log");
    close(first.pipe);
    assert_int_equal(wait_for_status(first.parent), 1);
    assert_int_equal(wait_for_status(second), 0);
    assert_contains(RUN("cat log").out, "\n0 drawn, 2 up to date, 0 failed");
    assert_int_equal(count_records("out/manifest.jsonl", "outcome", "ok"), 2);
}

/* Messages pass through a pipe, which the limit does not cut. */
static outcome run_with_file_limit(int bytes, const char *options) {
    return shell("{ prlimit --fsize=%d " BATCH "in -o out %s; echo status $?; } 2>&1 | cat", bytes,
                 options);
}

TEST(a_full_disk_stops_the_batch_and_loses_nothing) {
    write_models("in", 3);
    RUN_BATCH(0, "3 drawn", "in -o out --format ppm");
    RUN("cp -r out before");
    const outcome result = run_with_file_limit(10000, "--format ppm -s 100 --threads 1");
    assert_contains(result.out, "phong: out/0.obj.ppm: cannot write: File too large\nstatus 1");
    RUN("diff -r out before >&2");
}

TEST(a_full_disk_leaves_no_torn_line) {
    write_models("in", 20);
    const outcome result = run_with_file_limit(3000, "");
    assert_contains(result.out, "out/manifest.jsonl: cannot write: File too large\nstatus 1");
    assert_in_range(count_records("out/manifest.jsonl", "outcome", "ok"), 1, 19);
    assert_int_equal(shell(BATCH "in -o out").status, 0);
    assert_int_equal(count_records("out/manifest.jsonl", "outcome", "ok"), 20);
}

/* With one descriptor or a kilobyte lost for each model, this would fail. */
TEST(memory_and_descriptors_stay_flat) {
    write_models("few", 200);
    write_models("many", 3000);
    const outcome few = RUN(BATCH "few -o a --threads 2 2>log");
    const outcome many = RUN("prlimit --nofile=32 " BATCH "many -o b --threads 2 2>log");
    assert_int_equal(count_records("b/manifest.jsonl", "outcome", "ok"), 3000);
    assert_true(few.status == 0 && many.status == 0);
#ifndef SANITIZED
    assert_in_range(many.peak_kilobytes, 0, few.peak_kilobytes + 2000);
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(killed_and_resumed_gives_the_same_bytes),
        IN_FOLDER(a_killed_worker_costs_one_model),
        IN_FOLDER(a_crash_costs_one_model),
        IN_FOLDER(a_stopped_worker_times_out),
        IN_FOLDER(a_model_past_the_budget_fails_alone),
        IN_FOLDER(workers_die_with_their_parent),
        IN_FOLDER(ctrl_c_stops_at_once_and_blames_no_model),
        IN_FOLDER(a_second_run_waits_for_the_first),
        IN_FOLDER(a_full_disk_stops_the_batch_and_loses_nothing),
        IN_FOLDER(a_full_disk_leaves_no_torn_line),
        IN_FOLDER(memory_and_descriptors_stay_flat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
