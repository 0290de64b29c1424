/* The options that choose a sweep run and what it is judged by. */
#include "cli/database/database.h"

enum { MOST_SLOWDOWN = 1000000 };

const cli_option cli_judging_options[] = {
    {"baseline", "RUN", "the one run to compare with, or a branch for its latest; by default each test's history",
     CLI_TEXT(&cli_chosen.baseline)},
    {"slowdown", "PERCENT",
     "how much longer a test with fewer than five timings must take to count as slower; by default 15",
     CLI_PERCENT(&cli_chosen.slowdown, MOST_SLOWDOWN)},
    {0},
};

const cli_option cli_correlation_options[] = {
    {.group = cli_run_options},
    {.group = cli_judging_options},
    {.group = cli_scope_options},
    {.group = cli_expected_option},
    {.group = cli_operation_option},
    {.group = cli_filter_options},
    {0},
};

static ttops_status correlate(const cli_args *args, const cli_choice *choice, ttops_db *db,
                              ttops_correlate_options options, ttops_correlation *correlation, ttops_error *err)
{
    const ttops_filter *filter = &choice->filter;
    const cli_choice configurations = {.manifest = choice->manifest,
                                       .scope = choice->scope,
                                       .filter = *filter,
                                       .where = choice->where,
                                       .expected = choice->expected,
                                       .cover = -1};
    ttops_selection selection = {0};
    ttops_status status = cli_select(args, &configurations, db, &selection, err);

    options.run = choice->run;
    options.baseline = choice->baseline;
    options.selection = &selection;
    options.is_narrowed =
        filter->operations || filter->models || filter->hardware || filter->mesh || filter->hashes || choice->where;
    options.is_expected = choice->manifest || choice->scope || choice->expected;
    if (status == TTOPS_OK)
        status = ttops_correlate(db, &options, correlation, err);
    ttops_selection_free(&selection);
    return status;
}

ttops_status cli_read_correlation(const cli_args *args, bool for_report, ttops_correlate_options wanted,
                                  ttops_correlation *correlation, ttops_error *err)
{
    ttops_db *db = NULL;
    ttops_status status = cli_begin(args, TTOPS_DB_READ, &db, err);

    ttops_correlation_init(correlation, cli_chosen.slowdown, for_report);
    if (status == TTOPS_OK)
        status = correlate(args, &cli_chosen, db, wanted, correlation, err);
    ttops_db_close(db);
    return status;
}

ttops_status cli_judge(const cli_args *args, const cli_choice *choice, ttops_db *db, ttops_correlation *correlation,
                       ttops_error *err)
{
    ttops_correlation_init(correlation, choice->slowdown, false);
    return correlate(args, choice, db, (ttops_correlate_options){.wants_only_verdict = true}, correlation, err);
}

ttops_status cli_find_finding(const ttops_correlation *correlation, const char *id, const ttops_finding **finding,
                              ttops_error *err)
{
    ttops_suggestion suggestion = {.typed = id};

    *finding = ttops_find_finding(&correlation->verdict, id);
    if (*finding)
        return TTOPS_OK;
    for (size_t i = 0; i < correlation->verdict.findings.count; i++)
        ttops_suggestion_offer(&suggestion, correlation->verdict.findings.items[i].id.text);
    ttops_error_set(err, TTOPS_INPUT, "the sweep run %s has no finding '%s'",
                    ttops_table_get(&correlation->run, 0, "pipeline_id"), id);
    ttops_suggestion_hint(&suggestion, "'ttops correlate' lists its findings; name another run with --run or --branch",
                          err);
    return TTOPS_INPUT;
}
