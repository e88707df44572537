#ifndef PHONG_CLI_ARGUMENTS_H
#define PHONG_CLI_ARGUMENTS_H

#include "job/options.h"

/* Reads the options and models after words[0], the command's name. Stops at --help or --version. */
phong_status ph_parse_arguments(job_command command, int count, char **words, job_options *options,
                                phong_error *error);

#endif
