/* A correlation in a few lines: the run, its results and coverage, and the gates. */
#include <stdio.h>

#include "cli/output/output.h"
#include "cli/sweeps/views.h"

/* Prints the title for a null label, else one fact; and frees the text. */
static void print_fact(const cli_correlation_view *view, const char *label, ttops_buf *text)
{
    ttops_buf line = {0};

    if (view->as_markdown) {
        if (label)
            ttops_buf_printf(&line, "- **%s:** ", label);
        else
            ttops_buf_add_text(&line, "### ");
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

void cli_describe_run(ttops_buf *text, const ttops_table *run)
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

/* A pattern that is filled in from the first row of a section. */
static void print_figures(const cli_correlation_view *view, const char *label, ttops_section section,
                          const char *pattern)
{
    ttops_buf text = {0};

    if (cli_is_left_out(view, section))
        return;
    fill_in(&text, pattern, &view->correlation->sections[section]);
    print_fact(view, label, &text);
}

static void print_results(const cli_correlation_view *view)
{
    const ttops_table *results = &view->correlation->sections[TTOPS_SECTION_RESULTS];
    bool are_all_placed =
        ttops_table_get_integer(results, 0, "ambiguous") + ttops_table_get_integer(results, 0, "unknown") == 0;
    ttops_buf text = {0};

    print_figures(view, "results", TTOPS_SECTION_RESULTS, "{passed} passed, {failed} failed, {skipped} skipped");
    if (view->has_lists || !are_all_placed)
        print_figures(
            view, "their hashes", TTOPS_SECTION_RESULTS,
            "{matched_current} current, {matched_previous} previous, {ambiguous} ambiguous, {unknown} unknown");
    if (ttops_table_get_integer(results, 0, "retried") > 0)
        print_figures(view, "retries", TTOPS_SECTION_RESULTS,
                      "{retried} of the results took several attempts; the last counts");
    print_figures(
        view, "configurations", TTOPS_SECTION_COVERAGE,
        "{coverage}% of {configurations} ran: {passed} passed, {failed} failed; {skipped} skipped, {never_run} never run");
    print_figures(
        view, "by executions", TTOPS_SECTION_COVERAGE,
        "{weighted_coverage}% of {executions} ran: {passed_executions} passed, {failed_executions} failed; {skipped_executions} skipped, {never_run_executions} never run");
    if (ttops_correlation_is_of_replay(view->correlation)) {
        ttops_buf_add_text(&text, "none: a replay does not run on Tenstorrent hardware");
        print_fact(view, "coverage", &text);
    }
}

static void print_baseline(const cli_correlation_view *view)
{
    ttops_buf text = {0};

    if (ttops_table_rows(&view->correlation->baseline) > 0)
        cli_describe_run(&text, &view->correlation->baseline);
    else
        ttops_buf_add_text(&text, "none: no earlier run on this branch or the default one has a card in common");
    print_fact(view, "baseline", &text);
}

/* These counts are mostly noise, which would seem to contradict the verdict. So they come only with their lists. */
static void print_changes(const cli_correlation_view *view)
{
    const ttops_table *sections = view->correlation->sections;
    ttops_buf text = {0};

    ttops_buf_printf(&text, "%zu newly failing, %zu over %s%% slower, %zu missing, %zu fixed",
                     ttops_table_rows(&sections[TTOPS_SECTION_NEW_FAILURES]),
                     ttops_table_rows(&sections[TTOPS_SECTION_SLOWDOWNS]), view->correlation->slowdown,
                     ttops_table_rows(&sections[TTOPS_SECTION_MISSING]),
                     ttops_table_rows(&sections[TTOPS_SECTION_FIXES]));
    print_fact(view, "since then", &text);
    print_figures(view, "compared", TTOPS_SECTION_RESULTS,
                  "{compared} of {results} results, each with its test's last");
}

void cli_print_summary(const cli_correlation_view *view)
{
    const ttops_bulletin *bulletin = &view->bulletin;
    ttops_buf text = {0};

    cli_blank_line();
    ttops_buf_printf(&text, "Sweep run %s", bulletin->run);
    print_fact(view, NULL, &text);
    print_results(view);
    print_baseline(view);
    if (view->has_lists && ttops_table_rows(&view->correlation->baseline) > 0)
        print_changes(view);
    for (const ttops_gate *gate = bulletin->gates; gate < bulletin->gates + bulletin->gate_count; gate++) {
        ttops_buf_printf(&text, "%s: %s", gate->passed ? "passed" : "FAILED", gate->message);
        print_fact(view, "gate", &text);
    }
}
