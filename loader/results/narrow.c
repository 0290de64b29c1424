#include "loader/results/results.h"

#include "ttops_sql.h"

static ttops_status note_hashes(void *ctx, const ttops_config *config, ttops_error *err)
{
    for (size_t i = 0; i < config->identity_count; i++)
        (void)ttops_intern_string(ctx, ttops_digest_hex(&config->identities[i].hash).text);
    return TTOPS_OK;
}

ttops_status ttops_narrow_to_trace(ttops_db *db, const char *path, ttops_selection *selection, ttops_error *err)
{
    ttops_intern hashes = {0};
    ttops_array array = {0};
    ttops_table found = {0};
    ttops_read_options reading = {.notices = ttops_db_notices(db)};
    ttops_status status = ttops_trace_read(path, &reading, note_hashes, &hashes, NULL, NULL, err);

    ttops_array_add_set(&array, &hashes, 0);
    if (status == TTOPS_OK)
        status = ttops_db_query(db, ttops_sql_select_known_hashes, &found, err, TTOPS_SELECTED(selection),
                                ttops_array_text(&array));
    if (status == TTOPS_OK && ttops_table_get_integer(&found, 0, "absent") > 0) {
        status = ttops_fail(err, TTOPS_INPUT, "the database lacks %s of the %zu configurations in %s",
                            ttops_table_get(&found, 0, "absent"), ttops_intern_count(&hashes), ttops_input_name(path));
        ttops_error_hint(err, "store that file first, with 'ttops load'");
    }
    ttops_selection_set(selection, TTOPS_BY_HASH, ttops_table_get(&found, 0, "hashes"));
    ttops_intern_free(&hashes);
    ttops_arrays_free(&array, 1);
    ttops_table_free(&found);
    return status;
}

typedef struct {
    ttops_intern hashes, models, operations;
    TTOPS_LIST(uint32_t) operation_of; /* each configuration */
    ttops_cover_problem problem;
} weights;

static ttops_status note_weight(void *ctx, const ttops_row *row, ttops_error *err)
{
    enum { HASH, MODEL, EXECUTIONS, OPERATION };
    weights *all = ctx;
    ttops_cover_weight usage = {.config = ttops_intern_string(&all->hashes, ttops_row_text(row, HASH)),
                                .model = ttops_intern_string(&all->models, ttops_row_text(row, MODEL)),
                                .executions = ttops_row_integer(row, EXECUTIONS)};

    ttops_list_push(&all->problem.usages, usage);
    if (usage.config == all->operation_of.count)
        ttops_list_push(&all->operation_of, ttops_intern_string(&all->operations, ttops_row_text(row, OPERATION)));
    all->problem.configs = ttops_intern_count(&all->hashes);
    all->problem.models = ttops_intern_count(&all->models);
    return TTOPS_OK;
}

static void warn_of_lost_operations(const weights *all, const bool *chosen, const ttops_notices *notices)
{
    size_t operations = ttops_intern_count(&all->operations);
    bool *is_kept = ttops_alloc(operations, sizeof *is_kept);
    ttops_names lost = {0};
    ttops_buf list = {0};

    for (size_t config = 0; config < all->operation_of.count; config++)
        is_kept[all->operation_of.items[config]] |= chosen[config];
    for (size_t i = 0; i < operations; i++)
        if (!is_kept[i])
            ttops_list_push(&lost, ttops_intern_text(&all->operations, i));
    ttops_list_sort(&lost, ttops_by_name);
    ttops_buf_add_names(&list, &lost);
    if (lost.count > 0)
        ttops_notify(notices, TTOPS_WARNING, "--cover leaves out %zu of %zu operation%s: %s", lost.count, operations,
                     ttops_plural(operations), ttops_buf_text(&list));
    ttops_buf_free(&list);
    ttops_list_free(&lost);
    free(is_kept);
}

static void select_cover(const weights *all, double percent, const ttops_notices *notices, ttops_selection *selection)
{
    bool *chosen = ttops_alloc(all->problem.configs, sizeof *chosen);
    ttops_array hashes = {0};

    ttops_cover(&all->problem, percent, chosen);
    warn_of_lost_operations(all, chosen, notices);
    for (size_t config = 0; config < all->problem.configs; config++)
        if (chosen[config])
            ttops_array_add(&hashes, ttops_intern_text(&all->hashes, config));
    ttops_selection_set(selection, TTOPS_BY_HASH, ttops_array_text(&hashes));
    ttops_arrays_free(&hashes, 1);
    free(chosen);
}

ttops_status ttops_narrow_to_cover(ttops_db *db, double percent, ttops_selection *selection, ttops_error *err)
{
    ttops_statement statement = TTOPS_STATEMENT(ttops_sql_usage_weights, NULL, TTOPS_SELECTED(selection));
    weights all = {0};
    ttops_status status = ttops_db_each_row(db, &statement, note_weight, &all, err);

    if (status == TTOPS_OK)
        select_cover(&all, percent, ttops_db_notices(db), selection);
    ttops_intern_free(&all.hashes);
    ttops_intern_free(&all.models);
    ttops_intern_free(&all.operations);
    ttops_list_free(&all.operation_of);
    ttops_list_free(&all.problem.usages);
    return status;
}

ttops_status ttops_narrow_to_outcome(ttops_db *db, ttops_run_name run, bool untested, bool failing,
                                     ttops_selection *selection, ttops_error *err)
{
    ttops_table runs = {0};
    ttops_table found = {0};
    ttops_status status = ttops_find_sweep_run(db, run, &runs, err);

    if (status == TTOPS_OK)
        status = ttops_refuse_replay(&runs, untested ? "--untested" : "--failing", err);
    if (status == TTOPS_OK && ttops_table_rows(&runs) == 0)
        ttops_notify(ttops_db_notices(db), TTOPS_WARNING,
                     "there are no sweep results yet, so all is untested and nothing fails");
    else if (status == TTOPS_OK)
        ttops_notify(ttops_db_notices(db), TTOPS_NOTE, "going by the sweep run %s (%s)",
                     ttops_table_get(&runs, 0, "pipeline_id"), ttops_table_get(&runs, 0, "run_contents"));
    if (status == TTOPS_OK)
        status = ttops_db_query(db, ttops_sql_select_by_outcome, &found, err, TTOPS_SELECTED(selection),
                                ttops_table_get(&runs, 0, "run_id"), ttops_boolean_text(untested),
                                ttops_boolean_text(failing));
    ttops_selection_set(selection, TTOPS_BY_HASH, ttops_table_get(&found, 0, "hashes"));
    ttops_table_free(&runs);
    ttops_table_free(&found);
    return status;
}
