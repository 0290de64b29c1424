/* What `merge` and `upgrade` have in common: they write their operands to -o OUT, which may be one of them. */
#ifndef TTOPS_CLI_FILES_REWRITING_H
#define TTOPS_CLI_FILES_REWRITING_H

#include "base/io/io.h"
#include "cli/args/args.h"

/* Requires -o, and checks it. If OUT is also read, takes the lock that `trace` takes, or what that merges meanwhile
 * would be lost. Release the lock whatever the outcome. */
ttops_status cli_begin_rewriting(const cli_args *args, ttops_lock *lock, ttops_error *err);

#endif
