#include "loader/results/results.h"

#include "ttops_sql.h"

/* So that a lost shard is still missed after a weekend, and a test that was retired is not missed for ever. */
enum { RUNS_TO_MISS_A_TEST = 3 };

static ttops_status list_runs(ttops_db *db, ttops_run_name name, ttops_table *runs, ttops_error *err)
{
    return ttops_db_run_one(
        db, &(ttops_statement){ttops_sql_find_sweep_run, runs, 3, {name.pipeline, name.contents, name.branch}}, err);
}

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
    if (list_runs(db, name, run, err) != TTOPS_OK)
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

static ttops_status find_named_baseline(ttops_db *db, const ttops_table *run, const char *pipeline,
                                        ttops_table *baseline, ttops_error *err)
{
    if (list_runs(db, (ttops_run_name){pipeline, ttops_table_get(run, 0, "run_contents")}, baseline, err) != TTOPS_OK)
        return err->status;
    if (ttops_table_rows(baseline) > 0)
        return TTOPS_OK;
    ttops_table_free(baseline);
    return ttops_find_sweep_run(db, (ttops_run_name){pipeline, NULL}, baseline, err);
}

static ttops_status check_comparable(const ttops_table *run, const ttops_table *baseline, ttops_error *err)
{
    const char *pipeline = ttops_table_get(baseline, 0, "pipeline_id");

    if (ttops_table_get_integer(baseline, 0, "run_id") == ttops_table_get_integer(run, 0, "run_id")) {
        ttops_error_set(err, TTOPS_USAGE, "the sweep run %s cannot be its own baseline", pipeline);
        ttops_error_hint(err, "name a later one with --run");
        return TTOPS_USAGE;
    }
    if (ttops_table_is_true(baseline, 0, "is_replay") == ttops_table_is_true(run, 0, "is_replay"))
        return TTOPS_OK;
    ttops_error_set(err, TTOPS_USAGE, "the runs %s and %s cannot be compared, since only one of them is a replay",
                    ttops_table_get(run, 0, "pipeline_id"), pipeline);
    ttops_error_hint(err, "'ttops query sweep-runs' lists them");
    return TTOPS_USAGE;
}

static ttops_status find_earlier_runs(ttops_db *db, const ttops_table *run, ttops_table *baseline,
                                      ttops_earlier_runs *earlier, ttops_error *err)
{
    ttops_table runs = {0};
    ttops_statement statement = {ttops_sql_earlier_sweep_runs, &runs, 1, {ttops_table_get(run, 0, "run_id")}};
    ttops_status status = ttops_db_run_one(db, &statement, err);
    size_t expected = 0;

    for (size_t row = 0; row < ttops_table_rows(&runs); row++) {
        ttops_array_add(&earlier->searched, ttops_table_get(&runs, row, "run_id"));
        if (ttops_table_is_true(&runs, row, "is_expected_again") && expected++ < RUNS_TO_MISS_A_TEST)
            ttops_array_add(&earlier->expected, ttops_table_get(&runs, row, "run_id"));
    }

    ttops_statement describe = {ttops_sql_sweep_run, baseline, 1, {ttops_table_get(&runs, 0, "run_id")}};
    if (status == TTOPS_OK)
        status = ttops_db_run_one(db, &describe, err);
    ttops_table_free(&runs);
    return status;
}

ttops_status ttops_find_baseline(ttops_db *db, const ttops_table *run, const char *pipeline, ttops_table *baseline,
                                 ttops_earlier_runs *earlier, ttops_error *err)
{
    if (!pipeline)
        return find_earlier_runs(db, run, baseline, earlier, err);
    if (find_named_baseline(db, run, pipeline, baseline, err) != TTOPS_OK)
        return err->status;
    ttops_array_add(&earlier->searched, ttops_table_get(baseline, 0, "run_id"));
    ttops_array_add(&earlier->expected, ttops_table_get(baseline, 0, "run_id"));
    return check_comparable(run, baseline, err);
}
