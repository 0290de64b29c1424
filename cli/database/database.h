/* What the commands that use the database have in common. */
#ifndef TTOPS_CLI_DATABASE_DATABASE_H
#define TTOPS_CLI_DATABASE_DATABASE_H

#include "cli/args/args.h"
#include "loader/db/db.h"
#include "loader/read/read.h"
#include "sweep/correlation/correlation.h"
#include "sweep/manifest/manifest.h"

/*
 * The connection.
 */

/* The database that the options name. Begin a transaction on it, or have the second function do both. */
ttops_status cli_open_db(const cli_args *args, ttops_db **db, ttops_error *err);
ttops_status cli_begin(const cli_args *args, ttops_db_access access, ttops_db **db, ttops_error *err);
/* The line, or the JSON members, with which a write says where it went. */
void cli_print_database(const ttops_db *db);
void cli_put_database(ttops_buf *json, const ttops_db *db);

/*
 * What the reconstruct commands have in common.
 */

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

/*
 * The operands that the commands on trace runs and manifests have in common.
 */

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

/*
 * What the commands about sweep results have in common.
 */

#define CLI_SCOPE_OPTIONS OPT_MANIFEST, OPT_SCOPE
#define CLI_NEXT_SWEEP_OPTIONS OPT_UNTESTED, OPT_FAILING, OPT_COVER, OPT_RUN, OPT_CONTENTS, OPT_BRANCH, OPT_EXPECTED
#define CLI_CORRELATION_OPTIONS \
    OPT_RUN, OPT_CONTENTS, OPT_BRANCH, OPT_BASELINE, OPT_SLOWDOWN, CLI_SCOPE_OPTIONS, OPT_EXPECTED

/* Starts a selection from --manifest and --scope. */
ttops_status cli_select_scope(const cli_args *args, ttops_db *db, ttops_selection *selection, ttops_error *err);
/* Narrows a selection by --expected, then by --cover, and then by --untested and --failing. */
ttops_status cli_select_next_sweep(const cli_args *args, ttops_db *db, ttops_selection *selection, ttops_error *err);

/* Correlates as the options say. Free the correlation whatever the outcome. */
ttops_status cli_read_correlation(const cli_args *args, bool for_report, int64_t most_untested,
                                  ttops_correlation *correlation, ttops_error *err);

#endif
