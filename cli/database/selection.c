#include "cli/database/database.h"

#include "base/text.h"
#include "cli/args/args.h"
#include "cli/output/output.h"
#include "loader/read/read.h"
#include "loader/results/results.h"

static const double DEFAULT_SLOWDOWN = 15;
static const double MOST_SLOWDOWN = 1e6;

static ttops_run_name run_name(const cli_args *args)
{
    return (ttops_run_name){args->values[OPT_RUN], args->values[OPT_CONTENTS], args->values[OPT_BRANCH]};
}

ttops_status cli_select_scope(const cli_args *args, ttops_db *db, ttops_selection *selection, ttops_error *err)
{
    const char *manifest = NULL;

    if (!cli_has(args, OPT_MANIFEST) && !cli_has(args, OPT_SCOPE))
        return TTOPS_OK;
    if (cli_require_manifest(args, NULL, &selection->texts, &manifest, err) != TTOPS_OK)
        return err->status;
    return ttops_select_manifest(db, manifest, args->values[OPT_SCOPE], NULL, selection, err);
}

static ttops_status select_expected(const cli_args *args, ttops_db *db, ttops_selection *selection, ttops_error *err)
{
    return cli_has(args, OPT_EXPECTED) ? ttops_narrow_to_trace(db, args->values[OPT_EXPECTED], selection, err)
                                       : TTOPS_OK;
}

ttops_status cli_select_next_sweep(const cli_args *args, ttops_db *db, ttops_selection *selection, ttops_error *err)
{
    bool untested = cli_has(args, OPT_UNTESTED);
    bool failing = cli_has(args, OPT_FAILING);
    double percent = 0;

    if (!untested && !failing && (cli_has(args, OPT_RUN) || cli_has(args, OPT_CONTENTS) || cli_has(args, OPT_BRANCH)))
        return ttops_fail(err, TTOPS_USAGE, "--run, --contents and --branch go with --untested or --failing");
    if (cli_percent(args, OPT_COVER, 100, &percent, err) != TTOPS_OK ||
        select_expected(args, db, selection, err) != TTOPS_OK ||
        (cli_has(args, OPT_COVER) && ttops_narrow_to_cover(db, percent, selection, err) != TTOPS_OK))
        return err->status;
    return untested || failing ? ttops_narrow_to_outcome(db, run_name(args), untested, failing, selection, err)
                               : TTOPS_OK;
}

ttops_status cli_read_correlation(const cli_args *args, bool for_report, int64_t most_untested,
                                  ttops_correlation *correlation, ttops_error *err)
{
    ttops_selection selection = {0};
    ttops_correlate_options options = {run_name(args), args->values[OPT_BASELINE], &selection, most_untested};
    double slowdown = DEFAULT_SLOWDOWN;
    ttops_db *db = NULL;
    ttops_status status = cli_percent(args, OPT_SLOWDOWN, MOST_SLOWDOWN, &slowdown, err);

    ttops_correlation_init(correlation, slowdown, for_report);
    if (status == TTOPS_OK)
        status = cli_begin(args, TTOPS_DB_READ, &db, err);
    if (status == TTOPS_OK)
        status = cli_select_scope(args, db, &selection, err);
    if (status == TTOPS_OK)
        status = select_expected(args, db, &selection, err);
    if (status == TTOPS_OK)
        status = ttops_correlate(db, &options, correlation, err);
    ttops_selection_free(&selection);
    ttops_db_close(db);
    return status;
}
