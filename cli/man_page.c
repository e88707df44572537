#include "commands.h"
#include "generate.h"

#include <stdio.h>

/* As plain text in roff, which would otherwise make dashes and curly quotes of what users copy. */
static void print_text(const char *text) {
    static const char *const ESCAPES[128] = {
        ['-'] = "\\-", ['\\'] = "\\e", ['\''] = "\\(aq", ['"'] = "\\(dq", ['^'] = "\\(ha"};
    for (const char *at = text; *at; at++) {
        const unsigned char letter = (unsigned char)*at;
        if (letter == '.' && (at == text || at[-1] == '\n'))
            printf("\\&");
        if (letter < COUNT_OF(ESCAPES) && ESCAPES[letter])
            printf("%s", ESCAPES[letter]);
        else
            putchar(letter);
    }
}

static void print_in_font(char font, const char *text) {
    printf("\\f%c", font);
    print_text(text);
    printf("\\fR");
}

static void print_setting(const setting *self, const char *between) {
    print_in_font('B', self->name);
    if (self->syntax) {
        print_text(between);
        print_in_font('I', self->syntax);
    }
    putchar('\n');
    print_text(self->help);
    putchar('\n');
}

static void print_commands_of(const job_option *option) {
    if (option->commands == (1U << COMMAND_COUNT) - 1)
        return;
    const char *before = "(";
    for (job_command command = 0; command < (job_command)COMMAND_COUNT; command++) {
        if (option_applies(option, command)) {
            printf("%s%s", before, PH_COMMANDS[command].name);
            before = ", ";
        }
    }
    puts(")");
}

static void print_options(void) {
    puts(".SH OPTIONS\nAn option that not every command takes ends with those that do.");
    print_text(PH_ABOUT_COLORS);
    for (const job_option *option = PH_OPTIONS; option->setting.name; option++) {
        if (option->heading)
            printf(".SS %s\n", option->heading);
        puts(".TP");
        if (option->letter)
            printf("\\fB\\-%c\\fR, ", option->letter);
        print_in_font('B', "--");
        print_setting(&option->setting, " ");
        print_commands_of(option);
    }
}

static void print_keys(const char *option, const setting *keys) {
    printf(".SS Keys of \\-\\-%s\n", option);
    for (; keys->name; keys++) {
        puts(".TP");
        print_setting(keys, "=");
    }
}

static void print_commands(void) {
    puts(".SH SYNOPSIS\n.nf");
    for (int i = 0; i < COMMAND_COUNT; i++) {
        printf("\\fBphong %s\\fR ", PH_COMMANDS[i].name);
        print_text(PH_COMMANDS[i].arguments);
        putchar('\n');
    }
    print_in_font('B', "phong --generate ");
    puts(GENERATED_KINDS
         "\n.fi\n.SH DESCRIPTION\n"
         "phong draws 3D models with the Phong reflection model.\n"
         "Pictures come out framed, upright, lit and anti-aliased, with nothing to tune.");
    for (int i = 0; i < COMMAND_COUNT; i++) {
        printf(".TP\n.B %s\n", PH_COMMANDS[i].name);
        print_text(PH_COMMANDS[i].summary);
        putchar('\n');
    }
    puts(".TP\n.B \\-\\-generate\nprint this page, or completions for a shell\n.PP");
    print_text(PH_ABOUT_MODELS);
}

void ph_print_man_page(void) {
    puts(".TH PHONG 1 \"\" \"phong " PHONG_VERSION "\" \"User Commands\"\n.nh\n.ad l\n.SH NAME\n"
         "phong \\- turn 3D models into pictures, with no display or graphics driver");
    print_commands();
    print_options();
    print_keys("material", PH_MATERIAL_KEYS);
    print_keys("light", PH_LIGHT_KEYS);
    puts(".SH EXIT STATUS");
    print_text(PH_EXIT_STATUSES);
    puts(".SH EXAMPLES\n.nf");
    for (int i = 0; i < COMMAND_COUNT; i++)
        print_text(PH_COMMANDS[i].examples);
    puts(".fi");
}
