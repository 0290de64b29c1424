/* Running SQL. Values always travel as parameters, in text form. */
#ifndef TTOPS_LOADER_DB_STATEMENT_H
#define TTOPS_LOADER_DB_STATEMENT_H

#include "loader/db/connection.h"

enum { TTOPS_MAX_PARAMETERS = 16 };

typedef struct {
    const char *sql;
    ttops_table *rows; /* an empty table that receives the result, or NULL */
    int count;
    const char *parameters[TTOPS_MAX_PARAMETERS]; /* NULL is null */
} ttops_statement;

/* Runs statements in order, in one round trip. After a failure the transaction can only be abandoned. */
ttops_status ttops_db_run(ttops_db *db, const ttops_statement *statements, size_t count, ttops_error *err);
ttops_status ttops_db_run_one(ttops_db *db, const ttops_statement *statement, ttops_error *err);
/* Runs SQL that has no parameters and may hold several statements. */
ttops_status ttops_db_script(ttops_db *db, const char *sql, ttops_error *err);

/* The result holds one row. */
typedef ttops_status ttops_row_fn(void *ctx, const PGresult *row, ttops_error *err);
/* Streams a result of any size; `rows` is not used. */
ttops_status ttops_db_each_row(ttops_db *db, const ttops_statement *statement, ttops_row_fn *receive, void *ctx,
                               ttops_error *err);
const char *ttops_row_text(const PGresult *row, int column); /* NULL for null */
int64_t ttops_row_integer(const PGresult *row, int column);  /* 0 for null */
bool ttops_row_is_true(const PGresult *row, int column);

/* An array parameter. Start from {0}. */
typedef struct {
    ttops_buf text;
} ttops_array;

void ttops_array_add(ttops_array *array, const char *text); /* NULL is null */
void ttops_array_add_integer(ttops_array *array, int64_t integer);
/* The literal, valid until the next change. If memory ran out it is malformed, so that the statement fails. */
const char *ttops_array_text(ttops_array *array);
void ttops_arrays_free(ttops_array *arrays, size_t count);

/* A statement whose parameters are these arrays. */
ttops_statement ttops_statement_of_arrays(const char *sql, ttops_table *rows, ttops_array *arrays, int count);

#endif
