#include "loader/profile/profile.h"
#include "cli/answers/profile_view.h"
#include "cli/database/database.h"
#include "cli/output/output.h"

static int64_t limit = 10;

static const cli_option options[] = {
    {.group = cli_run_options},
    {"baseline", "RUN", "the run to compare with, or a branch for its latest", CLI_TEXT(&cli_chosen.baseline)},
    {.group = cli_operation_option},
    {.group = cli_filter_options},
    {.group = cli_scope_options},
    {"limit", "N", "how many rows each list shows; by default 10", CLI_INTEGER(&limit, 1, INT32_MAX)},
    {.group = cli_csv_option},
    {.group = cli_markdown_option},
    {0},
};

static ttops_status read_profile(const cli_args *args, ttops_db *db, ttops_profile *profile, ttops_error *err)
{
    cli_choice configurations = cli_chosen;
    ttops_selection selection = {0};

    configurations.filter.models = cli_operand(args, 0, cli_chosen.filter.models);
    configurations.run = (ttops_run_name){0};

    ttops_status status = cli_select(args, &configurations, db, &selection, err);
    if (status == TTOPS_OK)
        status = ttops_read_profile(db, &selection, cli_chosen.run, cli_chosen.baseline, profile, err);
    ttops_selection_free(&selection);
    return status;
}

/* NULL if something has a timing. */
static const char *advice_for(const ttops_profile *profile)
{
    if (profile->parts.count == 0)
        return "no configuration is selected; 'ttops query totals' shows what is stored, and 'ttops load' adds a trace";
    if (ttops_table_rows(&profile->run) == 0)
        return "there are no sweep results yet; run a sweep with --device-perf, and store it with 'ttops load-results'";
    for (size_t i = 0; i < profile->entries.count; i++)
        if (profile->entries.items[i].timing.ns > 0)
            return NULL;
    return "no sweep has timed these configurations on their chip; run one with --device-perf, and store it with "
           "'ttops load-results'";
}

static ttops_status print_for_programs(const cli_args *args, ttops_db *db, const ttops_profile *profile,
                                       ttops_error *err)
{
    ttops_table configurations = {0};
    ttops_json_writer json = {0};

    ttops_tabulate_profile(profile, &configurations);

    ttops_status status = ttops_add_signatures(db, &configurations, "config_hash", err);
    if (status == TTOPS_OK && args->csv) {
        cli_print_csv(&configurations);
    } else if (status == TTOPS_OK) {
        ttops_json_begin_object(&json, NULL);
        ttops_json_add_profile_sums(&json, profile);
        ttops_json_add_rows(&json, "configurations", &configurations);
        cli_print_json(&json);
    }
    ttops_table_free(&configurations);
    return status;
}

static ttops_status print_for_people(const cli_args *args, ttops_db *db, const ttops_profile *profile, ttops_error *err)
{
    cli_profile_style style = {.has_bars = !args->markdown && cli_prints_to_terminal(),
                               .details_all = args->count > 0 || cli_chosen.filter.models,
                               .limit = (size_t)limit};
    ttops_status status = TTOPS_OK;
    cli_page page = {0};

    cli_compose_profile(profile, &style, &page);
    for (size_t i = 0; status == TTOPS_OK && i < page.count; i++)
        if (page.items[i].kind == CLI_BLOCK_TABLE && page.items[i].table.columns.items[0].kind == TTOPS_COLUMN_HASH)
            status = ttops_add_signatures(db, &page.items[i].table, "config_hash", err);
    if (status == TTOPS_OK)
        cli_print_page(&page, args->markdown);
    cli_page_free(&page);
    return status;
}

static ttops_status run_profile(const cli_args *args, ttops_error *err)
{
    if (args->count > 0 && cli_chosen.filter.models) {
        ttops_error_set(err, TTOPS_USAGE, "name the model as an operand or with --model, not both");
        return cli_refer_to_usage(args, err);
    }

    ttops_profile profile = {0};
    ttops_db *db = NULL;
    ttops_status status = cli_begin(args, TTOPS_DB_READ, &db, err);

    if (status == TTOPS_OK)
        status = read_profile(args, db, &profile, err);
    if (status == TTOPS_OK)
        status = (args->json || args->csv ? print_for_programs : print_for_people)(args, db, &profile, err);

    const char *advice = status == TTOPS_OK ? advice_for(&profile) : NULL;
    if (advice)
        ttops_notify(&cli_notices, TTOPS_NOTE, "%s", advice);
    ttops_db_close(db);
    ttops_profile_free(&profile);
    return status;
}

const cli_command cli_profile = {
    .name = "profile",
    .operands = "[MODEL]",
    .summary = "Show where models' time goes, by operation and by configuration",
    .details =
        "A configuration's time is its executions times its latest passing kernel duration. That is an estimate, "
        "since a sweep times each call alone. Matmuls get their share of one chip's DRAM and arithmetic peaks. "
        "--json and --csv have every row.",
    .example = "ttops profile heron --baseline 2001",
    .max_operands = 1,
    .uses_database = true,
    .options = options,
    .run = run_profile,
};
