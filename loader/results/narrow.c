#include "loader/results/results.h"

#include "base/io/io.h"
#include "loader/read/read.h"
#include "sweep/correlation/correlation.h"
#include "tracer/read/read.h"
#include "ttops_sql.h"

static ttops_status set_hashes(ttops_selection *selection, const char *array, ttops_error *err)
{
    selection->arrays[TTOPS_BY_HASH] = ttops_arena_text(&selection->texts, array);
    return ttops_arena_status(&selection->texts, err);
}

static ttops_status note_hashes(void *ctx, const ttops_config *config, ttops_error *err)
{
    uint32_t number = 0;

    for (size_t i = 0; i < config->identity_count; i++)
        if (ttops_intern_add_text(ctx, ttops_digest_hex(&config->identities[i].hash).text, &number, err) != TTOPS_OK)
            return err->status;
    return TTOPS_OK;
}

ttops_status ttops_narrow_to_trace(ttops_db *db, const char *path, ttops_selection *selection, ttops_error *err)
{
    ttops_intern hashes = {0};
    ttops_array array = {0};
    ttops_table found = {0};
    ttops_statement statement = ttops_selection_statement(ttops_sql_select_known_hashes, &found, selection);
    ttops_status status =
        ttops_trace_read(path, &(ttops_read_options){.notices = db->notices}, note_hashes, &hashes, NULL, NULL, err);

    ttops_array_add_set(&array, &hashes, 0);
    statement.parameters[statement.count++] = ttops_array_text(&array);
    if (status == TTOPS_OK)
        status = ttops_db_run_one(db, &statement, err);
    if (status == TTOPS_OK && ttops_table_get_integer(&found, 0, "absent") > 0) {
        status = ttops_fail(err, TTOPS_INPUT, "the database lacks %s of the %zu configurations in %s",
                            ttops_table_get(&found, 0, "absent"), ttops_intern_count(&hashes), ttops_input_name(path));
        ttops_error_hint(err, "store that file first, with 'ttops load'");
    }
    if (status == TTOPS_OK)
        status = set_hashes(selection, ttops_table_get(&found, 0, "hashes"), err);
    ttops_intern_free(&hashes);
    ttops_arrays_free(&array, 1);
    ttops_table_free(&found);
    return status;
}

typedef struct {
    ttops_intern hashes, models;
    ttops_cover_problem problem;
} weights;

static ttops_status note_weight(void *ctx, const PGresult *row, ttops_error *err)
{
    enum { HASH, MODEL, EXECUTIONS };
    weights *all = ctx;
    ttops_usage usage = {0};

    if (!ttops_parse_integer(ttops_span_of(PQgetvalue(row, 0, EXECUTIONS)), &usage.executions))
        usage.executions = INT64_MAX;
    if (ttops_intern_add_text(&all->hashes, PQgetvalue(row, 0, HASH), &usage.config, err) != TTOPS_OK ||
        ttops_intern_add_text(&all->models, PQgetvalue(row, 0, MODEL), &usage.model, err) != TTOPS_OK)
        return err->status;
    all->problem.configs = ttops_intern_count(&all->hashes);
    all->problem.models = ttops_intern_count(&all->models);
    return ttops_list_push(&all->problem.usages, usage) ? TTOPS_OK : ttops_fail_memory(err);
}

static ttops_status select_cover(const weights *all, double percent, ttops_selection *selection, ttops_error *err)
{
    bool *chosen = calloc(all->problem.configs + 1, sizeof *chosen);
    ttops_status status = chosen ? ttops_cover(&all->problem, percent, chosen, err) : ttops_fail_memory(err);
    ttops_array hashes = {0};

    for (size_t config = 0; status == TTOPS_OK && config < all->problem.configs; config++)
        if (chosen[config])
            ttops_array_add(&hashes, ttops_intern_text(&all->hashes, config));
    if (status == TTOPS_OK)
        status = set_hashes(selection, ttops_array_text(&hashes), err);
    ttops_arrays_free(&hashes, 1);
    free(chosen);
    return status;
}

ttops_status ttops_narrow_to_cover(ttops_db *db, double percent, ttops_selection *selection, ttops_error *err)
{
    ttops_statement statement = ttops_selection_statement(ttops_sql_usage_weights, NULL, selection);
    weights all = {0};
    ttops_status status = ttops_db_each_row(db, &statement, note_weight, &all, err);

    if (status == TTOPS_OK)
        status = select_cover(&all, percent, selection, err);
    ttops_intern_free(&all.hashes);
    ttops_intern_free(&all.models);
    ttops_list_free(&all.problem.usages);
    return status;
}

ttops_status ttops_narrow_to_outcome(ttops_db *db, ttops_run_name run, bool untested, bool failing,
                                     ttops_selection *selection, ttops_error *err)
{
    ttops_table runs = {0};
    ttops_table found = {0};
    ttops_statement statement = ttops_selection_statement(ttops_sql_select_by_outcome, &found, selection);
    ttops_status status = ttops_find_sweep_run(db, run, &runs, err);

    if (status == TTOPS_OK)
        status = ttops_refuse_replay(&runs, untested ? "--untested" : "--failing", err);
    if (status == TTOPS_OK && ttops_table_rows(&runs) == 0)
        ttops_notify(db->notices, TTOPS_WARNING,
                     "there are no sweep results yet, so all is untested and nothing fails");
    else if (status == TTOPS_OK)
        ttops_notify(db->notices, TTOPS_NOTE, "going by the sweep run %s (%s)",
                     ttops_table_get(&runs, 0, "pipeline_id"), ttops_table_get(&runs, 0, "run_contents"));
    statement.parameters[statement.count++] = ttops_table_get(&runs, 0, "run_id");
    statement.parameters[statement.count++] = untested ? "true" : "false";
    statement.parameters[statement.count++] = failing ? "true" : "false";
    if (status == TTOPS_OK)
        status = ttops_db_run_one(db, &statement, err);
    if (status == TTOPS_OK)
        status = set_hashes(selection, ttops_table_get(&found, 0, "hashes"), err);
    ttops_table_free(&runs);
    ttops_table_free(&found);
    return status;
}
