#include "commands.h"
#include "generate.h"

#include <stdio.h>

typedef enum value_kind { NO_VALUE, A_FILE, A_FOLDER, A_WORD } value_kind;

static value_kind kind_of_value(const job_option *option) {
    const char *syntax = option->setting.syntax;
    if (!syntax)
        return NO_VALUE;
    return strcmp(syntax, "FILE") == 0 ? A_FILE : strcmp(syntax, "DIR") == 0 ? A_FOLDER : A_WORD;
}

/* The words of a syntax that are typed as they stand, between spaces. Capitals stand for others. */
static void print_choices(const char *syntax) {
    const char *before = "";
    for (size_t length; *syntax; syntax += length + (syntax[length] != '\0')) {
        length = strcspn(syntax, "[|]");
        if (length && strspn(syntax, "abcdefghijklmnopqrstuvwxyz0123456789+-") == length) {
            printf("%s%.*s", before, (int)length, syntax);
            before = " ";
        }
    }
}

/* Between single quotes, with a backslash before each of the special letters. */
static void print_quoted(const char *text, const char *special) {
    for (; *text; text++) {
        if (*text == '\'')
            printf("'\\''");
        else
            printf("%s%c", strchr(special, *text) ? "\\" : "", *text);
    }
}

/* ---- bash ---- */

/* bash makes three words of --size=512. An optional value is completed only after its "=". */
static void print_bash_value(const job_option *option) {
    static const char *const ACTIONS[] = {[A_FILE] = "-f", [A_FOLDER] = "-d", [A_WORD] = "-W '"};
    printf("        --%s=", option->setting.name);
    if (!has_optional_value(option))
        printf(" | --%s", option->setting.name);
    if (option->letter)
        printf(" | -%c", option->letter);
    printf(") source=(%s", ACTIONS[kind_of_value(option)]);
    if (kind_of_value(option) == A_WORD) {
        print_choices(option->setting.syntax);
        putchar('\'');
    }
    puts(") ;;");
}

void ph_print_bash_completion(void) {
    puts("_phong() {\n"
         "    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD-1]} source=(-f)\n"
         "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD-2]}=\n"
         "    [[ $word == = ]] && word= before+==\n"
         "    [[ $word == -* ]] && case ${COMP_WORDS[1]} in");
    for (job_command command = 0; command < (job_command)COMMAND_COUNT; command++) {
        printf("        %s) source=(-W '", PH_COMMANDS[command].name);
        for (const job_option *option = PH_OPTIONS; option->setting.name; option++) {
            if (option_applies(option, command))
                printf("--%s ", option->setting.name);
        }
        puts("') ;;");
    }
    puts("    esac\n    case $before in");
    for (const job_option *option = PH_OPTIONS; option->setting.name; option++) {
        if (option->setting.syntax)
            print_bash_value(option);
    }
    printf("        --generate) source=(-W '");
    print_choices(GENERATED_KINDS);
    printf("') ;;\n    esac\n    ((COMP_CWORD == 1)) && source=(-W '");
    print_choices(COMMAND_NAMES "|--help|--version|--generate");
    puts("')\n"
         "    mapfile -t COMPREPLY < <(compgen \"${source[@]}\" -- \"$word\")\n"
         "    [[ $source == -W ]] || compopt -o filenames\n"
         "}\n"
         "complete -F _phong phong");
}

/* ---- zsh ---- */

/* Options may be repeated, and an optional value is completed only after its "=". */
static void print_zsh_option(const job_option *option, bool is_short) {
    static const char *const ACTIONS[] = {[A_FILE] = "_files", [A_FOLDER] = "_files -/"};
    const value_kind kind = kind_of_value(option);
    if (is_short)
        printf(" \\\n        '*-%c%s[", option->letter, kind ? "+" : "");
    else
        printf(" \\\n        '*--%s%s%s[", option->setting.name, kind ? "=" : "",
               has_optional_value(option) ? "-" : "");
    print_quoted(option->setting.help, "[]\\");
    putchar(']');
    if (kind != NO_VALUE) {
        printf("%s", has_optional_value(option) ? "::" : ":");
        print_quoted(option->setting.syntax, ":\\");
        printf(":%s", kind == A_WORD ? "(" : ACTIONS[kind]);
    }
    if (kind == A_WORD) {
        print_choices(option->setting.syntax);
        putchar(')');
    }
    putchar('\'');
}

void ph_print_zsh_completion(void) {
    printf("#compdef phong\n\nif ((CURRENT == 2)); then\n    local commands=(");
    for (int i = 0; i < COMMAND_COUNT; i++) {
        printf("\n        '%s:", PH_COMMANDS[i].name);
        print_quoted(PH_COMMANDS[i].summary, "");
        putchar('\'');
    }
    printf(")\n    _describe command commands || compadd -- --help --version --generate\n"
           "    return\nfi\nshift words\n((CURRENT--))\ncase $words[1] in\n"
           "--generate)\n    compadd ");
    print_choices(GENERATED_KINDS);
    puts(" ;;");
    for (job_command command = 0; command < (job_command)COMMAND_COUNT; command++) {
        printf("%s)\n    _arguments -S '*:model:_files'", PH_COMMANDS[command].name);
        for (const job_option *option = PH_OPTIONS; option->setting.name; option++) {
            if (option_applies(option, command))
                print_zsh_option(option, false);
            if (option_applies(option, command) && option->letter)
                print_zsh_option(option, true);
        }
        puts(" ;;");
    }
    puts("esac");
}

/* ---- fish ---- */

static void print_fish_option(const job_option *option) {
    static const char *const ACTIONS[] = {
        [NO_VALUE] = "", [A_FILE] = " -r", [A_FOLDER] = " -x -a '(__fish_complete_directories)'"};
    printf("complete -c phong -n '__fish_seen_subcommand_from");
    for (job_command command = 0; command < (job_command)COMMAND_COUNT; command++)
        if (option_applies(option, command))
            printf(" %s", PH_COMMANDS[command].name);
    printf("' -l %s", option->setting.name);
    if (option->letter)
        printf(" -s %c", option->letter);
    if (kind_of_value(option) == A_WORD) {
        printf(" %s -a '", has_optional_value(option) ? "-f" : "-x");
        print_choices(option->setting.syntax);
        putchar('\'');
    } else {
        printf("%s", ACTIONS[kind_of_value(option)]);
    }
    printf(" -d '");
    print_quoted(option->setting.help, "\\");
    puts("'");
}

void ph_print_fish_completion(void) {
    static const char FIRST_WORD[] = "complete -c phong -n __fish_use_subcommand";
    for (int i = 0; i < COMMAND_COUNT; i++) {
        printf("%s -f -a %s -d '", FIRST_WORD, PH_COMMANDS[i].name);
        print_quoted(PH_COMMANDS[i].summary, "\\");
        puts("'");
    }
    printf("%s -l help\n%s -l version\n%s -l generate -x -a '", FIRST_WORD, FIRST_WORD, FIRST_WORD);
    print_choices(GENERATED_KINDS);
    puts("'");
    for (const job_option *option = PH_OPTIONS; option->setting.name; option++)
        print_fish_option(option);
}
