#include "base/json/json.h"
#include "cli/args/args.h"
#include "cli/database/database.h"
#include "cli/output/output.h"
#include "loader/results/results.h"
#include "sweep/results/results.h"

static const char *unless_empty(const char *text)
{
    return text && text[0] != '\0' ? text : NULL;
}

static const char *variable(const char *name)
{
    return unless_empty(getenv(name));
}

static ttops_run_context context_of(const cli_args *args)
{
    const char *pull_request_branch = variable("GITHUB_HEAD_REF");
    const char *attempt = variable("GITHUB_RUN_ATTEMPT");

    return (ttops_run_context){
        .given = {.pipeline = unless_empty(args->values[OPT_RUN]),
                  .name = unless_empty(args->values[OPT_CONTENTS]),
                  .branch = unless_empty(args->values[OPT_BRANCH]),
                  .sha = unless_empty(args->values[OPT_SHA])},
        .job = {.pipeline = variable("GITHUB_RUN_ID"),
                .workflow = variable("GITHUB_WORKFLOW"),
                .branch = pull_request_branch ? pull_request_branch : variable("GITHUB_REF_NAME"),
                .sha = variable("GITHUB_SHA")},
        .job_number = variable("GITHUB_RUN_NUMBER"),
        .is_pull_request = pull_request_branch != NULL,
        .is_run_again = attempt && strcmp(attempt, "1") != 0,
    };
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

static void print_json(const ttops_db *db, const ttops_result_set *results, const ttops_results_summary *summary,
                       bool dry_run)
{
    ttops_buf json = {0};

    ttops_buf_add_char(&json, '{');
    ttops_json_put_integer(&json, "files", (int64_t)(results->files.count - summary->left_out_files));
    ttops_json_put_integer(&json, "skipped_files", (int64_t)results->skipped_files);
    ttops_json_put_integer(&json, "left_out_files", (int64_t)summary->left_out_files);
    ttops_json_put_integer(&json, "records", (int64_t)summary->records);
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
    size_t files = results->files.count - summary->left_out_files;
    size_t records = summary->records;

    cli_line("%s %zu record%s from %zu file%s: %zu new, %zu repeated",
             dry_run ? "Dry run, nothing stored: would load" : "Loaded", records, ttops_plural(records), files,
             ttops_plural(files), summary->written, records - summary->written);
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
        if (ttops_search_results(results, args->operands[i], &cli_notices, err) != TTOPS_OK)
            return err->status;
    for (size_t i = 0; i < results->files.count; i++)
        has_any |= results->files.items[i].count > 0 || results->files.items[i].is_run_object;
    if (has_any)
        return TTOPS_OK;
    ttops_error_set(err, TTOPS_INPUT, "there are no sweep results in %s%s", args->operands[0],
                    args->count > 1 ? " or the other paths" : "");
    ttops_error_hint(err, "upstream's sweeps write them to tests/sweep_framework/results_export");
    return TTOPS_INPUT;
}

static ttops_status run_load_results(const cli_args *args, ttops_error *err)
{
    ttops_run_context context = context_of(args);
    bool dry_run = cli_has(args, OPT_DRY_RUN);
    ttops_result_set results = {0};
    ttops_shard_groups groups = {0};
    ttops_results_summary summary = {0};
    ttops_db *db = NULL;
    ttops_status status = check_run_name(args, err);

    if (status == TTOPS_OK)
        status = read_results(args, &results, err);
    if (status == TTOPS_OK)
        status = ttops_group_shards(&results, &context, &cli_notices, &groups, err);
    if (status == TTOPS_OK)
        status = cli_begin(args, TTOPS_DB_CREATE, &db, err);
    if (status == TTOPS_OK)
        status = ttops_load_results(db, &results, &groups, &cli_notices, &summary, err);
    if (status == TTOPS_OK && !dry_run)
        status = ttops_db_commit(db, err);
    if (status == TTOPS_OK)
        (cli_has(args, OPT_JSON) ? print_json : print_summary)(db, &results, &summary, dry_run);
    ttops_db_close(db);
    ttops_table_free(&summary.runs);
    ttops_shard_groups_free(&groups);
    ttops_result_set_free(&results);
    return status;
}

const cli_command cli_load_results = {
    .name = "load-results",
    .operands = "PATH...",
    .summary = "Store the results of a sweep; loading them again changes nothing",
    .details =
        "A PATH is a result file, a zip archive, or a directory of both at any depth. One pipeline is one run, however it is "
        "sharded. In GitHub Actions that is the job's, and needs no option. --run, --contents, --branch and --sha win over "
        "what the files say.",
    .example = "ttops load-results tests/sweep_framework/results_export --contents 'lead models'",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .uses_database = true,
    .options = {OPT_RUN, OPT_CONTENTS, OPT_BRANCH, OPT_SHA, OPT_DRY_RUN},
    .run = run_load_results,
};
