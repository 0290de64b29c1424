/* The file that a command writes. */
#ifndef TTOPS_CLI_OPERANDS_DESTINATION_H
#define TTOPS_CLI_OPERANDS_DESTINATION_H

#include "cli/args/options.h"
#include "cli/operands/file_kind.h"

/* What -o names, or else the operand at *index, which then moves on to the next. */
const char *cli_take_destination(const cli_args *args, size_t *index, const char *otherwise);

/* For a command that is to write `kind` to `path`. Refuses to replace a file that holds anything else, or that
 * --expected or --manifest names. `earlier` receives what would be replaced. It and `path` may be NULL. */
ttops_status cli_check_destination(const cli_args *args, const char *path, cli_file_kind kind,
                                   cli_file_content *earlier, ttops_error *err);
/* The same refusal, for a path that is `what` else. */
ttops_status cli_fail_destination(const cli_args *args, const char *path, const char *what, ttops_error *err);

#endif
