#include "shell.h"

#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

int enter_folder(void **state) {
    char *folder = strdup(P_tmpdir "/phong-test-XXXXXX");
    *state = folder;
    return folder && mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int leave_folder(void **state) {
    const int result = chdir("/") || nftw(*state, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return result;
}

pid_t start_shell(const char *line, int out, int err) {
    char *words[] = {"sh",          "-c",         "PATH=\"${0%/*}:$PATH\"; eval \"$1\"",
                     PHONG_COMMAND, (char *)line, NULL};
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&streams, out, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&streams, err, STDERR_FILENO);
    /* The child inherits this. Huge pages would move its peak memory by 2 MB from run to run. */
    (void)prctl(PR_SET_THP_DISABLE, 1UL, 0UL, 0UL, 0UL);
    pid_t child = 0;
    assert_int_equal(posix_spawnp(&child, "sh", &streams, NULL, words, environ), 0);
    posix_spawn_file_actions_destroy(&streams);
    return child;
}

static void collect(int descriptor, char *text, size_t size) {
    assert_true(pread(descriptor, text, size - 1, 0) >= 0);
    close(descriptor);
}

outcome shell(const char *format, ...) {
    outcome result = {0};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(result.line, sizeof result.line, format, arguments);
    va_end(arguments);

    const int out = memfd_create("out", MFD_CLOEXEC), err = memfd_create("err", MFD_CLOEXEC);
    int status = 0;
    struct rusage usage;
    assert_true(wait4(start_shell(result.line, out, err), &status, 0, &usage) > 0);
    result.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    result.peak_kilobytes = usage.ru_maxrss;
    collect(out, result.out, sizeof result.out);
    collect(err, result.err, sizeof result.err);
    return result;
}

outcome succeeded(outcome result) {
    if (result.status != 0 || result.err[0])
        fail_msg("%s\ngave status %d and: %s", result.line, result.status, result.err);
    return result;
}

void assert_refused(outcome result, int status, const char *words) {
    const char *line_end = strchr(result.err, '\n');
    if (result.status != status || result.out[0] || !line_end || line_end[1] ||
        !strstr(result.err, words))
        fail_msg("%s\nshould give status %d and \"%s\", but gave %d and: %s", result.line, status,
                 words, result.status, result.err);
}

void assert_contains(const char *text, const char *words) {
    if (!strstr(text, words))
        fail_msg("\"%s\" is not in: %s", words, text);
}

void assert_folder(const char *names) {
    const outcome listing = RUN("LC_ALL=C ls -A | tr '\\n' ' '");
    assert_string_equal(listing.out, names);
}

void write_text(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

file_bytes read_file(const char *path) {
    struct stat status = {0};
    const int descriptor = open(path, O_RDONLY);
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        fail_msg("cannot read %s", path);
    const file_bytes file = {malloc((size_t)status.st_size + 1), (size_t)status.st_size};
    assert_int_equal(read(descriptor, file.data, file.size), file.size);
    close(descriptor);
    return file;
}
