#include "tracer/read/read.h"

#include "base/io/io.h"

typedef struct {
    uint32_t hash, operation;
    uint64_t index, line;
} occurrence;

typedef struct {
    const char *name;
    size_t total, unique;
} operation_total;

typedef struct {
    const char *wanted;
    ttops_intern hashes, operations;
    TTOPS_LIST(operation_total) totals; /* numbered as `operations` */
    TTOPS_LIST(occurrence) occurrences;
    TTOPS_LIST(const char *) signatures; /* numbered as `hashes`; NULL until one recurs */
    ttops_arena texts;
} census;

static const char *signature_of(const ttops_config *config, ttops_arena *texts)
{
    ttops_buf text = {0};

    ttops_write_signature(&text, config->record->arena, config->record->operation, config->arguments);

    const char *signature = ttops_arena_text(texts, ttops_buf_text(&text));
    ttops_buf_free(&text);
    return signature;
}

static ttops_status count_config(void *ctx, const ttops_config *config, ttops_error *err)
{
    census *seen = ctx;
    const ttops_record *record = config->record;
    occurrence found = {.operation = ttops_intern_string(&seen->operations, record->operation),
                        .index = record->index,
                        .line = ttops_json_locate(record->stream, NULL).line};

    if (found.operation == seen->totals.count)
        ttops_list_push(&seen->totals, (operation_total){ttops_intern_text(&seen->operations, found.operation)});
    if (seen->wanted && !ttops_operation_matches(record->operation, seen->wanted))
        return TTOPS_OK;

    for (size_t i = 0; i < config->identity_count; i++) {
        size_t known = ttops_intern_count(&seen->hashes);
        found.hash = ttops_intern_string(&seen->hashes, ttops_digest_hex(&config->identities[i].hash).text);
        ttops_list_push(&seen->occurrences, found);
        seen->totals.items[found.operation].total++;
        seen->totals.items[found.operation].unique += found.hash == known;
        if (found.hash == known)
            ttops_list_push(&seen->signatures, NULL);
        else if (!seen->signatures.items[found.hash])
            seen->signatures.items[found.hash] = signature_of(config, &seen->texts);
    }
    return TTOPS_OK;
}

static int worst_first(const void *left, const void *right)
{
    const operation_total *first = left;
    const operation_total *second = right;
    int order = TTOPS_ORDER(second->total - second->unique, first->total - first->unique);

    return order != 0 ? order : strcmp(first->name, second->name);
}

static void list_operations(census *seen, ttops_table *table)
{
    ttops_table_add_column(table, "operation", TTOPS_COLUMN_TEXT);
    ttops_table_add_column(table, "total", TTOPS_COLUMN_NUMBER);
    ttops_table_add_column(table, "unique", TTOPS_COLUMN_NUMBER);
    ttops_table_add_column(table, "duplicates", TTOPS_COLUMN_NUMBER);

    ttops_list_sort(&seen->totals, worst_first);
    for (size_t i = 0; i < seen->totals.count && seen->totals.items[i].total > seen->totals.items[i].unique; i++) {
        const operation_total *operation = &seen->totals.items[i];
        ttops_table_add(table, operation->name);
        ttops_table_add_integer(table, (int64_t)operation->total);
        ttops_table_add_integer(table, (int64_t)operation->unique);
        ttops_table_add_integer(table, (int64_t)(operation->total - operation->unique));
    }
}

static int by_hash_then_index(const void *left, const void *right)
{
    const occurrence *first = left;
    const occurrence *second = right;

    return first->hash != second->hash ? TTOPS_ORDER(first->hash, second->hash)
                                       : TTOPS_ORDER(first->index, second->index);
}

static void add_list(ttops_table *table, const occurrence *group, size_t count, bool lines)
{
    ttops_json_writer list = {0};

    ttops_json_begin_array(&list, NULL);
    for (size_t i = 0; i < count; i++)
        ttops_json_add_integer(&list, NULL, (int64_t)(lines ? group[i].line : group[i].index));
    ttops_json_end(&list);
    ttops_table_add_buf(table, &list.text);
}

static void list_groups(census *seen, ttops_table *table)
{
    ttops_table_add_column(table, "operation", TTOPS_COLUMN_TEXT);
    ttops_table_add_column(table, "config_hash", TTOPS_COLUMN_HASH);
    ttops_table_add_column(table, "occurrences", TTOPS_COLUMN_NUMBER);
    ttops_table_add_column(table, "indices", TTOPS_COLUMN_JSON);
    ttops_table_add_column(table, "lines", TTOPS_COLUMN_JSON);
    ttops_table_add_column(table, "signature", TTOPS_COLUMN_CODE);

    ttops_list_sort(&seen->occurrences, by_hash_then_index);
    for (size_t first = 0, count = 0; first < seen->occurrences.count; first += count) {
        const occurrence *group = &seen->occurrences.items[first];
        for (count = 1; first + count < seen->occurrences.count && group[count].hash == group->hash;)
            count++;
        if (count == 1)
            continue;
        ttops_table_add(table, ttops_intern_text(&seen->operations, group->operation));
        ttops_table_add(table, ttops_intern_text(&seen->hashes, group->hash));
        ttops_table_add_integer(table, (int64_t)count);
        add_list(table, group, count, false);
        add_list(table, group, count, true);
        ttops_table_add(table, seen->signatures.items[group->hash]);
    }
}

ttops_status ttops_find_duplicates(const char *path, const char *operation, const ttops_notices *notices,
                                   ttops_duplicates *found, ttops_error *err)
{
    census seen = {.wanted = operation};
    ttops_status status =
        ttops_trace_read(path, &(ttops_read_options){.notices = notices}, count_config, &seen, NULL, NULL, err);

    if (status == TTOPS_OK && operation && seen.occurrences.count == 0)
        status = ttops_fail_unknown_operation(ttops_input_name(path), operation, &seen.operations, err);
    if (status == TTOPS_OK) {
        found->total = seen.occurrences.count;
        found->unique = ttops_intern_count(&seen.hashes);
        list_groups(&seen, &found->groups);
        list_operations(&seen, &found->operations);
    }
    ttops_intern_free(&seen.hashes);
    ttops_intern_free(&seen.operations);
    ttops_list_free(&seen.totals);
    ttops_list_free(&seen.occurrences);
    ttops_list_free(&seen.signatures);
    ttops_arena_free(&seen.texts);
    return status;
}

void ttops_duplicates_free(ttops_duplicates *found)
{
    ttops_table_free(&found->operations);
    ttops_table_free(&found->groups);
}
