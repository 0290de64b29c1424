/* The man page and the shells' completion, written from the command table when ttops is built. */
#ifndef TTOPS_CLI_MANUAL_MANUAL_H
#define TTOPS_CLI_MANUAL_MANUAL_H

#include "cli/args/args.h"

/* `queries` has the names of the named queries, with spaces between them. */
typedef void cli_manual_fn(ttops_buf *out, const char *queries);

cli_manual_fn cli_write_man_page, cli_write_bash_completion, cli_write_zsh_completion;

#endif
