/* What the help, the man page and the completions say of each command. */
#ifndef PHONG_CLI_COMMANDS_H
#define PHONG_CLI_COMMANDS_H

#include "job/options.h"

/* Both are in the order of job_command. */
#define COMMAND_NAMES "render|info|batch|explain"
enum { COMMAND_COUNT = JOB_EXPLAIN + 1 };

typedef struct command_text {
    const char *name, *arguments, *summary;
    const char *examples; /* whole lines */
} command_text;

extern const command_text PH_COMMANDS[COMMAND_COUNT];

/* Paragraphs, as whole lines. */
extern const char PH_ABOUT_MODELS[], PH_ABOUT_COLORS[], PH_EXIT_STATUSES[];

#endif
