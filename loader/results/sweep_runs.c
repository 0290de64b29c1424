/* Finding the sweep run that a user means, and deleting runs. */
#include "loader/results/results.h"

#include "ttops_sql.h"

static ttops_status fail_ambiguous(const char *pipeline, const ttops_table *runs, ttops_error *err)
{
    ttops_buf choices = {0};

    for (size_t row = 0; row < ttops_table_rows(runs); row++)
        ttops_buf_printf(&choices, "%s'%s'", row > 0 ? ", " : "", ttops_table_get(runs, row, "run_contents"));
    ttops_error_set(err, TTOPS_INPUT, "the pipeline %s has several sweep runs: %s", pipeline, ttops_buf_text(&choices));
    ttops_error_hint(err, "choose one with --contents");
    ttops_buf_free(&choices);
    return TTOPS_INPUT;
}

static ttops_status fail_unknown(ttops_run_name name, ttops_error *err)
{
    ttops_buf wanted = {0};

    if (name.pipeline)
        ttops_buf_printf(&wanted, " '%s'", name.pipeline);
    if (name.contents)
        ttops_buf_printf(&wanted, " with the contents '%s'", name.contents);
    if (name.branch)
        ttops_buf_printf(&wanted, " on the branch '%s'", name.branch);
    ttops_error_set(err, TTOPS_INPUT, "there is no sweep run%s", ttops_buf_text(&wanted));
    ttops_error_hint(err, "'ttops query sweep-runs' lists them");
    ttops_buf_free(&wanted);
    return TTOPS_INPUT;
}

ttops_status ttops_find_sweep_run(ttops_db *db, ttops_run_name name, ttops_table *run, ttops_error *err)
{
    if (ttops_db_query(db, ttops_sql_find_sweep_run, run, err, name.pipeline, name.contents, name.branch) != TTOPS_OK)
        return err->status;
    if (name.pipeline && ttops_table_rows(run) > 1)
        return fail_ambiguous(name.pipeline, run, err);
    if (ttops_table_rows(run) > 0 || (!name.pipeline && !name.contents && !name.branch))
        return TTOPS_OK;
    return fail_unknown(name, err);
}

ttops_status ttops_refuse_replay(const ttops_table *run, const char *use, ttops_error *err)
{
    if (!ttops_table_is_true(run, 0, "is_replay"))
        return TTOPS_OK;
    ttops_error_set(err, TTOPS_USAGE, "the run %s is a replay, but %s needs a sweep on Tenstorrent hardware",
                    ttops_table_get(run, 0, "pipeline_id"), use);
    ttops_error_hint(err, "'ttops query sweep-runs' lists the runs, and 'ttops correlate --run ID' takes a replay");
    return TTOPS_USAGE;
}

ttops_status ttops_weigh_sweep_runs(ttops_db *db, const ttops_expiry *expiry, ttops_table *runs, ttops_error *err)
{
    ttops_table named = {0};
    ttops_digits days = ttops_digits_of(expiry->days_to_keep);
    ttops_status status = expiry->name.pipeline ? ttops_find_sweep_run(db, expiry->name, &named, err) : TTOPS_OK;

    if (status == TTOPS_OK)
        status = ttops_db_query(db, ttops_sql_weigh_sweep_runs, runs, err, ttops_table_get(&named, 0, "run_id"),
                                expiry->name.pipeline ? NULL : days.text);
    ttops_table_free(&named);
    return status;
}

ttops_status ttops_delete_sweep_runs(ttops_db *db, const ttops_table *runs, ttops_error *err)
{
    if (ttops_db_script(db, ttops_sql_prefer_hash_joins, NULL, err) != TTOPS_OK)
        return err->status;

    ttops_array ids = ttops_array_of_column(runs, "run_id");
    if (ttops_db_send_arrays(db, ttops_sql_delete_sweep_runs, NULL, &ids, 1, err) != TTOPS_OK ||
        ttops_db_script(db, ttops_sql_delete_unused_tests, NULL, err) != TTOPS_OK)
        return err->status;
    return ttops_keep_checkpoints(db, err);
}
