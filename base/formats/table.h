/* A result in rows and columns, on its way to being printed. Start from {0}.
 * Running out of memory is sticky, as in a buffer. */
#ifndef TTOPS_BASE_FORMATS_TABLE_H
#define TTOPS_BASE_FORMATS_TABLE_H

#include "base/arena.h"
#include "base/buf.h"
#include "base/list.h"

typedef enum {
    TTOPS_COLUMN_TEXT,
    TTOPS_COLUMN_NUMBER, /* cells are JSON numbers */
    TTOPS_COLUMN_JSON,   /* cells are any JSON; booleans and lists go here */
} ttops_column_kind;

typedef struct {
    const char *name;
    ttops_column_kind kind;
} ttops_column;

typedef struct {
    TTOPS_LIST(ttops_column) columns;
    TTOPS_LIST(const char *) cells; /* row by row; NULL is an unknown value */
    ttops_arena texts;
} ttops_table;

/* Add all columns, then the cells from left to right. Texts are copied. */
void ttops_table_add_column(ttops_table *table, const char *name, ttops_column_kind kind);
void ttops_table_add(ttops_table *table, const char *text);
void ttops_table_add_integer(ttops_table *table, int64_t integer);
void ttops_table_add_buf(ttops_table *table, ttops_buf *text); /* and frees it */

size_t ttops_table_rows(const ttops_table *table);
const char *ttops_table_cell(const ttops_table *table, size_t row, size_t column);
/* The cell in the column of that name; NULL too when there is no such row or column. */
const char *ttops_table_get(const ttops_table *table, size_t row, const char *column);
/* The same as an integer, with 0 for NULL. */
int64_t ttops_table_get_integer(const ttops_table *table, size_t row, const char *column);
bool ttops_table_is_true(const ttops_table *table, size_t row, const char *column);
size_t ttops_table_count_true(const ttops_table *table, const char *column);

/* Compact JSON, added as by ttops_json_put(): the rows as an array of objects; one row as an object, or null if
 * there is none; one row's members. */
void ttops_table_put_json(ttops_buf *out, const char *key, const ttops_table *table);
void ttops_table_put_row(ttops_buf *out, const char *key, const ttops_table *table, size_t row);
void ttops_table_put_members(ttops_buf *out, const ttops_table *table, size_t row);

TTOPS_MUST_CHECK ttops_status ttops_table_status(const ttops_table *table, ttops_error *err);
void ttops_table_free(ttops_table *table);

#endif
