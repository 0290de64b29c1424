#ifndef TTOPS_CLI_ARGS_PRIVATE_H
#define TTOPS_CLI_ARGS_PRIVATE_H

#include "cli/args/args.h"

/* What the common options fill. */
extern cli_args cli_parsed;

/* All that a command takes, hidden or not; for NULL, the common ones. */
cli_option_list cli_accepted_options(const cli_command *command);
/* Checks the text against the option's type, and fills its variable. */
ttops_status cli_fill(const cli_option *option, const char *text, ttops_error *err);

#endif
