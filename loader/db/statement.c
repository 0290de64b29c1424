#include "loader/db/db.h"

#include "base/text.h"

/* From the server's catalogue, where they are fixed. */
enum {
    BOOL = 16,
    INT8 = 20,
    INT2 = 21,
    INT4 = 23,
    JSON = 114,
    FLOAT4 = 700,
    FLOAT8 = 701,
    NUMERIC = 1700,
    JSONB = 3802
};

static ttops_column_kind kind_of(Oid type)
{
    if (type == INT2 || type == INT4 || type == INT8 || type == FLOAT4 || type == FLOAT8 || type == NUMERIC)
        return TTOPS_COLUMN_NUMBER;
    return type == BOOL || type == JSON || type == JSONB ? TTOPS_COLUMN_JSON : TTOPS_COLUMN_TEXT;
}

static const char *cell_of(const PGresult *result, int row, int column)
{
    const char *text = PQgetvalue(result, row, column);

    if (PQgetisnull(result, row, column))
        return NULL;
    if (PQftype(result, column) == BOOL)
        return text[0] == 't' ? "true" : "false";
    return text;
}

static ttops_status copy_rows(const PGresult *result, ttops_table *table, ttops_error *err)
{
    for (int column = (int)table->columns.count; column < PQnfields(result); column++)
        ttops_table_add_column(table, PQfname(result, column), kind_of(PQftype(result, column)));
    for (int row = 0; row < PQntuples(result); row++)
        for (int column = 0; column < PQnfields(result); column++)
            ttops_table_add(table, cell_of(result, row, column));
    return ttops_table_status(table, err);
}

/* Checks a result, copies its rows if they are wanted, and frees it. */
static ttops_status take_result(ttops_db *db, PGresult *result, ttops_table *rows, ttops_error *err)
{
    ExecStatusType outcome = PQresultStatus(result);
    ttops_status status = TTOPS_OK;

    if (outcome != PGRES_TUPLES_OK && outcome != PGRES_SINGLE_TUPLE && outcome != PGRES_COMMAND_OK &&
        outcome != PGRES_PIPELINE_SYNC)
        status = ttops_db_fail(db, result, err);
    else if (rows)
        status = copy_rows(result, rows, err);
    PQclear(result);
    return status;
}

static bool send_statement(ttops_db *db, const ttops_statement *statement)
{
    return PQsendQueryParams(db->connection, statement->sql, statement->count, NULL, statement->parameters, NULL, NULL,
                             0);
}

ttops_status ttops_db_run(ttops_db *db, const ttops_statement *statements, size_t count, ttops_error *err)
{
    bool sent = PQenterPipelineMode(db->connection);

    for (size_t i = 0; sent && i < count; i++)
        sent = send_statement(db, &statements[i]);
    if (!sent || !PQpipelineSync(db->connection))
        return ttops_db_fail(db, NULL, err);

    /* A statement can have many results: libpq carries single-row mode over into a pipeline that follows it. */
    for (size_t i = 0; i < count; i++)
        for (PGresult *result = NULL; (result = PQgetResult(db->connection)) != NULL;)
            if (take_result(db, result, statements[i].rows, err) != TTOPS_OK)
                return err->status;
    if (take_result(db, PQgetResult(db->connection), NULL, err) != TTOPS_OK)
        return err->status;
    return PQexitPipelineMode(db->connection) ? TTOPS_OK : ttops_db_fail(db, NULL, err);
}

ttops_status ttops_db_run_one(ttops_db *db, const ttops_statement *statement, ttops_error *err)
{
    return ttops_db_run(db, statement, 1, err);
}

ttops_status ttops_db_script(ttops_db *db, const char *sql, ttops_error *err)
{
    return take_result(db, PQexec(db->connection, sql), NULL, err);
}

ttops_status ttops_db_each_row(ttops_db *db, const ttops_statement *statement, ttops_row_fn *receive, void *ctx,
                               ttops_error *err)
{
    ttops_status status = TTOPS_OK;
    PGresult *result = NULL;

    if (!send_statement(db, statement) || !PQsetSingleRowMode(db->connection))
        return ttops_db_fail(db, NULL, err);
    while (status == TTOPS_OK && (result = PQgetResult(db->connection)) != NULL) {
        if (PQresultStatus(result) != PGRES_SINGLE_TUPLE) {
            status = take_result(db, result, NULL, err);
            continue;
        }
        status = receive(ctx, result, err);
        PQclear(result);
    }
    return status;
}

const char *ttops_row_text(const PGresult *row, int column)
{
    return PQgetisnull(row, 0, column) ? NULL : PQgetvalue(row, 0, column);
}

int64_t ttops_row_integer(const PGresult *row, int column)
{
    return strtoll(PQgetvalue(row, 0, column), NULL, 10);
}

bool ttops_row_is_true(const PGresult *row, int column)
{
    return PQgetvalue(row, 0, column)[0] == 't';
}

/* The text is kept closed, so each element replaces the closing brace. */
static void open_element(ttops_buf *text)
{
    if (text->size > 0)
        text->data[text->size - 1] = ',';
    else
        ttops_buf_add_char(text, '{');
}

void ttops_array_add(ttops_array *array, const char *text)
{
    open_element(&array->text);
    if (!text) {
        ttops_buf_add_text(&array->text, "NULL}");
        return;
    }
    ttops_buf_add_char(&array->text, '"');
    while (*text != '\0') {
        size_t plain = strcspn(text, "\"\\");
        ttops_buf_add(&array->text, text, plain);
        text += plain;
        if (*text != '\0') {
            ttops_buf_add_char(&array->text, '\\');
            ttops_buf_add_char(&array->text, *text++);
        }
    }
    ttops_buf_add_text(&array->text, "\"}");
}

void ttops_array_add_integer(ttops_array *array, int64_t integer)
{
    open_element(&array->text);
    ttops_buf_add_integer(&array->text, integer);
    ttops_buf_add_char(&array->text, '}');
}

const char *ttops_array_text(ttops_array *array)
{
    if (array->text.failed)
        return "ttops ran out of memory";
    return array->text.size > 0 ? ttops_buf_text(&array->text) : "{}";
}

void ttops_arrays_free(ttops_array *arrays, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ttops_buf_free(&arrays[i].text);
}

ttops_statement ttops_statement_of_arrays(const char *sql, ttops_table *rows, ttops_array *arrays, int count)
{
    ttops_statement statement = {.sql = sql, .rows = rows, .count = count};

    for (int i = 0; i < count; i++)
        statement.parameters[i] = ttops_array_text(&arrays[i]);
    return statement;
}
