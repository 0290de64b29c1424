#include "sweep/report/report.h"
#include "cli/database/database.h"
#include "cli/operands/operands.h"
#include "cli/output/output.h"

static const cli_option options[] = {{.group = cli_out_option}, {.group = cli_correlation_options}, {0}};

static void print_json(const char *path, size_t bytes, const ttops_correlation *correlation, const char *headline)
{
    ttops_json_writer json = {0};

    ttops_json_begin_object(&json, NULL);
    ttops_json_add_string(&json, "path", path);
    ttops_json_add_integer(&json, "bytes", (int64_t)bytes);
    ttops_json_add_string(&json, "verdict", ttops_verdict_name(correlation->verdict.kind));
    ttops_json_add_string(&json, "headline", headline);
    ttops_json_add_row(&json, "run", &correlation->run, 0);
    ttops_json_add_row(&json, "baseline", &correlation->baseline, 0);
    ttops_json_add_row(&json, "total", &correlation->sections[TTOPS_SECTION_COVERAGE], 0);
    ttops_json_add_integer(&json, "regressions", (int64_t)ttops_correlation_regressions(correlation));
    cli_print_json(&json);
}

static void print_summary(const cli_args *args, const char *path, size_t bytes, const ttops_correlation *correlation)
{
    const ttops_verdict *verdict = &correlation->verdict;
    size_t configurations = ttops_table_rows(&correlation->sections[TTOPS_SECTION_CONFIGURATIONS]);
    size_t regressions = ttops_count_regressions(verdict, TTOPS_NEW) + ttops_count_regressions(verdict, TTOPS_OPEN);
    const char *name = cli_make_way_for(path);
    ttops_buf headline = {0};

    if (configurations == 0)
        ttops_notify(&cli_notices, TTOPS_WARNING, "the selection is empty");
    ttops_verdict_headline(&headline, verdict);
    if (args->json) {
        print_json(path, bytes, correlation, ttops_buf_text(&headline));
    } else {
        cli_line("Wrote the report of run %s, with %zu configuration%s and %zu regression%s, to %s",
                 ttops_table_get(&correlation->run, 0, "pipeline_id"), configurations, ttops_plural(configurations),
                 regressions, ttops_plural(regressions), name);
        cli_field("verdict", "%s", ttops_buf_text(&headline));
    }
    ttops_buf_free(&headline);
}

static ttops_status run_report(const cli_args *args, ttops_error *err)
{
    const char *path = cli_take_destination(args, &(size_t){0}, NULL);
    ttops_report_selection selection = {cli_chosen.manifest, cli_chosen.scope, cli_chosen.expected};
    ttops_correlation correlation;
    ttops_buf page = {0};

    if (!path)
        return ttops_fail(err, TTOPS_USAGE, "report needs a file to write: ttops report OUT.html");
    if (cli_check_destination(args, path, CLI_FILE_PAGE, NULL, err) != TTOPS_OK)
        return err->status;

    /* No list of the untested: the page has every configuration. */
    ttops_status status = cli_read_correlation(args, true, (ttops_correlate_options){0}, &correlation, err);
    if (status == TTOPS_OK)
        status = ttops_refuse_replay(&correlation.run, "a report", err);
    if (status == TTOPS_OK)
        ttops_report_write(&page, &correlation, &selection);
    if (status == TTOPS_OK)
        status = ttops_output_save(path, &page, err);
    if (status == TTOPS_OK)
        print_summary(args, path, page.size, &correlation);
    ttops_buf_free(&page);
    ttops_correlation_free(&correlation);
    return status;
}

const cli_command cli_report = {
    .name = "report",
    .operands = "OUT.html",
    .summary = "Write a sweep run's coverage and regressions as one web page",
    .details =
        "The page has a heat map of operation by model, the pass rate across runs, regressions, failures by error, and a "
        "table of every configuration. It needs no network and no other file. The options are those of 'ttops correlate'.",
    .example = "ttops report nightly.html --manifest manifest.yaml --scope lead_models",
    .max_operands = 1,
    .uses_database = true,
    .options = options,
    .run = run_report,
};
