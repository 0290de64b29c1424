#include "loader/db/db.h"

ttops_status ttops_ids_take(ttops_ids *ids, const ttops_table *rows, size_t expected, ttops_error *err)
{
    if (ttops_table_rows(rows) != expected)
        return ttops_fail(err, TTOPS_DATABASE, "the database returned %zu ids for %zu rows", ttops_table_rows(rows),
                          expected);
    for (size_t row = 0; row < expected; row++)
        if (!ttops_list_push(ids, ttops_table_get_integer(rows, row, rows->columns.items[0].name)))
            return ttops_fail_memory(err);
    return TTOPS_OK;
}

void ttops_array_add_set(ttops_array *array, const ttops_intern *set, size_t first)
{
    for (size_t i = first; i < ttops_intern_count(set); i++)
        ttops_array_add(array, ttops_intern_text(set, i));
}

ttops_status ttops_lookup_index(ttops_lookup *lookup, ttops_error *err)
{
    for (size_t row = 0; row < ttops_table_rows(&lookup->rows); row++) {
        int64_t id = ttops_table_get_integer(&lookup->rows, row, "id");
        uint32_t number = 0;
        if (ttops_intern_add(&lookup->ids, &id, sizeof id, &number, err) != TTOPS_OK)
            return err->status;
        if (number != row)
            return ttops_fail(err, TTOPS_DATABASE, "the database returned one id twice");
    }
    return TTOPS_OK;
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
