#include "loader/results/results.h"

#include <stdio.h>

#include "ttops_sql.h"

ttops_status ttops_weigh_sweep_runs(ttops_db *db, const ttops_expiry *expiry, ttops_table *runs, ttops_error *err)
{
    ttops_table named = {0};
    ttops_status status = expiry->name.pipeline ? ttops_find_sweep_run(db, expiry->name, &named, err) : TTOPS_OK;
    char days[24];

    (void)snprintf(days, sizeof days, "%lld", (long long)expiry->days_to_keep);

    ttops_statement statement = {ttops_sql_weigh_sweep_runs,
                                 runs,
                                 2,
                                 {ttops_table_get(&named, 0, "run_id"), expiry->name.pipeline ? NULL : days}};
    if (status == TTOPS_OK)
        status = ttops_db_run_one(db, &statement, err);
    ttops_table_free(&named);
    return status;
}

ttops_status ttops_delete_sweep_runs(ttops_db *db, const ttops_table *runs, ttops_error *err)
{
    ttops_array ids = {0};

    for (size_t row = 0; row < ttops_table_rows(runs); row++)
        ttops_array_add(&ids, ttops_table_get(runs, row, "run_id"));

    ttops_statement statement = ttops_statement_of_arrays(ttops_sql_delete_sweep_runs, NULL, &ids, 1);
    ttops_status status = ttops_db_script(db, ttops_sql_prefer_hash_joins, err);
    if (status == TTOPS_OK)
        status = ttops_db_run_one(db, &statement, err);
    ttops_arrays_free(&ids, 1);
    return status == TTOPS_OK ? ttops_db_script(db, ttops_sql_delete_unused_tests, err) : status;
}
