/* Stored configurations as a corpus, for what otherwise works on files. */
#include "loader/read/read.h"

typedef struct {
    uint32_t operation;
    ttops_extent text;
} spooled;

/* The database hands rows over and a corpus asks for them, so they wait in a spool. */
typedef struct {
    ttops_spool *spool;
    TTOPS_LIST(spooled) records;
    ttops_intern operations;
    ttops_json_writer executions, count; /* scratch from here on */
    ttops_buf text;
} waiting;

static ttops_status spool_entry(void *ctx, const ttops_fetched *fetched, ttops_error *err)
{
    waiting *state = ctx;
    const ttops_entry *entry = &fetched->entry;
    spooled record = {ttops_intern_string(&state->operations, entry->operation)};

    ttops_json_restart(&state->executions);
    ttops_json_begin_object(&state->executions, NULL);
    ttops_json_begin_array(&state->executions, "executions");
    for (size_t i = 0; i < entry->executions.count; i++) {
        ttops_json_restart(&state->count);
        ttops_json_begin_object(&state->count, NULL);
        ttops_json_add_integer(&state->count, "count", entry->executions.items[i].count);
        ttops_buf_clear(&state->text);
        ttops_json_join_objects(&state->text, ttops_span_of(entry->executions.items[i].spelling),
                                ttops_span_of(ttops_json_finish(&state->count)));
        ttops_json_add_raw(&state->executions, NULL, "%s", ttops_buf_text(&state->text));
    }
    ttops_buf_clear(&state->text);
    ttops_json_join_objects(&state->text, entry->body, ttops_span_of(ttops_json_finish(&state->executions)));
    if (ttops_spool_append(state->spool, &state->text, &record.text, err) != TTOPS_OK)
        return err->status;
    ttops_list_push(&state->records, record);
    return TTOPS_OK;
}

static ttops_status make_record(const void *ctx, size_t index, ttops_record *record, ttops_error *err)
{
    const waiting *state = ctx;
    ttops_json *value = ttops_arena_alloc(record->arena, sizeof *value);
    ttops_buf text = {0};
    ttops_status status = ttops_spool_read(state->spool, state->records.items[index].text, &text, err);

    if (status == TTOPS_OK)
        status = ttops_json_parse(record->arena, "a stored configuration", ttops_buf_span(&text), value, err);
    record->operation = ttops_intern_text(&state->operations, state->records.items[index].operation);
    record->value = value;
    ttops_buf_free(&text);
    return status;
}

ttops_status ttops_fetch_corpus(ttops_db *db, const ttops_selection *selection, ttops_corpus *corpus, ttops_error *err)
{
    ttops_fetch fetch = {.db = db, .selection = selection};
    waiting state = {0};
    ttops_status status = TTOPS_OK;

    if (ttops_spool_open(&state.spool, err) != TTOPS_OK || ttops_fetch_prepare(&fetch, err) != TTOPS_OK ||
        ttops_fetch_each(&fetch, spool_entry, &state, err) != TTOPS_OK ||
        ttops_spool_flush(state.spool, err) != TTOPS_OK ||
        ttops_corpus_add_made(corpus, state.records.count, make_record, &state, err) != TTOPS_OK ||
        ttops_corpus_finish(corpus, err) != TTOPS_OK)
        status = err->status;
    ttops_spool_close(state.spool);
    ttops_list_free(&state.records);
    ttops_intern_free(&state.operations);
    ttops_buf_free(&state.executions.text);
    ttops_buf_free(&state.count.text);
    ttops_buf_free(&state.text);
    ttops_fetch_free(&fetch);
    return status;
}
