/* probe --watch. */
#ifndef TTOPS_CLI_DEVICES_WATCHING_H
#define TTOPS_CLI_DEVICES_WATCHING_H

#include "cli/args/args.h"

/* Prints samples until there are enough, or until SIGINT or SIGTERM, which is success too. */
ttops_status cli_watch(const cli_args *args, ttops_error *err);

#endif
