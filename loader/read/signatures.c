#include "loader/read/read.h"

#include "tracer/read/read.h"
#include "ttops_sql.h"

/* The columns of signatures.sql. */
enum { NUMBER, OPERATION, BODY };

typedef struct {
    ttops_intern hashes;
    ttops_names signatures; /* numbered as the hashes */
    ttops_arena *texts;
    ttops_arena scratch;
    ttops_buf text;
} signer;

static ttops_status sign_row(void *ctx, const ttops_row *row, ttops_error *err)
{
    signer *self = ctx;
    uint64_t number = (uint64_t)ttops_row_integer(row, NUMBER);
    ttops_json body;

    if (number >= self->signatures.count)
        return ttops_fail(err, TTOPS_DATABASE, "the database gave a configuration that was not asked for");
    ttops_arena_reset(&self->scratch);
    if (ttops_json_parse(&self->scratch, "a stored configuration", ttops_row_span(row, BODY), &body, err) != TTOPS_OK)
        return err->status;
    ttops_buf_clear(&self->text);
    ttops_write_signature(&self->text, &self->scratch, ttops_row_text(row, OPERATION),
                          ttops_json_get(&body, "arguments"));
    self->signatures.items[number] = ttops_arena_text(self->texts, ttops_buf_text(&self->text));
    return TTOPS_OK;
}

static void add_column(ttops_table *table, size_t hash_column, const signer *self)
{
    ttops_table widened = {0};

    for (size_t row = 0; row < ttops_table_rows(table); row++) {
        const char *hash = ttops_table_cell(table, row, hash_column);
        uint32_t number = hash ? ttops_intern_find(&self->hashes, hash, strlen(hash)) : TTOPS_NONE;

        for (size_t column = 0; column < table->columns.count; column++)
            ttops_list_push(&widened.cells, ttops_table_cell(table, row, column));
        ttops_list_push(&widened.cells, number < self->signatures.count ? self->signatures.items[number] : NULL);
    }
    ttops_list_free(&table->cells);
    table->cells = widened.cells;
    ttops_table_add_column(table, "signature", TTOPS_COLUMN_CODE);
}

ttops_status ttops_add_signatures(ttops_db *db, ttops_table *table, const char *hash_column, ttops_error *err)
{
    size_t column = ttops_table_column(table, hash_column);
    signer self = {.texts = &table->texts};
    ttops_array hashes = {0};
    ttops_status status = TTOPS_OK;

    for (size_t row = 0; row < ttops_table_rows(table); row++) {
        const char *hash = ttops_table_cell(table, row, column);
        if (hash && ttops_intern_string(&self.hashes, hash) == self.signatures.count)
            ttops_list_push(&self.signatures, NULL);
    }
    ttops_array_add_set(&hashes, &self.hashes, 0);
    if (self.signatures.count > 0)
        status = ttops_db_each_row(db, &TTOPS_STATEMENT(ttops_sql_signatures, NULL, ttops_array_text(&hashes)),
                                   sign_row, &self, err);
    if (status == TTOPS_OK)
        add_column(table, column, &self);
    ttops_arrays_free(&hashes, 1);
    ttops_intern_free(&self.hashes);
    ttops_list_free(&self.signatures);
    ttops_arena_free(&self.scratch);
    ttops_buf_free(&self.text);
    return status;
}
