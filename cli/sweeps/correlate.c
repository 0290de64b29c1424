#include <math.h>
#include <stdio.h>

#include "cli/database/database.h"
#include "cli/output/output.h"

enum { DEFAULT_LIMIT = 10 };

static struct {
    const char *section;
    double min_coverage, min_pass_rate;
    int64_t limit;
    bool fail_on_regression, fail_on_new;
} given = {.min_coverage = -1, .min_pass_rate = -1, .limit = -1}; /* negative unless given */

static const cli_option options[] = {
    {.group = cli_correlation_options},
    {"min-coverage", "PERCENT", "exit 1 if a smaller share of the configurations ran",
     CLI_PERCENT(&given.min_coverage, 100)},
    {"fail-on-regression", NULL, "exit 1 while a regression is neither fixed nor accepted, or if the run is incomplete",
     CLI_FLAG(&given.fail_on_regression)},
    {"fail-on-new", NULL, "exit 1 if this run is the first to show a regression, or if nothing was compared",
     CLI_FLAG(&given.fail_on_new)},
    {"min-pass-rate", "PERCENT", "exit 1 if a smaller share of the tests that ran passed, for whatever reason",
     CLI_PERCENT(&given.min_pass_rate, 100)},
    {"limit", "N",
     "how many rows of each list to show; by default 10. In JSON and CSV it cuts only the untested, and has no default",
     CLI_INTEGER(&given.limit, 0, INT64_MAX)},
    {.group = cli_markdown_option},
    {.group = cli_csv_option},
    {"section", "NAME", "the table that --csv prints; by default coverage", CLI_TEXT(&given.section), .needs = "csv"},
    {0},
};

typedef struct {
    const char *name; /* of its option */
    bool passed;
    char verdict[400];
} gate_result;

typedef struct {
    const ttops_correlation *correlation;
    gate_result gates[4];
    size_t gate_count;
    size_t limit; /* of rows in each list */
    bool as_markdown;
} correlation_view;

/* For people: on a terminal, or as Markdown */

/* A table of some columns of a section. */
typedef struct {
    const char *title;
    ttops_section section;
    const char *dimension;   /* of coverage; else NULL */
    const char *columns[10]; /* up to a NULL */
} excerpt;

#define TEST "test", "suite", "hash", "card_type", "runner_card"
#define COVERAGE "name", "configurations", "passed", "failed", "skipped", "never_run", "coverage", "weighted_coverage"

static const excerpt excerpts[] = {
    {"New failures", TTOPS_SECTION_NEW_FAILURES, NULL, {TEST, "models", "error"}},
    {"Slower", TTOPS_SECTION_SLOWDOWNS, NULL, {TEST, "duration_before", "duration", "slowdown", "models"}},
    {"Passed before, missing now", TTOPS_SECTION_MISSING, NULL, {TEST, "status", "models"}},
    {"Fixed", TTOPS_SECTION_FIXES, NULL, {TEST, "models"}},
    {"Failures by error", TTOPS_SECTION_FAILURES, NULL, {"tests", "example_test", "example_hash", "models", "error"}},
    {"Coverage by model", TTOPS_SECTION_COVERAGE, "model", {COVERAGE}},
    {"Coverage by operation", TTOPS_SECTION_COVERAGE, "operation", {COVERAGE}},
    {"Coverage by hardware", TTOPS_SECTION_COVERAGE, "hardware", {COVERAGE}},
    {"Untested, the most executed first",
     TTOPS_SECTION_UNTESTED,
     NULL,
     {"operation", "config_hash", "hardware", "mesh", "executions", "models"}},
};

typedef struct {
    const char *name;
    ttops_column_kind kind;
    bool is_percentage;
    const char *fuller; /* the column is left out if that one's cells all begin with its own */
} column_style;

/* Other columns are shown as their sections have them. */
static const column_style styles[] = {
    {"slowdown", TTOPS_COLUMN_NUMBER, .is_percentage = true},
    {"coverage", TTOPS_COLUMN_NUMBER, .is_percentage = true},
    {"weighted_coverage", TTOPS_COLUMN_NUMBER, .is_percentage = true},
    {"suite", .fuller = "test"},            /* a module's name usually begins with its suite */
    {"runner_card", .fuller = "card_type"}, /* and a card's with its runner's architecture */
};

static column_style style_of(const ttops_table *section, const char *name)
{
    for (size_t i = 0; i < TTOPS_COUNT(styles); i++)
        if (strcmp(styles[i].name, name) == 0)
            return styles[i];
    return (column_style){name, section->columns.items[ttops_table_column(section, name)].kind};
}

static bool says_more(const ttops_table *section, column_style column)
{
    for (size_t row = 0; column.fuller && row < ttops_table_rows(section); row++) {
        const char *cell = ttops_table_get(section, row, column.name);

        if (cell && !ttops_starts_with(ttops_table_get(section, row, column.fuller), cell))
            return true;
    }
    return !column.fuller;
}

static void add_cell(ttops_table *shown, column_style column, const char *cell)
{
    if (cell && column.is_percentage)
        ttops_table_printf(shown, "%.2f%%", strtod(cell, NULL));
    else
        ttops_table_add(shown, cell && strcmp(cell, "[]") != 0 ? cell : NULL);
}

static void tabulate(const excerpt *part, const ttops_table *section, size_t limit, ttops_table *shown)
{
    column_style columns[TTOPS_COUNT(part->columns)];
    size_t count = 0;

    for (const char *const *name = part->columns; *name; name++) {
        columns[count] = style_of(section, *name);
        if (says_more(section, columns[count]))
            ttops_table_add_column(shown, strcmp(*name, "name") == 0 ? part->dimension : *name, columns[count++].kind);
    }
    for (size_t row = 0; row < ttops_table_rows(section); row++)
        if (part->dimension ? strcmp(ttops_table_get(section, row, "dimension"), part->dimension) == 0 : row < limit)
            for (size_t i = 0; i < count; i++)
                add_cell(shown, columns[i], ttops_table_get(section, row, columns[i].name));
}

/* A replay covers nothing, so these would only be zeros and a list of everything. */
static bool is_left_out(const correlation_view *view, ttops_section section)
{
    return ttops_correlation_is_of_replay(view->correlation) &&
           (section == TTOPS_SECTION_COVERAGE || section == TTOPS_SECTION_UNTESTED);
}

static void print_excerpt(const correlation_view *view, const excerpt *part)
{
    const ttops_table *section = &view->correlation->sections[part->section];
    ttops_table shown = {0};
    ttops_buf markdown = {0};

    tabulate(part, section, view->limit, &shown);

    size_t rows = ttops_table_rows(&shown);
    if (rows > 0 && view->as_markdown) {
        ttops_buf_printf(&markdown, "\n### %s\n\n", part->title);
        ttops_markdown_table(&markdown, &shown);
        cli_print_raw(&markdown);
    } else if (rows > 0) {
        cli_heading("%s", part->title);
        cli_print_table(&shown, 2);
    }
    if (rows > 0 && !part->dimension && rows < ttops_table_rows(section))
        (view->as_markdown ? cli_heading : cli_line)("  and %zu more; see --limit, --json or --csv",
                                                     ttops_table_rows(section) - rows);
    ttops_table_free(&shown);
}

/* Prints the title for a null label, else one fact; and frees the text. */
static void print_fact(const correlation_view *view, const char *label, ttops_buf *text)
{
    ttops_buf line = {0};

    if (view->as_markdown) {
        if (label)
            ttops_buf_printf(&line, "- **%s:** ", label);
        else
            ttops_buf_add_text(&line, "## ");
        ttops_markdown_text(&line, ttops_buf_text(text));
        ttops_buf_add_text(&line, label ? "\n" : "\n\n");
    } else if (label) {
        cli_field(label, "%s", ttops_buf_text(text));
    } else {
        cli_line("%s", ttops_buf_text(text));
    }
    cli_print_raw(&line);
    ttops_buf_free(text);
}

static void describe_run(ttops_buf *text, const ttops_table *run)
{
    const char *branch = ttops_table_get(run, 0, "git_branch");
    const char *sha = ttops_table_get(run, 0, "git_sha");

    ttops_buf_printf(text, "%s (%s)", ttops_table_get(run, 0, "pipeline_id"), ttops_table_get(run, 0, "run_contents"));
    if (branch)
        ttops_buf_printf(text, " on %s", branch);
    if (sha)
        ttops_buf_printf(text, " at %s", ttops_short_hash(sha).text);
}

/* Appends `pattern` with each {column} replaced by that cell of the table's first row. */
static void fill_in(ttops_buf *text, const char *pattern, const ttops_table *table)
{
    char column[32];

    for (ttops_span rest = ttops_span_of(pattern), piece; ttops_span_split(&rest, '{', &piece);) {
        ttops_buf_add(text, piece.data, piece.size);
        if (ttops_span_split(&rest, '}', &piece)) {
            (void)snprintf(column, sizeof column, "%.*s", (int)piece.size, piece.data);
            ttops_buf_add_text(text, ttops_table_get(table, 0, column) ? ttops_table_get(table, 0, column) : "0");
        }
    }
}

static void print_facts(const correlation_view *view)
{
    static const struct {
        const char *label;
        ttops_section section;
        const char *pattern;
    } facts[] = {
        {"results", TTOPS_SECTION_RESULTS, "{passed} passed, {failed} failed, {skipped} skipped"},
        {"their hashes", TTOPS_SECTION_RESULTS,
         "{matched_current} current, {matched_previous} previous, {ambiguous} ambiguous, {unknown} unknown"},
        {"configurations", TTOPS_SECTION_COVERAGE,
         "{coverage}% of {configurations} ran: {passed} passed, {failed} failed; {skipped} skipped, {never_run} never run"},
        {"by executions", TTOPS_SECTION_COVERAGE,
         "{weighted_coverage}% of {executions} ran: {passed_executions} passed, {failed_executions} failed; {skipped_executions} skipped, {never_run_executions} never run"},
    };
    const ttops_table *sections = view->correlation->sections;
    bool has_baseline = ttops_table_rows(&view->correlation->baseline) > 0;
    ttops_buf text = {0};

    ttops_buf_add_text(&text, "Sweep run ");
    describe_run(&text, &view->correlation->run);
    print_fact(view, NULL, &text);
    for (size_t i = 0; i < TTOPS_COUNT(facts); i++) {
        if (is_left_out(view, facts[i].section))
            continue;
        fill_in(&text, facts[i].pattern, &sections[facts[i].section]);
        print_fact(view, facts[i].label, &text);
    }
    if (ttops_table_get_integer(&sections[TTOPS_SECTION_RESULTS], 0, "retried") > 0) {
        fill_in(&text, "{retried} of the results took several attempts; the last counts",
                &sections[TTOPS_SECTION_RESULTS]);
        print_fact(view, "retries", &text);
    }
    if (ttops_correlation_is_of_replay(view->correlation)) {
        ttops_buf_add_text(&text, "none: a replay does not run on Tenstorrent hardware");
        print_fact(view, "coverage", &text);
    }
    if (has_baseline)
        describe_run(&text, &view->correlation->baseline);
    else
        ttops_buf_add_text(&text, "none: no earlier run on this branch or the default one has a card in common");
    print_fact(view, "baseline", &text);
    if (has_baseline) {
        ttops_buf_printf(&text, "%zu newly failing, %zu over %s%% slower, %zu missing, %zu fixed",
                         ttops_table_rows(&sections[TTOPS_SECTION_NEW_FAILURES]),
                         ttops_table_rows(&sections[TTOPS_SECTION_SLOWDOWNS]), view->correlation->slowdown,
                         ttops_table_rows(&sections[TTOPS_SECTION_MISSING]),
                         ttops_table_rows(&sections[TTOPS_SECTION_FIXES]));
        print_fact(view, "since then", &text);
        fill_in(&text, "{compared} of {results} results, each with its test's last", &sections[TTOPS_SECTION_RESULTS]);
        print_fact(view, "compared", &text);
    }
    for (size_t i = 0; i < view->gate_count; i++) {
        ttops_buf_printf(&text, "%s: %s", view->gates[i].passed ? "passed" : "FAILED", view->gates[i].verdict);
        print_fact(view, "gate", &text);
    }
}

static void print_for_people(const correlation_view *view)
{
    print_facts(view);
    for (size_t i = 0; i < TTOPS_COUNT(excerpts); i++)
        if (!is_left_out(view, excerpts[i].section))
            print_excerpt(view, &excerpts[i]);
}

/* Gates, and the command */

static ttops_status read_section(ttops_section *section, ttops_error *err)
{
    ttops_suggestion suggestion = {.typed = given.section};

    if (!suggestion.typed)
        return TTOPS_OK;
    *section = ttops_section_named(suggestion.typed);
    if (*section < TTOPS_SECTIONS)
        return TTOPS_OK;
    for (ttops_section known = 0; known < TTOPS_SECTIONS; known++)
        ttops_suggestion_offer(&suggestion, ttops_section_name(known));
    ttops_error_set(err, TTOPS_USAGE, "there is no section '%s'", suggestion.typed);
    ttops_suggestion_hint(&suggestion, "see 'ttops correlate --help'", err);
    return TTOPS_USAGE;
}

static int64_t result_count(const ttops_correlation *correlation, const char *column)
{
    return ttops_table_get_integer(&correlation->sections[TTOPS_SECTION_RESULTS], 0, column);
}

/* In whole millionths, so that 29 of 100 is not under 29%. An empty selection has no coverage to show. */
static gate_result judge_coverage(const ttops_correlation *correlation, double least)
{
    const ttops_table *total = &correlation->sections[TTOPS_SECTION_COVERAGE];
    int64_t configurations = ttops_table_get_integer(total, 0, "configurations");
    int64_t ran = ttops_table_get_integer(total, 0, "passed") + ttops_table_get_integer(total, 0, "failed");
    gate_result gate = {.name = "min-coverage"};

    gate.passed = configurations > 0 ? ran * 1000000 >= llround(least * 10000) * configurations : least == 0;
    (void)snprintf(gate.verdict, sizeof gate.verdict, "coverage is %s%%%s, and must be at least %g%%",
                   configurations > 0 ? ttops_table_get(total, 0, "coverage") : "0",
                   ttops_correlation_is_of_replay(correlation) ? " for a replay" : "", least);
    return gate;
}

static gate_result judge_pass_rate(const ttops_correlation *correlation, double least)
{
    int64_t passed = result_count(correlation, "passed");
    int64_t ran = passed + result_count(correlation, "failed");
    gate_result gate = {"min-pass-rate", passed * 1000000 >= llround(least * 10000) * ran};

    (void)snprintf(gate.verdict, sizeof gate.verdict, "%lld of %lld tests passed, and at least %g%% must",
                   (long long)passed, (long long)ran, least);
    return gate;
}

static gate_result judge_verdict(const ttops_verdict *verdict, const char *name, bool passed)
{
    gate_result gate = {name, passed};
    ttops_buf headline = {0};

    ttops_verdict_headline(&headline, verdict);
    (void)snprintf(gate.verdict, sizeof gate.verdict, "%s", ttops_buf_text(&headline));
    ttops_buf_free(&headline);
    return gate;
}

static gate_result unless_nothing_passed(const ttops_correlation *correlation, gate_result gate)
{
    if (gate.passed && result_count(correlation, "passed") == 0) {
        gate.passed = false;
        (void)snprintf(gate.verdict, sizeof gate.verdict, "no test passed");
    }
    return gate;
}

static void print_json(const correlation_view *view)
{
    ttops_json_writer json = {0};

    ttops_json_begin_object(&json, NULL);
    ttops_correlation_add_members(&json, view->correlation);
    ttops_json_begin_array(&json, "gates");
    for (size_t i = 0; i < view->gate_count; i++) {
        ttops_json_begin_object(&json, NULL);
        ttops_json_add_string(&json, "name", view->gates[i].name);
        ttops_json_add_boolean(&json, "passed", view->gates[i].passed);
        ttops_json_add_string(&json, "message", view->gates[i].verdict);
        ttops_json_end(&json);
    }
    cli_print_json(&json);
}

static ttops_status judge_and_print(const cli_args *args, correlation_view *view, ttops_section section)
{
    const ttops_correlation *correlation = view->correlation;
    ttops_status status = TTOPS_OK;

    if (given.min_coverage >= 0)
        view->gates[view->gate_count++] =
            unless_nothing_passed(correlation, judge_coverage(correlation, given.min_coverage));
    if (given.fail_on_regression)
        view->gates[view->gate_count++] =
            judge_verdict(&correlation->verdict, "fail-on-regression", correlation->verdict.kind > TTOPS_INCOMPLETE);
    if (given.fail_on_new)
        view->gates[view->gate_count++] =
            judge_verdict(&correlation->verdict, "fail-on-new",
                          ttops_count_regressions(&correlation->verdict, TTOPS_NEW) == 0 &&
                              !ttops_verdict_blindness(&correlation->verdict));
    if (given.min_pass_rate >= 0)
        view->gates[view->gate_count++] =
            unless_nothing_passed(correlation, judge_pass_rate(correlation, given.min_pass_rate));

    if (args->json)
        print_json(view);
    else if (args->csv)
        cli_print_csv(&correlation->sections[section]);
    else
        print_for_people(view);

    /* Said here too, since the output often goes to a file and the job's log must show why it failed. */
    for (size_t i = 0; i < view->gate_count; i++) {
        if (!view->gates[i].passed) {
            ttops_notify(&cli_notices, TTOPS_NOTE, "--%s failed: %s", view->gates[i].name, view->gates[i].verdict);
            status = TTOPS_UNMET;
        }
    }
    return status;
}

static ttops_status run_correlate(const cli_args *args, ttops_error *err)
{
    int64_t limit = given.limit >= 0 ? given.limit : args->json || args->csv ? INT64_MAX : DEFAULT_LIMIT;
    ttops_section section = TTOPS_SECTION_COVERAGE;
    ttops_correlation correlation;
    correlation_view view = {.correlation = &correlation, .limit = (size_t)limit, .as_markdown = args->markdown};

    if (read_section(&section, err) != TTOPS_OK)
        return err->status;

    ttops_status status = cli_read_correlation(args, section >= TTOPS_SECTION_HEAT_MAP, limit, &correlation, err);
    if (status == TTOPS_OK)
        status = judge_and_print(args, &view, section);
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
    .options = options,
    .run = run_correlate,
};
