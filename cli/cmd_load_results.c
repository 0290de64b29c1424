#include "base/json_write.h"
#include "cli/commands.h"
#include "cli/print.h"
#include "loader/load_results.h"

static const char *unless_empty(const char *text)
{
    return text && text[0] != '\0' ? text : NULL;
}

static ttops_run_facts facts_from_options(const cli_args *args)
{
    return (ttops_run_facts){{unless_empty(args->values[OPT_RUN]), unless_empty(args->values[OPT_CONTENTS]),
                              unless_empty(args->values[OPT_BRANCH]), unless_empty(args->values[OPT_SHA])}};
}

static ttops_status check_run_name(const cli_args *args, ttops_error *err)
{
    static const cli_option_id parts[] = {OPT_RUN, OPT_CONTENTS};

    for (size_t i = 0; i < TTOPS_COUNT(parts); i++) {
        const char *text = unless_empty(args->values[parts[i]]);
        if (text && !ttops_is_result_label(text))
            return ttops_fail(err, TTOPS_USAGE, "--%s takes a short name for the run, not '%.60s'",
                              cli_options[parts[i]].name, text);
    }
    return TTOPS_OK;
}

static ttops_run_facts facts_from_github(void)
{
    const char *pull_request_branch = unless_empty(getenv("GITHUB_HEAD_REF"));

    return (ttops_run_facts){{unless_empty(getenv("GITHUB_RUN_ID")), unless_empty(getenv("GITHUB_WORKFLOW")),
                              pull_request_branch ? pull_request_branch : unless_empty(getenv("GITHUB_REF_NAME")),
                              unless_empty(getenv("GITHUB_SHA"))}};
}

static void print_json(const ttops_db *db, const ttops_result_set *results, const ttops_results_summary *summary,
                       bool dry_run)
{
    ttops_buf json = {0};

    ttops_buf_add_char(&json, '{');
    ttops_json_put_integer(&json, "files", (int64_t)results->files.count);
    ttops_json_put_integer(&json, "skipped_files", (int64_t)results->skipped_files);
    ttops_json_put_integer(&json, "records", (int64_t)results->records.count);
    ttops_json_put_integer(&json, "written", (int64_t)summary->written);
    ttops_table_put_json(&json, "sweep_runs", &summary->runs);
    cli_put_database(&json, db);
    ttops_json_put_boolean(&json, "dry_run", dry_run);
    ttops_buf_add_char(&json, '}');
    cli_print_json(&json);
}

static void print_summary(const ttops_db *db, const ttops_result_set *results, const ttops_results_summary *summary,
                          bool dry_run)
{
    const ttops_table *runs = &summary->runs;
    size_t records = results->records.count;

    cli_line("%s %zu record%s from %zu file%s: %zu new or later, %zu repeated or superseded",
             dry_run ? "Dry run, nothing stored: would load" : "Loaded", records, ttops_plural(records),
             results->files.count, ttops_plural(results->files.count), summary->written, records - summary->written);
    for (size_t row = 0; row < ttops_table_rows(runs); row++) {
        cli_field("sweep run", "%s (%s) now has %s passed, %s failed, %s skipped",
                  ttops_table_get(runs, row, "pipeline_id"), ttops_table_get(runs, row, "run_contents"),
                  ttops_table_get(runs, row, "passed"), ttops_table_get(runs, row, "failed"),
                  ttops_table_get(runs, row, "skipped"));
        cli_field("its hashes", "%s current, %s previous, %s ambiguous, %s unknown",
                  ttops_table_get(runs, row, "matched_current"), ttops_table_get(runs, row, "matched_previous"),
                  ttops_table_get(runs, row, "ambiguous"), ttops_table_get(runs, row, "unknown"));
    }
    cli_print_database(db);
}

/* Reads all files before the database is touched, so that bad or slow input never holds its lock. */
static ttops_status read_results(const cli_args *args, ttops_result_set *results, ttops_error *err)
{
    bool has_any = false;

    for (size_t i = 0; i < args->count; i++)
        if (ttops_result_set_add(results, args->operands[i], &cli_notices, err) != TTOPS_OK)
            return err->status;
    for (size_t i = 0; i < results->files.count; i++)
        has_any |= results->files.items[i].results > 0 || results->files.items[i].is_run_object;
    if (has_any)
        return TTOPS_OK;
    ttops_error_set(err, TTOPS_INPUT, "there are no sweep results in %s%s", args->operands[0],
                    args->count > 1 ? " or the other paths" : "");
    ttops_error_hint(err, "upstream's sweeps write them to tests/sweep_framework/results_export");
    return TTOPS_INPUT;
}

static ttops_status run_load_results(const cli_args *args, ttops_error *err)
{
    ttops_run_facts given = facts_from_options(args);
    ttops_run_facts fallback = facts_from_github();
    bool dry_run = cli_has(args, OPT_DRY_RUN);
    ttops_result_set results = {0};
    ttops_results_summary summary = {0};
    ttops_db *db = NULL;
    ttops_status status = check_run_name(args, err);

    if (status == TTOPS_OK)
        status = read_results(args, &results, err);
    if (status == TTOPS_OK)
        status = cli_begin(args, TTOPS_DB_CREATE, &db, err);
    if (status == TTOPS_OK)
        status = ttops_load_results(db, &results, &given, &fallback, &summary, err);
    if (status == TTOPS_OK && !dry_run)
        status = ttops_db_commit(db, err);
    if (status == TTOPS_OK)
        (cli_has(args, OPT_JSON) ? print_json : print_summary)(db, &results, &summary, dry_run);
    ttops_db_close(db);
    ttops_table_free(&summary.runs);
    ttops_result_set_free(&results);
    return status;
}

const cli_command cli_load_results = {
    .name = "load-results",
    .operands = "PATH...",
    .summary = "Store the results of a sweep; loading them again changes nothing",
    .details =
        "A PATH is a result file, or a directory of them at any depth. --run, --contents, --branch and --sha supply what a "
        "file lacks, and default to $GITHUB_RUN_ID, $GITHUB_WORKFLOW, $GITHUB_HEAD_REF or $GITHUB_REF_NAME, and $GITHUB_SHA.",
    .example = "ttops load-results tests/sweep_framework/results_export --contents 'lead models'",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .uses_database = true,
    .options = {OPT_RUN, OPT_CONTENTS, OPT_BRANCH, OPT_SHA, OPT_DRY_RUN},
    .run = run_load_results,
};
