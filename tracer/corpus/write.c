#include "tracer/corpus/corpus.h"

/* What decides where a configuration stands in the file. */
typedef struct {
    const char *operation; /* interned, so equal names are one pointer */
    const char *hash;      /* the raw digest; NULL in a master */
    uint32_t config;
    int64_t id;
} position;

typedef TTOPS_LIST(position) ordering;

static int by_operation_then_hash(const void *left, const void *right)
{
    const position *first = left;
    const position *second = right;

    if (first->operation != second->operation)
        return strcmp(first->operation, second->operation);

    int order = first->hash ? memcmp(first->hash, second->hash, TTOPS_DIGEST_SIZE) : 0;
    return order != 0 ? order : TTOPS_ORDER(first->config, second->config);
}

static ttops_status put_in_order(const ttops_corpus *corpus, const int64_t *ids, ordering *order, ttops_error *err)
{
    for (uint32_t i = 0; i < corpus->configs.count; i++) {
        position next = {ttops_intern_text(&corpus->operations, corpus->configs.items[i].operation),
                         ids ? NULL : ttops_intern_text(&corpus->hashes, i), i, ids ? ids[i] : 0};
        if (!ttops_list_push(order, next))
            return ttops_fail_memory(err);
    }
    ttops_list_sort(order, by_operation_then_hash);
    return TTOPS_OK;
}

static ttops_status list_contents(const ttops_corpus *corpus, const ordering *order, ttops_contents *contents,
                                  ttops_error *err)
{
    uint32_t number = 0;

    for (size_t start = 0, end = 0; start < order->count; start = end) {
        const char *operation = order->items[start].operation;
        while (end < order->count && order->items[end].operation == operation)
            end++;
        if (ttops_contents_add_operation(contents, operation, end - start, err) != TTOPS_OK)
            return err->status;
    }
    for (size_t i = 0; i < corpus->keys.count; i++) {
        const char *source = corpus->keys.items[i].source;
        if (source && ttops_intern_add_text(&contents->sources, source, &number, err) != TTOPS_OK)
            return err->status;
    }
    return TTOPS_OK;
}

/* Where the metadata of the file that was read is written again, it speaks for the runs that it spoke for. */
static ttops_status list_runs(const ttops_corpus *corpus, bool keeps_metadata, ttops_contents *contents,
                              ttops_error *err)
{
    for (size_t i = 0; i < corpus->runs.count; i++) {
        ttops_corpus_run run = corpus->runs.items[i];

        if (keeps_metadata && run.header.metadata == corpus->header.metadata)
            run.header = (ttops_trace_header){0};
        if (ttops_contents_add_run(contents, ttops_intern_text(&corpus->run_names, i), run.anonymous,
                                   run.header.metadata, run.header.sha, err) != TTOPS_OK)
            return err->status;
    }
    return TTOPS_OK;
}

static ttops_status list_models(const ttops_json *models, ttops_contents *contents, ttops_error *err)
{
    uint32_t number = 0;

    for (size_t i = 0; i < ttops_json_count(models); i++) {
        const char *model = ttops_json_string(&models->items[i]);
        if (model && ttops_intern_add_text(&contents->sources, model, &number, err) != TTOPS_OK)
            return err->status;
    }
    return TTOPS_OK;
}

static ttops_status describe(ttops_contents *contents, const ttops_json *extra, ttops_json *metadata, ttops_error *err)
{
    if (ttops_contents_metadata(contents, metadata, err) != TTOPS_OK)
        return err->status;
    for (size_t i = 0; ttops_json_is(extra, TTOPS_JSON_OBJECT) && i < extra->size; i++)
        if (!ttops_json_get(metadata, extra->items[i].key))
            *metadata = ttops_json_with(&contents->arena, metadata, extra->items[i].key, extra->items[i]);
    return ttops_arena_status(&contents->arena, err);
}

static ttops_status write_entries(const ttops_corpus *corpus, const ordering *order, ttops_writer *writer,
                                  ttops_error *err)
{
    ttops_status status = TTOPS_OK;
    ttops_entry entry = {0};
    ttops_buf body = {0};

    for (size_t i = 0; status == TTOPS_OK && i < order->count; i++) {
        entry.id = order->items[i].id;
        status = ttops_corpus_entry(corpus, order->items[i].config, &entry, &body, err);
        if (status == TTOPS_OK)
            status = ttops_writer_add(writer, &entry, err);
    }
    ttops_entry_free(&entry);
    ttops_buf_free(&body);
    return status;
}

static ttops_status write_corpus(const ttops_corpus *corpus, const char *path, const ttops_json *extra_metadata,
                                 const int64_t *ids, const ttops_notices *notices, ttops_error *err)
{
    ordering order = {0};
    ttops_contents contents = {.keeps_order = ids != NULL};
    ttops_writer *writer = NULL;
    ttops_json metadata;
    ttops_status status = put_in_order(corpus, ids, &order, err);

    if (status == TTOPS_OK && ids)
        status = list_models(ttops_json_get(extra_metadata, "models"), &contents, err);
    if (status == TTOPS_OK)
        status = list_contents(corpus, &order, &contents, err);
    if (status == TTOPS_OK)
        status = list_runs(corpus, extra_metadata != NULL, &contents, err);
    if (status == TTOPS_OK)
        status = describe(&contents, extra_metadata, &metadata, err);
    if (status == TTOPS_OK)
        status = ttops_writer_open(path, &metadata,
                                   (ttops_writer_style){TTOPS_RECIPE_CURRENT, .names_runs = contents.names_runs},
                                   &writer, err);
    if (status == TTOPS_OK)
        status = write_entries(corpus, &order, writer, err);
    if (status == TTOPS_OK)
        status = ttops_writer_commit(writer, notices, err);

    ttops_writer_close(writer);
    ttops_contents_free(&contents);
    ttops_list_free(&order);
    return status;
}

ttops_status ttops_corpus_write(const ttops_corpus *corpus, const char *path, const ttops_json *extra_metadata,
                                const ttops_notices *notices, ttops_error *err)
{
    return write_corpus(corpus, path, extra_metadata, NULL, notices, err);
}

ttops_status ttops_corpus_write_master(const ttops_corpus *corpus, const char *path, const ttops_json *metadata,
                                       const int64_t *ids, const ttops_notices *notices, ttops_error *err)
{
    return write_corpus(corpus, path, metadata, ids, notices, err);
}
