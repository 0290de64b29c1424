/* A finished corpus, and what can be asked of it. corpus_add.c builds one. */
#include "tracer/corpus/file.h"

/* What one file has of a key in a run: a row for each machine. */
typedef struct {
    ttops_corpus_execution *rows;
    size_t machines;
    int64_t total;
} account;

int ttops_corpus_key_order(const ttops_corpus_execution *first, const ttops_corpus_execution *second)
{
    if (first->config != second->config)
        return TTOPS_ORDER(first->config, second->config);
    return first->key != second->key ? TTOPS_ORDER(first->key, second->key) : TTOPS_ORDER(first->run, second->run);
}

static int by_key_then_file(const void *left, const void *right)
{
    const ttops_corpus_execution *first = left;
    const ttops_corpus_execution *second = right;
    int order = ttops_corpus_key_order(first, second);

    if (order != 0)
        return order;
    return first->file != second->file ? TTOPS_ORDER(first->file, second->file)
                                       : TTOPS_ORDER(first->machine, second->machine);
}

static account take_account(ttops_corpus_execution **next, const ttops_corpus_execution *end)
{
    account taken = {.rows = *next};

    do {
        taken.total += (*next)++->count;
        taken.machines++;
    } while (*next < end && (*next)->machine > 0);
    return taken;
}

/* The largest total wins. The machines are the first that are told in most detail, so a copy that has added them up
 * neither hides nor inflates them; what it counts beyond them goes to the first. merge_executions.sql does the same. */
static account merge_accounts(account kept, account later)
{
    int64_t largest = later.total > kept.total ? later.total : kept.total;

    if (later.machines > kept.machines) {
        kept = later;
    } else if (later.machines == kept.machines && later.total > kept.total) {
        for (size_t i = 0; i < kept.machines; i++)
            kept.rows[i].count = later.rows[i].count;
        kept.total = later.total;
    }
    kept.rows[0].count += largest - kept.total;
    kept.total = largest;
    return kept;
}

static void keep_largest_counts(ttops_corpus *corpus)
{
    ttops_corpus_execution *next = corpus->executions.items;
    const ttops_corpus_execution *end = next + corpus->executions.count;

    ttops_list_sort(&corpus->executions, by_key_then_file);
    corpus->executions.count = 0;
    while (next < end) {
        account kept = take_account(&next, end);
        while (next < end && ttops_corpus_key_order(kept.rows, next) == 0)
            kept = merge_accounts(kept, take_account(&next, end));
        memmove(corpus->executions.items + corpus->executions.count, kept.rows, kept.machines * sizeof *kept.rows);
        corpus->executions.count += kept.machines;
    }
}

static int previous_order(const void *left, const void *right)
{
    const ttops_corpus_previous *first = left;
    const ttops_corpus_previous *second = right;

    if (first->config != second->config)
        return TTOPS_ORDER(first->config, second->config);
    return TTOPS_ORDER(first->hash, second->hash);
}

static void drop_repeated_hashes(ttops_corpus *corpus)
{
    ttops_corpus_previous *items = corpus->previous.items;
    size_t kept = 0;

    ttops_list_sort(&corpus->previous, previous_order);
    for (size_t i = 0; i < corpus->previous.count; i++) {
        if (kept == 0 || previous_order(&items[kept - 1], &items[i]) != 0)
            items[kept++] = items[i];
        items[kept - 1].unexplained |= items[i].unexplained;
        items[kept - 1].reproduced |= items[i].reproduced;
    }
    corpus->previous.count = kept;
}

ttops_status ttops_corpus_finish(ttops_corpus *corpus, ttops_error *err)
{
    if (corpus->executions.count > 0)
        keep_largest_counts(corpus);
    drop_repeated_hashes(corpus);
    return corpus->bodies ? ttops_spool_flush(corpus->bodies, err) : TTOPS_OK;
}

size_t ttops_corpus_count_executions(const ttops_corpus *corpus)
{
    const ttops_corpus_execution *rows = corpus->executions.items;
    size_t count = 0;

    for (size_t i = 0; i < corpus->executions.count; i++)
        count +=
            i == 0 || rows[i].config != rows[i - 1].config || rows[i].key != rows[i - 1].key || rows[i].machine > 0;
    return count;
}

/* The first row of a configuration, in a sorted list of rows that begin with its number. */
static size_t first_row(const void *rows, size_t count, size_t row_size, uint32_t config)
{
    size_t low = 0;

    while (low < count) {
        size_t middle = low + (count - low) / 2;
        uint32_t number = 0;
        memcpy(&number, (const char *)rows + middle * row_size, sizeof number);
        if (number < config)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static bool list_executions(const ttops_corpus *corpus, uint32_t config, ttops_entry *entry)
{
    const ttops_corpus_execution *rows = corpus->executions.items;
    size_t count = corpus->executions.count;

    entry->counted.count = 0;
    for (size_t i = first_row(rows, count, sizeof *rows, config); i < count && rows[i].config == config; i++) {
        ttops_entry_execution execution = {.key = corpus->keys.items[rows[i].key],
                                           .machine = rows[i].machine,
                                           .spelling = ttops_intern_text(&corpus->spellings, rows[i].spelling),
                                           .count = rows[i].count,
                                           .run = ttops_intern_text(&corpus->run_names, rows[i].run),
                                           .arrival = rows[i].file,
                                           .origin = rows[i].origin};
        if (!ttops_list_push(&entry->counted, execution))
            return false;
    }
    return true;
}

static bool list_previous(const ttops_corpus *corpus, uint32_t config, ttops_entry *entry)
{
    const ttops_corpus_previous *rows = corpus->previous.items;
    size_t count = corpus->previous.count;

    entry->previous.count = 0;
    for (size_t i = first_row(rows, count, sizeof *rows, config); i < count && rows[i].config == config; i++) {
        ttops_previous_hash hash = {ttops_intern_text(&corpus->previous_hashes, rows[i].hash), rows[i].unexplained,
                                    rows[i].reproduced};
        if (!ttops_list_push(&entry->previous, hash))
            return false;
    }
    return true;
}

ttops_status ttops_corpus_entry(const ttops_corpus *corpus, uint32_t config, ttops_entry *entry, ttops_buf *body,
                                ttops_error *err)
{
    const ttops_corpus_config *stored = &corpus->configs.items[config];

    if (ttops_spool_read(corpus->bodies, stored->body, body, err) != TTOPS_OK)
        return err->status;
    if (!list_executions(corpus, config, entry) || !list_previous(corpus, config, entry))
        return ttops_fail_memory(err);
    entry->operation = ttops_intern_text(&corpus->operations, stored->operation);
    memcpy(entry->hash.bytes, ttops_intern_text(&corpus->hashes, config), TTOPS_DIGEST_SIZE);
    entry->body = ttops_buf_span(body);
    entry->origin = stored->origin;
    return ttops_entry_settle(entry, err);
}

void ttops_corpus_free(ttops_corpus *corpus)
{
    ttops_intern_free(&corpus->hashes);
    ttops_list_free(&corpus->configs);
    ttops_intern_free(&corpus->claims);
    ttops_intern_free(&corpus->run_names);
    ttops_list_free(&corpus->runs);
    ttops_intern_free(&corpus->key_texts);
    ttops_list_free(&corpus->keys);
    ttops_intern_free(&corpus->operations);
    ttops_intern_free(&corpus->spellings);
    ttops_intern_free(&corpus->previous_hashes);
    ttops_list_free(&corpus->executions);
    ttops_list_free(&corpus->previous);
    ttops_spool_close(corpus->bodies);
    ttops_arena_free(&corpus->texts);
    *corpus = (ttops_corpus){0};
}
