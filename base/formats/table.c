#include "base/formats/formats.h"

#include "base/json/json.h"

void ttops_table_add_column(ttops_table *table, const char *name, ttops_column_kind kind)
{
    ttops_column column = {ttops_arena_text(&table->texts, name), kind};

    if (!column.name || !ttops_list_push(&table->columns, column))
        table->texts.failed = true;
}

void ttops_table_add(ttops_table *table, const char *text)
{
    const char *copy = text ? ttops_arena_text(&table->texts, text) : NULL;

    if (!ttops_list_push(&table->cells, copy))
        table->texts.failed = true;
}

void ttops_table_add_integer(ttops_table *table, int64_t integer)
{
    if (!ttops_list_push(&table->cells, ttops_json_make_integer(&table->texts, integer).text))
        table->texts.failed = true;
}

void ttops_table_add_buf(ttops_table *table, ttops_buf *text)
{
    ttops_table_add(table, ttops_buf_text(text));
    table->texts.failed |= text->failed;
    ttops_buf_free(text);
}

size_t ttops_table_rows(const ttops_table *table)
{
    return table->columns.count > 0 ? table->cells.count / table->columns.count : 0;
}

const char *ttops_table_cell(const ttops_table *table, size_t row, size_t column)
{
    return table->cells.items[row * table->columns.count + column];
}

const char *ttops_table_get(const ttops_table *table, size_t row, const char *column)
{
    for (size_t i = 0; row < ttops_table_rows(table) && i < table->columns.count; i++)
        if (strcmp(table->columns.items[i].name, column) == 0)
            return ttops_table_cell(table, row, i);
    return NULL;
}

int64_t ttops_table_get_integer(const ttops_table *table, size_t row, const char *column)
{
    const char *text = ttops_table_get(table, row, column);
    int64_t integer = 0;

    return text && ttops_parse_integer(ttops_span_of(text), &integer) ? integer : 0;
}

bool ttops_table_is_true(const ttops_table *table, size_t row, const char *column)
{
    return ttops_text_order(ttops_table_get(table, row, column), "true") == 0;
}

size_t ttops_table_count_true(const ttops_table *table, const char *column)
{
    size_t count = 0;

    for (size_t row = 0; row < ttops_table_rows(table); row++)
        count += ttops_table_is_true(table, row, column);
    return count;
}

void ttops_table_put_members(ttops_buf *out, const ttops_table *table, size_t row)
{
    for (size_t i = 0; i < table->columns.count; i++) {
        const ttops_column *column = &table->columns.items[i];
        const char *cell = ttops_table_cell(table, row, i);
        if (!cell || column->kind == TTOPS_COLUMN_TEXT)
            ttops_json_put_string(out, column->name, cell);
        else
            ttops_json_put_raw(out, column->name, cell);
    }
}

void ttops_table_put_row(ttops_buf *out, const char *key, const ttops_table *table, size_t row)
{
    if (row >= ttops_table_rows(table)) {
        ttops_json_put(out, key, NULL);
        return;
    }
    ttops_json_put_raw(out, key, "{");
    ttops_table_put_members(out, table, row);
    ttops_buf_add_char(out, '}');
}

void ttops_table_put_json(ttops_buf *out, const char *key, const ttops_table *table)
{
    ttops_json_put_raw(out, key, "[");
    for (size_t row = 0; row < ttops_table_rows(table); row++)
        ttops_table_put_row(out, NULL, table, row);
    ttops_buf_add_char(out, ']');
}

ttops_status ttops_table_status(const ttops_table *table, ttops_error *err)
{
    return ttops_arena_status(&table->texts, err);
}

void ttops_table_free(ttops_table *table)
{
    ttops_list_free(&table->columns);
    ttops_list_free(&table->cells);
    ttops_arena_free(&table->texts);
}
