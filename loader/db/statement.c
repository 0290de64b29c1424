/* Statements, their parameters and their results. */
#include "loader/db/connection.h"

#include <inttypes.h>
#include <stdio.h>

/* From the server's catalogue, where they are fixed. */
enum { BOOL = 16, JSON = 114, JSONB = 3802 };
enum { INT8 = 20, INT2 = 21, INT4 = 23, FLOAT4 = 700, FLOAT8 = 701, NUMERIC = 1700 };

struct ttops_row {
    const PGresult *result;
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
        return ttops_boolean_text(text[0] == 't');
    return text;
}

/* Takes "hash NAME..." or "error NAME...". */
static void declare_columns(ttops_table *table, ttops_span words)
{
    ttops_span kind = {0};
    ttops_span name;

    if (!ttops_span_split(&words, ' ', &kind) || (!ttops_span_is(kind, "hash") && !ttops_span_is(kind, "error")))
        ttops_give_up("internal error: a statement declares an unknown kind of column");
    while (ttops_span_split(&words, ' ', &name)) {
        size_t column = ttops_table_column(table, ttops_arena_copy(&table->texts, name.data, name.size));

        table->columns.items[column].kind = ttops_span_is(kind, "hash") ? TTOPS_COLUMN_HASH : TTOPS_COLUMN_ERROR;
    }
}

static void add_columns(ttops_table *table, const PGresult *result, const char *sql)
{
    const size_t mark_size = strlen(TTOPS_COLUMNS_MARK);
    ttops_span line;

    for (int column = 0; column < PQnfields(result); column++)
        ttops_table_add_column(table, PQfname(result, column), kind_of(PQftype(result, column)));
    for (ttops_span rest = ttops_span_of(sql);
         ttops_span_split(&rest, '\n', &line) && ttops_starts_with(line.data, "--");)
        if (ttops_starts_with(line.data, TTOPS_COLUMNS_MARK))
            declare_columns(table, (ttops_span){line.data + mark_size, line.size - mark_size});
}

static void add_rows(ttops_table *table, const PGresult *result, const char *sql)
{
    if (table->columns.count == 0)
        add_columns(table, result, sql);
    for (int row = 0; row < PQntuples(result); row++)
        for (int column = 0; column < PQnfields(result); column++)
            ttops_table_add(table, cell_of(result, row, column));
}

/* Checks a result, copies its rows if they are wanted, and frees it. */
static ttops_status take_result(ttops_db *db, PGresult *result, const ttops_statement *statement, ttops_error *err)
{
    ExecStatusType outcome = PQresultStatus(result);
    ttops_status status = TTOPS_OK;

    if (outcome != PGRES_TUPLES_OK && outcome != PGRES_SINGLE_TUPLE && outcome != PGRES_COMMAND_OK &&
        outcome != PGRES_PIPELINE_SYNC)
        status = ttops_db_fail(db, result, err);
    else if (statement && statement->rows)
        add_rows(statement->rows, result, statement->sql);
    PQclear(result);
    return status;
}

/* Even one statement can have many: libpq carries single-row mode over into a pipeline that follows it. */
ttops_status ttops_db_take_results(ttops_db *db, PGresult *first, const ttops_statement *statement, ttops_error *err)
{
    ttops_status status = take_result(db, first, statement, err);

    for (PGresult *result = NULL; status == TTOPS_OK && (result = ttops_db_next_result(db)) != NULL;)
        status = take_result(db, result, statement, err);
    return status;
}

static bool send_statement(ttops_db *db, const ttops_statement *statement)
{
    return PQsendQueryParams(db->connection, statement->sql, statement->count, NULL, statement->parameters, NULL, NULL,
                             statement->wants_binary);
}

ttops_status ttops_db_run(ttops_db *db, const ttops_statement *statements, size_t count, ttops_error *err)
{
    bool sent = PQenterPipelineMode(db->connection);

    for (size_t i = 0; sent && i < count; i++)
        sent = send_statement(db, &statements[i]);
    if (!sent || !PQpipelineSync(db->connection))
        return ttops_db_fail(db, NULL, err);

    for (size_t i = 0; i < count; i++)
        if (ttops_db_take_results(db, ttops_db_next_result(db), &statements[i], err) != TTOPS_OK)
            return err->status;
    if (take_result(db, ttops_db_next_result(db), NULL, err) != TTOPS_OK)
        return err->status;
    return PQexitPipelineMode(db->connection) ? TTOPS_OK : ttops_db_fail(db, NULL, err);
}

ttops_status ttops_db_script(ttops_db *db, const char *sql, ttops_table *rows, ttops_error *err)
{
    if (!PQsendQuery(db->connection, sql))
        return ttops_db_fail(db, NULL, err);
    return ttops_db_take_results(db, ttops_db_next_result(db), &(ttops_statement){sql, rows}, err);
}

ttops_status ttops_db_each_row(ttops_db *db, const ttops_statement *statement, ttops_row_fn *receive, void *ctx,
                               ttops_error *err)
{
    PGresult *result = NULL;

    if (!send_statement(db, statement) || !PQsetSingleRowMode(db->connection))
        return ttops_db_fail(db, NULL, err);
    while (PQresultStatus(result = ttops_db_next_result(db)) == PGRES_SINGLE_TUPLE) {
        ttops_status status = receive(ctx, &(ttops_row){result}, err);

        PQclear(result);
        if (status != TTOPS_OK)
            return status;
    }
    return ttops_db_take_results(db, result, NULL, err);
}

const char *ttops_row_text(const ttops_row *row, int column)
{
    return PQgetisnull(row->result, 0, column) ? NULL : PQgetvalue(row->result, 0, column);
}

ttops_span ttops_row_span(const ttops_row *row, int column)
{
    return (ttops_span){PQgetvalue(row->result, 0, column), (size_t)PQgetlength(row->result, 0, column)};
}

int64_t ttops_row_integer(const ttops_row *row, int column)
{
    return strtoll(PQgetvalue(row->result, 0, column), NULL, 10);
}

bool ttops_row_is_true(const ttops_row *row, int column)
{
    return PQgetvalue(row->result, 0, column)[0] == 't';
}

ttops_digits ttops_digits_of(int64_t integer)
{
    ttops_digits digits;

    (void)snprintf(digits.text, sizeof digits.text, "%" PRId64, integer);
    return digits;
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

void ttops_array_add_set(ttops_array *array, const ttops_intern *set, size_t first)
{
    for (size_t i = first; i < ttops_intern_count(set); i++)
        ttops_array_add(array, ttops_intern_text(set, i));
}

ttops_array ttops_array_of_column(const ttops_table *table, const char *column)
{
    ttops_array array = {0};

    for (size_t row = 0; row < ttops_table_rows(table); row++)
        ttops_array_add(&array, ttops_table_get(table, row, column));
    return array;
}

const char *ttops_array_text(ttops_array *array)
{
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

ttops_status ttops_db_send_arrays(ttops_db *db, const char *sql, ttops_table *rows, ttops_array *arrays, int count,
                                  ttops_error *err)
{
    ttops_statement statement = ttops_statement_of_arrays(sql, rows, arrays, count);
    ttops_status status = ttops_db_run(db, &statement, 1, err);

    ttops_arrays_free(arrays, (size_t)count);
    return status;
}

ttops_status ttops_ids_take(ttops_ids *ids, const ttops_table *rows, size_t expected, ttops_error *err)
{
    if (ttops_table_rows(rows) != expected)
        return ttops_fail(err, TTOPS_DATABASE, "the database returned %zu ids for %zu rows", ttops_table_rows(rows),
                          expected);
    for (size_t row = 0; row < expected; row++)
        ttops_list_push(ids, ttops_table_get_integer(rows, row, rows->columns.items[0].name));
    return TTOPS_OK;
}

void ttops_lookup_index(ttops_lookup *lookup)
{
    for (size_t row = 0; row < ttops_table_rows(&lookup->rows); row++) {
        int64_t id = ttops_table_get_integer(&lookup->rows, row, "id");
        if (ttops_intern_bytes(&lookup->ids, &id, sizeof id) != row)
            ttops_give_up("internal error: a statement gave one id twice");
    }
}

uint32_t ttops_lookup_find(const ttops_lookup *lookup, int64_t id)
{
    return ttops_intern_find(&lookup->ids, &id, sizeof id);
}

void ttops_lookup_free(ttops_lookup *lookup)
{
    ttops_table_free(&lookup->rows);
    ttops_intern_free(&lookup->ids);
}
