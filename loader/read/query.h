/* The named queries of queries/.
 *
 * A file opens with a comment line that says what it gives, and one for each parameter: "-- name: help" if it is
 * required, "-- name=default: help" if not. The SQL refers to them as :'name', so psql can run it too. */
#ifndef TTOPS_LOADER_READ_QUERY_H
#define TTOPS_LOADER_READ_QUERY_H

#include "loader/db/db.h"

enum { TTOPS_MAX_QUERY_PARAMETERS = 8 };

typedef struct {
    const char *name, *help;
    const char *value; /* at first the default; NULL if it is required */
} ttops_query_parameter;

typedef struct {
    const char *name, *summary, *sql;
    ttops_query_parameter parameters[TTOPS_MAX_QUERY_PARAMETERS];
    size_t parameter_count;
} ttops_query;

size_t ttops_query_count(void);
/* The strings live in `arena`. */
ttops_status ttops_query_at(size_t index, ttops_arena *arena, ttops_query *query, ttops_error *err);
ttops_status ttops_query_find(const char *name, ttops_arena *arena, ttops_query *query, ttops_error *err);
/* Takes the KEY=VALUE operands, which must give all that is required. */
ttops_status ttops_query_bind(ttops_query *query, const char *const *assignments, size_t count, ttops_error *err);
/* Call inside a transaction. */
ttops_status ttops_query_run(ttops_db *db, const ttops_query *query, ttops_table *rows, ttops_error *err);

#endif
