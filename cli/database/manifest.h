/* The operands that the commands on trace runs and manifests have in common. */
#ifndef TTOPS_CLI_DATABASE_MANIFEST_H
#define TTOPS_CLI_DATABASE_MANIFEST_H

#include "cli/args/command.h"
#include "sweep/manifest/manifest.h"

/* That `text` is a number. `what` names it in the message. */
ttops_status cli_check_id(const char *what, const char *text, ttops_error *err);
/* From --scope, or the operand at `index`, which must be the last; NULL if neither is given. */
ttops_status cli_read_scope(const cli_args *args, size_t index, const char **scope, ttops_error *err);
/* `operand` unless it is NULL, else --manifest, else the default manifest, whose path is put in `arena`. */
ttops_status cli_require_manifest(const cli_args *args, const char *operand, ttops_arena *arena, const char **path,
                                  ttops_error *err);
/* Reads --manifest or the default manifest, to warn of what a change does to it. Without either it stays empty; a
 * damaged default one earns only a warning. */
ttops_status cli_consult_manifest(const cli_args *args, ttops_manifest *manifest, ttops_error *err);

#endif
