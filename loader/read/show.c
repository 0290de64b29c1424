#include "loader/read/read.h"

#include "ttops_sql.h"

ttops_status ttops_portray(ttops_db *db, const char *id, const char *hash, ttops_portrait *portrait, ttops_error *err)
{
    const ttops_statement statements[] = {
        TTOPS_STATEMENT(ttops_sql_show_configuration, &portrait->configuration, id),
        TTOPS_STATEMENT(ttops_sql_show_arguments, &portrait->arguments, id),
        TTOPS_STATEMENT(ttops_sql_show_models, &portrait->models, id),
        TTOPS_STATEMENT(ttops_sql_show_runs, &portrait->runs, id),
        TTOPS_STATEMENT(ttops_sql_show_results, &portrait->results, hash),
        TTOPS_STATEMENT(ttops_sql_show_bisection, &portrait->bisection, hash),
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
