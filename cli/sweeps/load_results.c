#include "cli/database/database.h"
#include "cli/output/output.h"

static struct {
    const char *run, *contents, *branch, *sha;
    bool dry_run;
} given;

static const cli_option options[] = {
    {"run", "RUN", "the pipeline id to store the results under", CLI_TEXT(&given.run)},
    {"contents", "TEXT", "what the sweep run covers, such as 'lead models'; with the pipeline id, it names the run",
     CLI_TEXT(&given.contents)},
    {"branch", "NAME", "the branch that was swept", CLI_TEXT(&given.branch)},
    {"sha", "SHA", "the tt-metal commit that was swept", CLI_TEXT(&given.sha)},
    {"dry-run", NULL, "do all the work and print the summary, but store nothing", CLI_FLAG(&given.dry_run)},
    {0},
};

static const char *unless_empty(const char *text)
{
    return text && text[0] != '\0' ? text : NULL;
}

static const char *variable(const char *name)
{
    return unless_empty(getenv(name));
}

static ttops_run_context find_context(void)
{
    const char *pull_request_branch = variable("GITHUB_HEAD_REF");
    const char *attempt = variable("GITHUB_RUN_ATTEMPT");

    return (ttops_run_context){
        .given = {.pipeline = unless_empty(given.run),
                  .name = unless_empty(given.contents),
                  .branch = unless_empty(given.branch),
                  .sha = unless_empty(given.sha)},
        .job = {.pipeline = variable("GITHUB_RUN_ID"),
                .workflow = variable("GITHUB_WORKFLOW"),
                .branch = pull_request_branch ? pull_request_branch : variable("GITHUB_REF_NAME"),
                .sha = variable("GITHUB_SHA")},
        .job_number = variable("GITHUB_RUN_NUMBER"),
        .is_pull_request = pull_request_branch != NULL,
        .is_run_again = attempt && strcmp(attempt, "1") != 0,
    };
}

static ttops_status check_label(const char *option, const char *text, ttops_error *err)
{
    if (!text || ttops_is_result_label(text))
        return TTOPS_OK;
    return ttops_fail(err, TTOPS_USAGE, "--%s takes a short name for the run, not '%.60s'", option, text);
}

static void print_json(const ttops_db *db, const ttops_result_set *results, const ttops_results_summary *summary)
{
    ttops_json_writer json = {0};

    ttops_json_begin_object(&json, NULL);
    ttops_json_add_integer(&json, "files", (int64_t)(results->files.count - summary->left_out_files));
    ttops_json_add_integer(&json, "skipped_files", (int64_t)results->skipped_files);
    ttops_json_add_integer(&json, "left_out_files", (int64_t)summary->left_out_files);
    ttops_json_add_integer(&json, "records", (int64_t)summary->records);
    ttops_json_add_integer(&json, "written", (int64_t)summary->written);
    ttops_json_add_rows(&json, "sweep_runs", &summary->runs);
    cli_add_database(&json, db);
    ttops_json_add_boolean(&json, "dry_run", given.dry_run);
    cli_print_json(&json);
}

static void print_summary(const ttops_db *db, const ttops_result_set *results, const ttops_results_summary *summary)
{
    const ttops_table *runs = &summary->runs;
    size_t files = results->files.count - summary->left_out_files;
    size_t records = summary->records;

    cli_line("%s %zu record%s from %zu file%s: %zu new, %zu repeated",
             given.dry_run ? "Dry run, nothing stored: would load" : "Loaded", records, ttops_plural(records), files,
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
    ttops_run_context context = find_context();
    ttops_result_set results = {0};
    ttops_shard_groups groups = {0};
    ttops_results_summary summary = {0};
    ttops_db *db = NULL;
    ttops_status status = check_label("run", context.given.pipeline, err);

    if (status == TTOPS_OK)
        status = check_label("contents", context.given.name, err);
    if (status == TTOPS_OK)
        status = read_results(args, &results, err);
    if (status == TTOPS_OK)
        status = ttops_group_shards(&results, &context, &cli_notices, &groups, err);
    if (status == TTOPS_OK)
        status = cli_begin(args, TTOPS_DB_CREATE, &db, err);
    if (status == TTOPS_OK)
        status = ttops_load_results(db, &results, &groups, &cli_notices, &summary, err);
    if (status == TTOPS_OK && !given.dry_run)
        status = ttops_db_commit(db, err);
    if (status == TTOPS_OK)
        (args->json ? print_json : print_summary)(db, &results, &summary);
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
    .options = options,
    .run = run_load_results,
};
