#include <math.h>
#include <stdio.h>

#include "base/json/json.h"
#include "cli/args/args.h"
#include "cli/database/database.h"
#include "cli/output/output.h"
#include "cli/sweeps/correlation_view.h"

enum { DEFAULT_LIMIT = 10 };

typedef struct {
    int64_t limit;
    double min_coverage;
    ttops_section section;
} settings;

static ttops_status read_section(const cli_args *args, ttops_section *section, ttops_error *err)
{
    ttops_suggestion suggestion = {.typed = args->values[OPT_SECTION]};

    if (!suggestion.typed)
        return TTOPS_OK;
    if (!cli_has(args, OPT_CSV))
        return ttops_fail(err, TTOPS_USAGE, "--section goes with --csv");
    *section = ttops_section_named(suggestion.typed);
    if (*section < TTOPS_SECTIONS)
        return TTOPS_OK;
    for (ttops_section known = 0; known < TTOPS_SECTIONS; known++)
        ttops_suggestion_offer(&suggestion, ttops_section_name(known));
    ttops_error_set(err, TTOPS_USAGE, "there is no section '%s'", suggestion.typed);
    ttops_suggestion_hint(&suggestion, "see 'ttops correlate --help'", err);
    return TTOPS_USAGE;
}

static ttops_status read_settings(const cli_args *args, settings *chosen, ttops_error *err)
{
    *chosen = (settings){.limit = cli_has(args, OPT_JSON) || cli_has(args, OPT_CSV) ? INT64_MAX : DEFAULT_LIMIT,
                         .section = TTOPS_SECTION_COVERAGE};
    if (cli_integer(args, OPT_LIMIT_OF_RUN, 0, INT64_MAX, &chosen->limit, err) != TTOPS_OK ||
        cli_percent(args, OPT_MIN_COVERAGE, 100, &chosen->min_coverage, err) != TTOPS_OK)
        return err->status;
    return read_section(args, &chosen->section, err);
}

static int64_t result_count(const ttops_correlation *correlation, const char *column)
{
    return ttops_table_get_integer(&correlation->sections[TTOPS_SECTION_RESULTS], 0, column);
}

/* In whole millionths, so that 29 of 100 is not under 29%. An empty selection has no coverage to show. */
static cli_gate judge_coverage(const ttops_correlation *correlation, double least)
{
    const ttops_table *total = &correlation->sections[TTOPS_SECTION_COVERAGE];
    int64_t configurations = ttops_table_get_integer(total, 0, "configurations");
    int64_t ran = ttops_table_get_integer(total, 0, "passed") + ttops_table_get_integer(total, 0, "failed");
    cli_gate gate = {.name = cli_options[OPT_MIN_COVERAGE].name};

    gate.passed = configurations > 0 ? ran * 1000000 >= llround(least * 10000) * configurations : least == 0;
    (void)snprintf(gate.verdict, sizeof gate.verdict, "coverage is %s%%%s, and must be at least %g%%",
                   configurations > 0 ? ttops_table_get(total, 0, "coverage") : "0",
                   ttops_correlation_is_of_replay(correlation) ? " for a replay" : "", least);
    return gate;
}

/* A gate that could not look does not pass. */
static cli_gate judge_regressions(const ttops_correlation *correlation)
{
    size_t count = ttops_correlation_regressions(correlation);
    bool has_compared = result_count(correlation, "compared") > 0;
    cli_gate gate = {.name = cli_options[OPT_FAIL_ON_REGRESSION].name, .passed = count == 0 && has_compared};

    if (count > 0 || has_compared)
        (void)snprintf(gate.verdict, sizeof gate.verdict, "%zu regression%s", count, ttops_plural(count));
    else
        (void)snprintf(gate.verdict, sizeof gate.verdict, "nothing was compared, since %s",
                       ttops_table_rows(&correlation->baseline) > 0 ? "no test that ran has an earlier result"
                                                                    : "there is no earlier run");
    return gate;
}

static cli_gate unless_nothing_passed(const ttops_correlation *correlation, cli_gate gate)
{
    if (gate.passed && result_count(correlation, "passed") == 0) {
        gate.passed = false;
        (void)snprintf(gate.verdict, sizeof gate.verdict, "no test passed");
    }
    return gate;
}

static void print_json(const cli_correlation_view *view)
{
    ttops_buf json = {0};

    ttops_buf_add_char(&json, '{');
    ttops_correlation_put_members(&json, view->correlation);
    ttops_json_put_raw(&json, "gates", "[");
    for (size_t i = 0; i < view->gate_count; i++) {
        ttops_json_put_raw(&json, NULL, "{");
        ttops_json_put_string(&json, "name", view->gates[i].name);
        ttops_json_put_boolean(&json, "passed", view->gates[i].passed);
        ttops_json_put_string(&json, "message", view->gates[i].verdict);
        ttops_buf_add_char(&json, '}');
    }
    ttops_buf_add_text(&json, "]}");
    cli_print_json(&json);
}

static ttops_status judge_and_print(const cli_args *args, const settings *chosen, const ttops_correlation *correlation,
                                    ttops_error *err)
{
    cli_correlation_view view = {
        .correlation = correlation, .limit = (size_t)chosen->limit, .as_markdown = cli_has(args, OPT_MARKDOWN)};
    ttops_status status = TTOPS_OK;

    if (cli_has(args, OPT_MIN_COVERAGE))
        view.gates[view.gate_count++] =
            unless_nothing_passed(correlation, judge_coverage(correlation, chosen->min_coverage));
    if (cli_has(args, OPT_FAIL_ON_REGRESSION))
        view.gates[view.gate_count++] = unless_nothing_passed(correlation, judge_regressions(correlation));

    if (cli_has(args, OPT_JSON))
        print_json(&view);
    else if (cli_has(args, OPT_CSV))
        cli_print_csv(&correlation->sections[chosen->section]);
    else if (cli_print_correlation(&view, err) != TTOPS_OK)
        return err->status;

    /* Said here too, since the output often goes to a file and the job's log must show why it failed. */
    for (size_t i = 0; i < view.gate_count; i++) {
        if (!view.gates[i].passed) {
            ttops_notify(&cli_notices, TTOPS_NOTE, "--%s failed: %s", view.gates[i].name, view.gates[i].verdict);
            status = TTOPS_UNMET;
        }
    }
    return status;
}

static ttops_status run_correlate(const cli_args *args, ttops_error *err)
{
    ttops_correlation correlation;
    settings chosen;

    if (read_settings(args, &chosen, err) != TTOPS_OK)
        return err->status;

    ttops_status status =
        cli_read_correlation(args, chosen.section >= TTOPS_SECTION_HEAT_MAP, chosen.limit, &correlation, err);
    if (status == TTOPS_OK)
        status = judge_and_print(args, &chosen, &correlation, err);
    ttops_correlation_free(&correlation);
    return status;
}

const cli_command cli_correlate = {
    .name = "correlate",
    .operands = "",
    .summary = "Tell which configurations passed, failed, got slower or were never run",
    .details =
        "The run is the latest by default. Coverage is the share that passed or failed, of the whole database or of what "
        "--manifest, --scope and --expected select. The sections for --csv are coverage, results, new_failures, slowdowns, "
        "missing, fixes, failures, untested, heat_map and configurations.",
    .example = "ttops correlate --run 1002 --min-coverage 90 --fail-on-regression --markdown",
    .uses_database = true,
    .options = {CLI_CORRELATION_OPTIONS, OPT_MIN_COVERAGE, OPT_FAIL_ON_REGRESSION, OPT_LIMIT_OF_RUN, OPT_MARKDOWN,
                OPT_CSV, OPT_SECTION},
    .run = run_correlate,
};
