#ifndef PHONG_CLI_HELP_H
#define PHONG_CLI_HELP_H

#include "job/options.h"

/* Prints the commands, and the options of one of them. */
void ph_print_help(job_command command);

#endif
