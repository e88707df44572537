#include "help.h"

#include "commands.h"
#include "generate.h"

#include <stdio.h>

enum { HELP_COLUMN = 34, SUMMARY_COLUMN = 57 };

static void print_setting(const char *before, const setting *self, const char *between) {
    int width = printf("  %s%s", before, self->name);
    if (self->syntax)
        width += printf("%s%s", between, self->syntax);
    if (width + 2 > HELP_COLUMN) {
        putchar('\n');
        width = 0;
    }
    printf("%*s%s\n", HELP_COLUMN - width, "", self->help);
}

static void print_options(job_command command) {
    const char *heading = NULL;
    for (const job_option *option = PH_OPTIONS; option->setting.name; option++) {
        if (option->heading)
            heading = option->heading;
        if (!option_applies(option, command))
            continue;
        if (heading)
            printf("\n%s:\n", heading);
        heading = NULL;
        char both_forms[] = "-?, --";
        both_forms[1] = option->letter;
        print_setting(option->letter ? both_forms : "--", &option->setting, " ");
    }
}

static void print_keys(const char *option, const setting *keys) {
    printf("\nKeys of --%s:\n", option);
    for (; keys->name; keys++)
        print_setting("", keys, "=");
}

static void print_usage(const char *label, const command_text *command) {
    const int width = printf("%-6s phong %s %s", label, command->name, command->arguments);
    printf("%*s%s\n", MAX(SUMMARY_COLUMN - width, 2), "", command->summary);
}

void ph_print_help(job_command command) {
    for (int i = 0; i < COMMAND_COUNT; i++)
        print_usage(i ? "" : "Usage:", &PH_COMMANDS[i]);
    print_usage("", &(command_text){"--generate", GENERATED_KINDS, "the man page, or completions"});
    printf("\n%s", PH_ABOUT_MODELS);
    print_options(command);
    if (command != JOB_INFO) {
        print_keys("material", PH_MATERIAL_KEYS);
        print_keys("light", PH_LIGHT_KEYS);
        printf("\n%s", PH_ABOUT_COLORS);
    }
    printf("\nExamples:\n%s\nExit status: %s", PH_COMMANDS[command].examples, PH_EXIT_STATUSES);
}
