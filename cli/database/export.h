/* What the reconstruct commands have in common. */
#ifndef TTOPS_CLI_DATABASE_EXPORT_H
#define TTOPS_CLI_DATABASE_EXPORT_H

#include "cli/args/command.h"
#include "loader/read/selection.h"

/* What a command's operands say; the filters among its options apply too. All but the path may be NULL. */
typedef struct {
    const char *path;
    const char *operations, *model_files;
    const char *trace_id;
    const char *manifest, *scope;
} cli_export_request;

ttops_status cli_export(const cli_args *args, const cli_export_request *request, ttops_error *err);
/* Only the choice of what to export. Call inside a transaction. */
ttops_status cli_select(const cli_args *args, const cli_export_request *request, ttops_db *db,
                        ttops_selection *selection, ttops_error *err);

#endif
