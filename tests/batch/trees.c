#include "trees.h"

#include "batch/paths.h"

#include <fcntl.h>
#include <jansson.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

void write_model(const char *path, int number) {
    char text[128];
    (void)snprintf(text, sizeof text, "v 0 0 0\nv 9 0 0\nv %d %d 0\nf 1 2 3\n", number % 10,
                   3 + number / 10);
    assert_true(ph_make_folders(path, 0));
    write_text(path, text);
}

void write_models(const char *folder, int count) {
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX];
        (void)snprintf(path, sizeof path, "%s/%d.obj", folder, i);
        write_model(path, i);
    }
}

outcome assert_totals(outcome result, int status, const char *totals) {
    const char *found = strstr(result.err, totals);
    if (result.status != status || !found || (found > result.err && found[-1] != '\n'))
        fail_msg("%s\nshould give status %d and \"%s\", but gave %d and: %s", result.line, status,
                 totals, result.status, result.err);
    return result;
}

void assert_tree(const char *folder, const char *paths) {
    const outcome listing = RUN("find '%s' -mindepth 1 \\( ! -type d -o -empty \\) -printf '%%P\\n'"
                                " | LC_ALL=C sort | tr '\\n' ' '",
                                folder);
    assert_string_equal(listing.out, paths);
}

void assert_same_trees(const char *first, const char *second) {
    RUN("diff -r -x 'manifest*.jsonl' %s %s >&2", first, second);
}

int count_records(const char *manifest, const char *key, const char *value) {
    const file_bytes file = read_file(manifest);
    int count = 0;
    for (const char *line = (char *)file.data, *end = line + file.size; line < end;) {
        const char *line_end = memchr(line, '\n', (size_t)(end - line));
        assert_non_null(line_end);
        json_t *record = json_loadb(line, (size_t)(line_end - line), 0, NULL);
        assert_int_equal(json_integer_value(json_object_get(record, "version")), 1);
        const char *found = json_string_value(json_object_get(record, key));
        count += found && strcmp(found, value) == 0;
        json_decref(record);
        line = line_end + 1;
    }
    free(file.data);
    return count;
}

pid_t start_command(const char *command) {
    char line[1024];
    (void)snprintf(line, sizeof line, "exec %s", command);
    const int log = open("log", O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    assert_true(log >= 0);
    const pid_t process = start_shell(line, log, log);
    close(log);
    return process;
}

int wait_for_status(pid_t process) {
    int status = 0;
    assert_int_equal(waitpid(process, &status, 0), process);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

outcome wait_until(const char *line) {
    return RUN("timeout 100 sh -c 'until { %s; } 2>/dev/null; do sleep 0.01; done'", line);
}
