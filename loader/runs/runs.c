#include "loader/runs/runs.h"

#include "ttops_sql.h"

ttops_status ttops_list_runs(ttops_db *db, const ttops_selection *selection, ttops_table *runs, ttops_error *err)
{
    return ttops_db_query(db, ttops_sql_describe_runs, runs, err, NULL, selection->arrays[TTOPS_BY_SOURCE], "true");
}

ttops_status ttops_list_variants(ttops_db *db, const char *pattern, ttops_table *variants, ttops_error *err)
{
    if (ttops_db_query(db, ttops_sql_list_variants, variants, err, pattern) != TTOPS_OK)
        return err->status;
    if (ttops_table_rows(variants) > 0 || strchr(pattern, '%'))
        return TTOPS_OK;
    return ttops_check_names(db, &(ttops_filter){.models = pattern, .has_no_lists = true}, err);
}

/* Runs a statement that gives one row if the run exists. */
static ttops_status look_up(ttops_db *db, const char *sql, const char *id, ttops_table *row, ttops_error *err)
{
    int64_t number = 0;

    if (ttops_parse_integer(ttops_span_of(id), &number) && ttops_db_query(db, sql, row, err, id) != TTOPS_OK)
        return err->status;
    if (ttops_table_rows(row) > 0)
        return TTOPS_OK;
    ttops_error_set(err, TTOPS_INPUT, "the database has no trace %s", id);
    ttops_error_hint(err, "'ttops list-traces' lists them");
    return TTOPS_INPUT;
}

ttops_status ttops_select_run(ttops_db *db, const char *id, ttops_selection *selection, ttops_error *err)
{
    ttops_table run = {0};
    ttops_status status = look_up(db, ttops_sql_find_run, id, &run, err);

    ttops_selection_set(selection, TTOPS_BY_SOURCE, ttops_table_get(&run, 0, "sources"));
    ttops_table_free(&run);
    return status;
}

ttops_status ttops_weigh_run(ttops_db *db, const char *id, ttops_table *weight, ttops_error *err)
{
    return look_up(db, ttops_sql_weigh_run, id, weight, err);
}

ttops_status ttops_delete_run(ttops_db *db, const char *id, ttops_table *weight, ttops_error *err)
{
    const ttops_statement statements[] = {TTOPS_STATEMENT(ttops_sql_delete_run, NULL, id),
                                          {.sql = ttops_sql_delete_unused}};

    if (ttops_weigh_run(db, id, weight, err) != TTOPS_OK)
        return err->status;
    return ttops_db_run(db, statements, TTOPS_COUNT(statements), err);
}
