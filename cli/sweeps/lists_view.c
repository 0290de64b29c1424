/* The long lists of a correlation: each test's change since its last result, and coverage. */
#include "cli/output/output.h"
#include "cli/sweeps/views.h"

/* A table of some columns of a section. */
typedef struct {
    const char *title;
    ttops_section section;
    const char *dimension;   /* of coverage; else NULL */
    const char *columns[12]; /* up to a NULL */
} excerpt;

#define TEST "test", "suite", "hash", "signature", "card_type", "runner_card"
#define COVERAGE "name", "configurations", "passed", "failed", "skipped", "never_run", "coverage", "weighted_coverage"

static const excerpt excerpts[] = {
    {"New failures", TTOPS_SECTION_NEW_FAILURES, NULL, {TEST, "models", "error"}},
    {"Slower", TTOPS_SECTION_SLOWDOWNS, NULL, {TEST, "duration_before", "duration", "slowdown", "models"}},
    {"Passed before, missing now", TTOPS_SECTION_MISSING, NULL, {TEST, "status", "models"}},
    {"Fixed", TTOPS_SECTION_FIXES, NULL, {TEST, "models"}},
    {"Failures by error",
     TTOPS_SECTION_FAILURES,
     NULL,
     {"tests", "example_test", "example_hash", "signature", "models", "error"}},
    {"Coverage by model", TTOPS_SECTION_COVERAGE, "model", {COVERAGE}},
    {"Coverage by operation", TTOPS_SECTION_COVERAGE, "operation", {COVERAGE}},
    {"Coverage by hardware", TTOPS_SECTION_COVERAGE, "hardware", {COVERAGE}},
    {"Untested, the most executed first",
     TTOPS_SECTION_UNTESTED,
     NULL,
     {"operation", "config_hash", "signature", "hardware", "mesh", "executions", "models"}},
};

typedef struct {
    const char *name;
    ttops_column_kind kind;
    bool is_percentage, is_duration;
    const char *fuller; /* the column is left out if that one's cells all begin with its own */
} column_style;

/* Other columns are shown as their sections have them. */
static const column_style styles[] = {
    {"slowdown", TTOPS_COLUMN_NUMBER, .is_percentage = true},
    {"coverage", TTOPS_COLUMN_NUMBER, .is_percentage = true},
    {"weighted_coverage", TTOPS_COLUMN_NUMBER, .is_percentage = true},
    {"duration", TTOPS_COLUMN_NUMBER, .is_duration = true},
    {"duration_before", TTOPS_COLUMN_NUMBER, .is_duration = true},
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

static void add_cell(ttops_table *shown, column_style column, const ttops_table *section, size_t row)
{
    const char *cell = ttops_table_get(section, row, column.name);

    if (cell && column.is_percentage)
        ttops_table_printf(shown, "%.2f%%", strtod(cell, NULL));
    else if (cell && column.is_duration)
        ttops_table_add(shown, ttops_quantity_of(strtod(cell, NULL), ttops_table_get(section, row, "metric")).text);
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
                add_cell(shown, columns[i], section, row);
}

static void print_excerpt(const cli_correlation_view *view, const excerpt *part)
{
    const ttops_table *section = &view->correlation->sections[part->section];
    ttops_table shown = {0};
    ttops_buf markdown = {0};

    tabulate(part, section, view->bulletin.limit, &shown);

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

void cli_print_lists(const cli_correlation_view *view)
{
    for (size_t i = 0; i < TTOPS_COUNT(excerpts); i++)
        if (!cli_is_left_out(view, excerpts[i].section))
            print_excerpt(view, &excerpts[i]);
}
