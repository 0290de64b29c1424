/* The file that a command writes. */
#ifndef TTOPS_CLI_DESTINATION_H
#define TTOPS_CLI_DESTINATION_H

#include "cli/options.h"

/* What -o names, or else the operand at *index, which then moves on to the next. */
const char *cli_take_destination(const cli_args *args, size_t *index, const char *otherwise);

/* Refuses a `path` that is a manifest, one of `inputs`, or a file that an option has the command read.
 * It and any of the inputs may be NULL. */
ttops_status cli_check_destination(const cli_args *args, const char *path, const char *const *inputs, size_t count,
                                   ttops_error *err);
/* The same refusal, for a path that is `what` else. */
ttops_status cli_fail_destination(const cli_args *args, const char *path, const char *what, ttops_error *err);

#endif
