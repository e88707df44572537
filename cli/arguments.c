#include "arguments.h"

#include "job/suggest.h"

#include <getopt.h>
#include <stdio.h>
#include <unistd.h>

/* What getopt_long returns for a word that is no option, and for PH_OPTIONS[0]. */
enum { PLAIN_WORD = 1, FIRST_OPTION = 256 };

typedef struct parser {
    job_command command;
    int count;
    char **words;
    struct option names[MAX_OPTIONS];
    char letters[2 * MAX_OPTIONS + 3];
} parser;

static void describe_options(parser *self) {
    char *letter = stpcpy(self->letters, "-:"); /* keep the words in order, and print nothing */
    for (int i = 0; PH_OPTIONS[i].setting.name; i++) {
        const job_option *option = &PH_OPTIONS[i];
        const int value = has_optional_value(option) ? optional_argument : required_argument;
        self->names[i] =
            (struct option){option->setting.name, option->setting.syntax ? value : no_argument,
                            NULL, FIRST_OPTION + i};
        if (option->letter)
            *letter++ = option->letter;
        if (option->letter && option->setting.syntax)
            *letter++ = ':';
    }
}

static const job_option *option_of_code(int code) {
    for (int i = 0; code && PH_OPTIONS[i].setting.name; i++)
        if (code == FIRST_OPTION + i || code == PH_OPTIONS[i].letter)
            return &PH_OPTIONS[i];
    return NULL;
}

static void report_unknown(const parser *self, const char *name, phong_error *error) {
    suggestion search = {name};
    for (const job_option *option = PH_OPTIONS; option->setting.name; option++)
        if (option_applies(option, self->command))
            ph_suggestion_consider(&search, option->setting.name, strlen(option->setting.name));
    ph_suggestion_report(&search, "option", "--", "--help lists them", error);
}

/* getopt_long takes any abbreviation, which a later option would break, and reads -size as -s with
 * the value "ize". Both count as typing mistakes. */
static bool is_spelled_right(const job_option *option, const char *name) {
    if (name[1] == '-')
        return strcmp(name + 2, option->setting.name) == 0;
    return !ph_find_option(name + 1);
}

/* A bare word that names no file is more likely a mistyped choice than a model. */
static bool may_be_choice(const char *syntax, const char *word) {
    const bool is_bare = !word[strspn(word, "abcdefghijklmnopqrstuvwxyz")];
    return strchr(syntax, '|') && is_bare &&
           (ph_place_of_choice(word, syntax) >= 0 || access(word, F_OK) != 0);
}

/* The option's value. An optional one may also be the next word, if that is a number or one of its
 * choices. */
static const char *take_value(const parser *self, const job_option *option) {
    double number;
    if (!optarg && has_optional_value(option) && optind < self->count &&
        (ph_parse_numbers(self->words[optind], &number, 1) ||
         may_be_choice(option->setting.syntax, self->words[optind])))
        return self->words[optind++];
    return optarg;
}

static phong_status take_option(const parser *self, int code, const char *word,
                                job_options *options, phong_error *error) {
    char name[128];
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    const job_option *option = option_of_code(code == '?' || code == ':' ? optopt : code);
    if (!option || !is_spelled_right(option, name)) {
        report_unknown(self, name, error);
        return PHONG_ERROR_ARGUMENT;
    }
    if (!option_applies(option, self->command))
        return FAIL(error, PHONG_ERROR_ARGUMENT, "%s is not an option of 'phong %s'", name,
                    self->words[0]);
    if (code == '?')
        return FAIL(error, PHONG_ERROR_ARGUMENT, "%s takes no value", name);
    const bool took_next_option =
        optarg == self->words[optind - 1] && strncmp(optarg, "--", 2) == 0;
    if (code == ':' || took_next_option)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "%s needs a value: %s", name,
                    option->setting.syntax);
    return ph_set_option(options, option, take_value(self, option), error);
}

phong_status ph_parse_arguments(job_command command, int count, char **words, job_options *options,
                                phong_error *error) {
    parser self = {command, count, words};
    describe_options(&self);
    while (!options->help && !options->version) {
        const char *word = words[optind];
        const int code = getopt_long(count, words, self.letters, self.names, NULL);
        if (code == -1)
            break;
        if (code != PLAIN_WORD)
            TRY(take_option(&self, code, word, options, error));
        else if (!ph_names_add(&options->models, word))
            return FAIL_MEMORY(error);
    }
    for (; optind < count; optind++) /* after "--" */
        if (!ph_names_add(&options->models, words[optind]))
            return FAIL_MEMORY(error);
    return PHONG_OK;
}
