#include "cli/sweeps/correlation_view.h"

#include "base/formats/formats.h"
#include "cli/output/output.h"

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

/* A replay covers nothing, so these would only be zeros and a list of everything. */
static bool is_left_out(const cli_correlation_view *view, ttops_section section)
{
    return ttops_correlation_is_of_replay(view->correlation) &&
           (section == TTOPS_SECTION_COVERAGE || section == TTOPS_SECTION_UNTESTED);
}

static bool is_percentage(const char *column)
{
    return strstr(column, "coverage") || strcmp(column, "slowdown") == 0;
}

/* A module's name usually begins with its suite, and a card's with its runner's architecture. */
static bool says_more(const ttops_table *section, const char *column)
{
    const char *fuller = strcmp(column, "suite") == 0         ? "test"
                         : strcmp(column, "runner_card") == 0 ? "card_type"
                                                              : NULL;

    for (size_t row = 0; fuller && row < ttops_table_rows(section); row++) {
        const char *cell = ttops_table_get(section, row, column);

        if (cell && !ttops_starts_with(ttops_table_get(section, row, fuller), cell))
            return true;
    }
    return !fuller;
}

static excerpt without_repeats(const excerpt *whole, const ttops_table *section)
{
    excerpt part = {whole->title, whole->section, whole->dimension};
    size_t count = 0;

    for (const char *const *name = whole->columns; *name; name++)
        if (says_more(section, *name))
            part.columns[count++] = *name;
    return part;
}

static void add_columns(const excerpt *part, const ttops_table *section, ttops_table *shown)
{
    for (const char *const *name = part->columns; *name; name++)
        for (size_t i = 0; i < section->columns.count; i++)
            if (strcmp(section->columns.items[i].name, *name) == 0)
                ttops_table_add_column(shown, strcmp(*name, "name") == 0 ? part->dimension : *name,
                                       section->columns.items[i].kind);
}

static void add_row(const excerpt *part, const ttops_table *section, size_t row, ttops_table *shown)
{
    for (const char *const *name = part->columns; *name; name++) {
        const char *cell = ttops_table_get(section, row, *name);
        ttops_buf percentage = {0};

        if (cell && is_percentage(*name)) {
            ttops_buf_printf(&percentage, "%.2f%%", strtod(cell, NULL));
            ttops_table_add_buf(shown, &percentage);
        } else {
            ttops_table_add(shown, cell && strcmp(cell, "[]") != 0 ? cell : NULL);
        }
    }
}

static ttops_status print_excerpt(const cli_correlation_view *view, const excerpt *part, ttops_error *err)
{
    const ttops_table *section = &view->correlation->sections[part->section];
    ttops_table shown = {0};

    add_columns(part, section, &shown);
    for (size_t row = 0; row < ttops_table_rows(section); row++)
        if (part->dimension ? strcmp(ttops_table_get(section, row, "dimension"), part->dimension) == 0
                            : row < view->limit)
            add_row(part, section, row, &shown);

    size_t left_out = part->dimension ? 0 : ttops_table_rows(section) - ttops_table_rows(&shown);
    ttops_status status = ttops_table_status(&shown, err);
    if (status == TTOPS_OK && ttops_table_rows(&shown) > 0) {
        cli_heading(view->as_markdown ? "### %s" : "%s", part->title);
        if (view->as_markdown) {
            cli_blank_line();
            cli_print_markdown_table(&shown);
        } else {
            cli_print_table(&shown, 2);
        }
        if (left_out > 0)
            (view->as_markdown ? cli_heading : cli_line)("  and %zu more; see --limit, --json or --csv", left_out);
    }
    ttops_table_free(&shown);
    return status;
}

/* Prints the title for a null label, else one fact; and frees the text. */
static void print_fact(const cli_correlation_view *view, const char *label, ttops_buf *text)
{
    ttops_buf line = {.failed = text->failed};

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
        ttops_buf_printf(text, " at %.12s", sha);
}

/* Appends `pattern` with each {column} replaced by that cell of the table's first row. */
static void fill_in(ttops_buf *text, const char *pattern, const ttops_table *table)
{
    char column[32];

    while (*pattern != '\0') {
        size_t size = strcspn(pattern, "{");
        ttops_buf_add(text, pattern, size);
        pattern += size;
        size = strcspn(pattern, "}");
        if (size == 0 || size > sizeof column)
            return;
        memcpy(column, pattern + 1, size - 1);
        column[size - 1] = '\0';
        ttops_buf_add_text(text, ttops_table_get(table, 0, column) ? ttops_table_get(table, 0, column) : "0");
        pattern += size + 1;
    }
}

static void print_facts(const cli_correlation_view *view)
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

ttops_status cli_print_correlation(const cli_correlation_view *view, ttops_error *err)
{
    print_facts(view);
    for (size_t i = 0; i < TTOPS_COUNT(excerpts); i++) {
        excerpt part = without_repeats(&excerpts[i], &view->correlation->sections[excerpts[i].section]);

        if (!is_left_out(view, part.section) && print_excerpt(view, &part, err) != TTOPS_OK)
            return err->status;
    }
    return TTOPS_OK;
}
