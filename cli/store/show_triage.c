/* What helps to fix one test. */
#include "cli/output/output.h"
#include "cli/store/show.h"

void cli_print_section(const char *title, const ttops_table *table)
{
    if (ttops_table_rows(table) == 0)
        return;
    cli_heading("%s", title);
    cli_print_table(table, 2);
}

static void add_measure(ttops_table *shown, const ttops_table *attempts, size_t row, const char *metric)
{
    const char *number = ttops_table_get(attempts, row, metric ? "value" : "duration");
    const char *name = metric ? metric : ttops_table_get(attempts, row, "duration_metric");

    if (!number || !name)
        ttops_table_add(shown, NULL);
    else if (strcmp(name, ttops_metric_name(TTOPS_METRIC_PCC)) == 0)
        ttops_table_printf(shown, "%.6f", strtod(number, NULL));
    else
        ttops_table_add(shown, ttops_quantity_of(strtod(number, NULL), name).text);
}

static bool is_shown(const ttops_column *column)
{
    return strcmp(column->name, "duration_metric") != 0 && strcmp(column->name, "value") != 0;
}

void cli_print_attempts(const char *title, const ttops_table *attempts, const char *metric)
{
    const ttops_column *columns = attempts->columns.items;
    ttops_table shown = {0};

    if (ttops_table_rows(attempts) == 0)
        return;

    size_t measure = ttops_table_column(attempts, "duration");
    for (size_t i = 0; i < attempts->columns.count; i++)
        if (is_shown(&columns[i]))
            ttops_table_add_column(&shown, i == measure && metric ? "value" : columns[i].name, columns[i].kind);
    for (size_t row = 0; row < ttops_table_rows(attempts); row++) {
        for (size_t i = 0; i < attempts->columns.count; i++) {
            if (i == measure)
                add_measure(&shown, attempts, row, metric);
            else if (is_shown(&columns[i]))
                ttops_table_add(&shown, ttops_table_cell(attempts, row, i));
        }
    }
    cli_print_section(title, &shown);
    ttops_table_free(&shown);
}

/* A table of JSON cells would cut a list of names short, and with it what differs. */
static void print_differences(const ttops_table *differences)
{
    ttops_table as_text = {0};

    for (size_t i = 0; i < differences->columns.count; i++)
        ttops_table_add_column(&as_text, differences->columns.items[i].name, TTOPS_COLUMN_TEXT);
    for (size_t i = 0; i < differences->cells.count; i++)
        ttops_table_add(&as_text, differences->cells.items[i]);
    cli_print_table(&as_text, 2);
    ttops_table_free(&as_text);
}

void cli_print_triage(const ttops_triage *triage, const char *title_of_nearest)
{
    ttops_span line;

    if (triage->error) {
        cli_heading("Error");
        for (ttops_span rest = ttops_span_trim(ttops_span_of(triage->error)); ttops_span_split(&rest, '\n', &line);)
            cli_line("  %.*s", (int)line.size, line.data);
    }
    if (triage->nearest) {
        cli_heading("%s: %s", title_of_nearest, ttops_short_hash(triage->nearest).text);
        print_differences(&triage->differences);
    } else if (triage->has_sought_nearest) {
        cli_heading("%s: none of this operation", title_of_nearest);
    }
    if (triage->commands.count > 0)
        cli_heading("To run it, in a tt-metal checkout");
    for (size_t i = 0; i < triage->commands.count; i++)
        cli_line("  %s", triage->commands.items[i]);
}

void cli_add_triage(ttops_json_writer *json, const ttops_triage *triage)
{
    ttops_json_add_string(json, "error", triage->error);
    if (triage->nearest) {
        ttops_json_begin_object(json, "nearest");
        ttops_json_add_string(json, "config_hash", triage->nearest);
        ttops_json_add_rows(json, "differences", &triage->differences);
        ttops_json_end(json);
    } else {
        ttops_json_add(json, "nearest", NULL);
    }
    ttops_json_add_strings(json, "commands", triage->commands.items, triage->commands.count);
}
