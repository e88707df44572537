/* Runs the fuzzers' seeds, and the inputs with which they once found a fault. */
#include "harness.h"
#include "support/check.h"

#include <glob.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>

enum { MAX_INPUT = 1 << 16 };

typedef struct kept_input {
    char bytes[MAX_INPUT];
    size_t size;
    const char *path, *reader;
} kept_input;

static void for_each_input(const char *pattern, void (*check)(const kept_input *input)) {
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char folder[4096];
        (void)snprintf(folder, sizeof folder, "%s", found.gl_pathv[i]);
        kept_input input = {.path = found.gl_pathv[i], .reader = basename(dirname(folder))};
        FILE *file = fopen(input.path, "rb");
        assert_non_null(file);
        input.size = fread(input.bytes, 1, sizeof input.bytes, file);
        assert_true(feof(file));
        assert_int_equal(fclose(file), 0);
        check(&input);
    }
    globfree(&found);
}

/* A seed that is refused would leave most of its reader out of the fuzzer's reach. */
static void load_whole(const kept_input *input) {
    phong_error error = {0};
    (void)try_input(input->reader, input->bytes, input->size, &error);
    if (error.message[0] && !strstr(input->path, "/found-"))
        fail_msg("%s: %s", input->path, error.message);
}

static void load_cuts(const kept_input *input) {
    phong_error error;
    for (size_t size = 0; size < input->size; size += input->size / 50 + 1)
        assert_int_not_equal(try_input(input->reader, input->bytes, size, &error),
                             PHONG_ERROR_MEMORY);
}

TEST(seeds_load_cleanly_and_findings_do_no_harm) { for_each_input(FUZZ_SEEDS "/*/*", load_whole); }

TEST(cut_inputs_do_no_harm) { for_each_input(FUZZ_SEEDS "/*/*", load_cuts); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seeds_load_cleanly_and_findings_do_no_harm),
        cmocka_unit_test(cut_inputs_do_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
