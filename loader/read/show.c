#include "loader/read/read.h"

#include "ttops_sql.h"

ttops_status ttops_portray(ttops_db *db, const char *id, const char *hash, ttops_portrait *portrait, ttops_error *err)
{
    const ttops_statement statements[] = {
        {ttops_sql_show_configuration, &portrait->configuration, 1, {id}},
        {ttops_sql_show_arguments, &portrait->arguments, 1, {id}},
        {ttops_sql_show_models, &portrait->models, 1, {id}},
        {ttops_sql_show_runs, &portrait->runs, 1, {id}},
        {ttops_sql_show_results, &portrait->results, 1, {hash}},
        {ttops_sql_show_bisection, &portrait->bisection, 1, {hash}},
    };

    return ttops_db_run(db, statements, TTOPS_COUNT(statements), err);
}

void ttops_portrait_free(ttops_portrait *portrait)
{
    ttops_table_free(&portrait->configuration);
    ttops_table_free(&portrait->arguments);
    ttops_table_free(&portrait->models);
    ttops_table_free(&portrait->runs);
    ttops_table_free(&portrait->results);
    ttops_table_free(&portrait->bisection);
}
