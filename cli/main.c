#include "arguments.h"
#include "batch.h"
#include "commands.h"
#include "generate.h"
#include "heap.h"
#include "help.h"
#include "job/job.h"
#include "job/suggest.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

enum { EXIT_USAGE = 2 };

#define FIRST_WORDS COMMAND_NAMES "|help|version"
enum { WORD_HELP = COMMAND_COUNT, WORD_VERSION };

static phong_status read_command_line(int count, char **words, job_command *command,
                                      job_options *options, phong_error *error) {
    if (count < 2)
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "try 'phong render MODEL', 'phong batch FOLDER -o DIR' or 'phong --help'");
    const char *name = strcmp(words[1], "-h") == 0 ? "help" : words[1];
    if (strcmp(name, "--help") == 0 || strcmp(name, "--version") == 0)
        name += 2;
    int index = 0;
    TRY(ph_find_choice(name, FIRST_WORDS, "command", &index, error));
    options->help = index == WORD_HELP;
    options->version = index == WORD_VERSION;
    if (options->help || options->version) {
        if (count > 2 &&
            ph_find_choice(words[2], COMMAND_NAMES, "command", &index, error) == PHONG_OK)
            *command = (job_command)index;
        return PHONG_OK;
    }
    *command = (job_command)index;
    return ph_parse_arguments(*command, count - 1, words + 1, options, error);
}

static phong_status run_command(const job_options *options, phong_error *error) {
    if (options->command != JOB_BATCH)
        ph_prepare_heap();
    if (options->command == JOB_INFO)
        return ph_run_info(options, stdout, error);
    if (options->command == JOB_EXPLAIN)
        return ph_run_explain(options, stdout, stderr, error);
    if (options->command == JOB_BATCH)
        return ph_run_batch(options, error);
    return ph_run_render(options, stderr, error);
}

static phong_status generate(int count, char **words, phong_error *error) {
    static void (*const PRINTERS[])(void) = {ph_print_man_page, ph_print_bash_completion,
                                             ph_print_zsh_completion, ph_print_fish_completion};
    if (count != 3)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "--generate takes one of " GENERATED_KINDS);
    int kind = 0;
    TRY(ph_find_choice(words[2], GENERATED_KINDS, "file", &kind, error));
    PRINTERS[kind]();
    return PHONG_OK;
}

static phong_status obey(int count, char **words, job_options *options, phong_error *error) {
    if (count > 1 && strcmp(words[1], "--generate") == 0)
        return generate(count, words, error);
    TRY(read_command_line(count, words, &options->command, options, error));
    if (options->help) {
        ph_print_help(options->command);
    } else if (options->version) {
        puts("phong " PHONG_VERSION);
    } else {
        TRY(ph_finish_options(options, error));
        TRY(run_command(options, error));
    }
    return PHONG_OK;
}

static phong_status run(int count, char **words, job_options *options, phong_error *error) {
    TRY(obey(count, words, options, error));
    if ((fflush(stdout) != 0 || ferror(stdout)) && errno != EPIPE)
        return FAIL(error, PHONG_ERROR_FILE, "standard output: cannot write: %s", strerror(errno));
    return PHONG_OK;
}

/* Otherwise a picture could be opened as descriptor 2, and receive the warnings. */
static void occupy_closed_streams(void) {
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            (void)open("/dev/null", O_RDONLY);
}

int main(int count, char **words) {
    occupy_closed_streams();
    /* A closed pipe and a limit on file size then fail the write, and do not kill the process. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);

    job_options options = ph_default_options();
    phong_error error = {0};
    const phong_status status = run(count, words, &options, &error);
    ph_options_free(&options);
    if (status == PHONG_OK)
        return EXIT_SUCCESS;
    (void)fprintf(stderr, "phong: %s\n", error.message);
    return status == PHONG_ERROR_ARGUMENT ? EXIT_USAGE : EXIT_FAILURE;
}
