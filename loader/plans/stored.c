/* Storing plans, selecting by them, and deleting them. */
#include "loader/plans/plans.h"

#include "ttops_sql.h"

ttops_status ttops_store_plan(ttops_db *db, const ttops_stored_plan *plan, ttops_error *err)
{
    ttops_table added = {0};
    const ttops_statement head[] = {
        TTOPS_STATEMENT(ttops_sql_drop_plan, NULL, plan->pipeline, plan->contents),
        TTOPS_STATEMENT(ttops_sql_add_plan, &added, plan->pipeline, plan->contents, plan->sources),
    };
    ttops_status status = ttops_db_run(db, head, TTOPS_COUNT(head), err);

    for (size_t i = 0; status == TTOPS_OK && i < plan->shard_count; i++) {
        ttops_stored_shard *shard = &plan->shards[i];

        status = ttops_db_query(db, ttops_sql_add_plan_shard, NULL, err, ttops_table_get(&added, 0, "plan_id"),
                                shard->name, shard->hardware, ttops_array_text(&shard->hashes));
    }
    ttops_table_free(&added);
    return status;
}

ttops_status ttops_find_plan(ttops_db *db, const char *run_id, ttops_arena *arena, const char **plan_id,
                             ttops_error *err)
{
    ttops_table found = {0};
    ttops_status status = ttops_db_query(db, ttops_sql_find_plan, &found, err, run_id);

    *plan_id = ttops_arena_text(arena, ttops_table_get(&found, 0, "plan_id"));
    if (!*plan_id && ttops_table_get(&found, 0, "other_contents"))
        ttops_notify(ttops_db_notices(db), TTOPS_WARNING,
                     "the run has no plan; that of its pipeline is for the contents '%s'",
                     ttops_table_get(&found, 0, "other_contents"));
    ttops_table_free(&found);
    return status;
}

static void tell_of_plan(const ttops_table *plan, const ttops_notices *notices)
{
    int64_t planned = ttops_table_get_integer(plan, 0, "configurations");
    int64_t deleted = ttops_table_get_integer(plan, 0, "deleted");

    ttops_notify(notices, TTOPS_NOTE, "going by the run's plan of %lld configuration%s", (long long)planned,
                 ttops_plural((uint64_t)planned));
    if (deleted > 0)
        ttops_notify(notices, TTOPS_WARNING, "%lld of them went with a deleted trace, and cannot be missed",
                     (long long)deleted);
    if (ttops_text_order(ttops_table_get(plan, 0, "hashes"), "{}") == 0)
        ttops_notify(notices, TTOPS_WARNING, "the plan holds none of the selected configurations");
}

ttops_status ttops_narrow_to_plan(ttops_db *db, const char *plan_id, ttops_selection *selection, ttops_error *err)
{
    ttops_table plan = {0};
    ttops_status status = ttops_db_query(db, ttops_sql_select_planned, &plan, err, TTOPS_SELECTED(selection), plan_id);

    if (status == TTOPS_OK) {
        ttops_selection_set(selection, TTOPS_BY_HASH, ttops_table_get(&plan, 0, "hashes"));
        ttops_selection_set(selection, TTOPS_BY_SOURCE, ttops_table_get(&plan, 0, "sources"));
        tell_of_plan(&plan, ttops_db_notices(db));
    }
    ttops_table_free(&plan);
    return status;
}

ttops_status ttops_weigh_plans(ttops_db *db, const ttops_table *runs, int64_t days_to_keep, ttops_table *plans,
                               ttops_error *err)
{
    ttops_array ids = ttops_array_of_column(runs, "run_id");
    ttops_digits days = ttops_digits_of(days_to_keep);
    ttops_status status = ttops_db_query(db, ttops_sql_weigh_plans, plans, err, ttops_array_text(&ids),
                                         days_to_keep > 0 ? days.text : NULL);

    ttops_arrays_free(&ids, 1);
    return status;
}

ttops_status ttops_delete_plans(ttops_db *db, const ttops_table *plans, ttops_error *err)
{
    ttops_array ids = ttops_array_of_column(plans, "plan_id");

    return ttops_db_send_arrays(db, ttops_sql_delete_plans, NULL, &ids, 1, err);
}
