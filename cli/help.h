#ifndef TTOPS_CLI_HELP_H
#define TTOPS_CLI_HELP_H

#include "cli/args/args.h"

/* Of one command, or for NULL the list of all. */
void cli_print_help(const cli_command *command);

#endif
