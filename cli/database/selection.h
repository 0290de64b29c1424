/* What the commands about sweep results have in common. */
#ifndef TTOPS_CLI_DATABASE_SELECTION_H
#define TTOPS_CLI_DATABASE_SELECTION_H

#include "cli/args/command.h"
#include "loader/read/selection.h"
#include "sweep/correlation/correlation.h"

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
