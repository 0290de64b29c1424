#include "loader/results/results.h"

#include "base/json/json.h"
#include "loader/read/read.h"
#include "ttops_sql.h"

enum { SECTION, ITEM = 2 }; /* columns of correlate_*.sql */

typedef struct {
    ttops_correlation *correlation;
    ttops_arena arena;
} collector;

static ttops_status collect(void *ctx, const PGresult *row, ttops_error *err)
{
    collector *state = ctx;
    ttops_section section = ttops_section_named(PQgetvalue(row, 0, SECTION));
    ttops_json item;

    if (section == TTOPS_SECTIONS)
        return ttops_fail(err, TTOPS_DATABASE, "the database returned the unknown section '%s'",
                          PQgetvalue(row, 0, SECTION));
    ttops_arena_reset(&state->arena);
    if (ttops_json_parse(&state->arena, "a correlation", ttops_span_of(PQgetvalue(row, 0, ITEM)), &item, err) !=
        TTOPS_OK)
        return err->status;
    ttops_correlation_add(state->correlation, section, &item);
    return ttops_table_status(&state->correlation->sections[section], err);
}

static ttops_status read_sections(ttops_db *db, const ttops_statement *statement, ttops_correlation *correlation,
                                  ttops_error *err)
{
    collector state = {.correlation = correlation};
    ttops_status status = ttops_db_each_row(db, statement, collect, &state, err);

    ttops_arena_free(&state.arena);
    return status;
}

static ttops_status read_changes(ttops_db *db, const ttops_selection *selection, ttops_earlier_runs *earlier,
                                 ttops_correlation *correlation, ttops_error *err)
{
    ttops_statement statement = ttops_selection_statement(ttops_sql_correlate_changes, NULL, selection);

    statement.parameters[statement.count++] = ttops_table_get(&correlation->run, 0, "run_id");
    statement.parameters[statement.count++] = ttops_array_text(&earlier->searched);
    statement.parameters[statement.count++] = ttops_array_text(&earlier->expected);
    statement.parameters[statement.count++] = correlation->slowdown;
    return read_sections(db, &statement, correlation, err);
}

static ttops_status read_coverage(ttops_db *db, const ttops_correlate_options *options, ttops_correlation *correlation,
                                  ttops_error *err)
{
    ttops_statement statement = ttops_selection_statement(ttops_sql_correlate_coverage, NULL, options->selection);
    char limit[24];

    (void)snprintf(limit, sizeof limit, "%lld", (long long)options->most_untested);
    statement.parameters[statement.count++] = ttops_table_get(&correlation->run, 0, "run_id");
    statement.parameters[statement.count++] = limit;
    statement.parameters[statement.count++] = correlation->for_report ? "true" : "false";
    return read_sections(db, &statement, correlation, err);
}

ttops_status ttops_correlate(ttops_db *db, const ttops_correlate_options *options, ttops_correlation *correlation,
                             ttops_error *err)
{
    if (ttops_find_sweep_run(db, options->run, &correlation->run, err) != TTOPS_OK)
        return err->status;
    if (ttops_table_rows(&correlation->run) == 0) {
        ttops_error_set(err, TTOPS_INPUT, "%s has no sweep results yet", ttops_db_name(db));
        ttops_error_hint(err, "store some with 'ttops load-results PATH'; a replay must be named with --run");
        return TTOPS_INPUT;
    }
    ttops_statement history = {
        ttops_sql_sweep_history, &correlation->history, 1, {ttops_table_get(&correlation->run, 0, "run_id")}};
    ttops_earlier_runs earlier = {0};
    ttops_status status =
        ttops_find_baseline(db, &correlation->run, options->baseline, &correlation->baseline, &earlier, err);

    if (status == TTOPS_OK && correlation->for_report)
        status = ttops_db_run_one(db, &history, err);
    if (status == TTOPS_OK)
        status = ttops_db_script(db, ttops_sql_prefer_hash_joins, err);
    if (status == TTOPS_OK)
        status = read_changes(db, options->selection, &earlier, correlation, err);
    ttops_arrays_free(&earlier.searched, 1);
    ttops_arrays_free(&earlier.expected, 1);
    return status == TTOPS_OK ? read_coverage(db, options, correlation, err) : status;
}
