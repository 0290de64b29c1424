#include "tracer/identity/identity.h"

int ttops_execution_key_order(const ttops_execution_key *left, const ttops_execution_key *right)
{
    int order = ttops_text_order(left->source, right->source);

    return order != 0 ? order : strcmp(left->scope, right->scope);
}

static int execution_order(const ttops_entry_execution *first, const ttops_entry_execution *second)
{
    int order = ttops_execution_key_order(&first->key, &second->key);

    return order != 0 ? order : TTOPS_ORDER(first->machine, second->machine);
}

static int by_execution_then_run(const void *left, const void *right)
{
    const ttops_entry_execution *first = left;
    const ttops_entry_execution *second = right;
    int order = execution_order(first, second);

    return order != 0 ? order : strcmp(first->run, second->run);
}

static int by_text(const void *left, const void *right)
{
    return strcmp(((const ttops_previous_hash *)left)->text, ((const ttops_previous_hash *)right)->text);
}

static void settle_executions(ttops_entry *entry)
{
    ttops_list_sort(&entry->counted, by_execution_then_run);
    entry->executions.count = 0;
    for (size_t start = 0, end = 0; start < entry->counted.count; start = end) {
        const ttops_entry_execution *counted = entry->counted.items;
        ttops_entry_execution first = counted[start];
        int64_t largest = 0;

        for (; end < entry->counted.count && execution_order(&first, &counted[end]) == 0; end++) {
            first = counted[end].arrival < first.arrival ? counted[end] : first;
            largest = counted[end].count > largest ? counted[end].count : largest;
        }
        first.count = largest;
        first.runs = end - start;
        ttops_list_push(&entry->executions, first);
    }
}

static void settle_previous(ttops_entry *entry)
{
    ttops_previous_hash *items = entry->previous.items;
    size_t kept = 0;

    ttops_list_sort(&entry->previous, by_text);
    for (size_t i = 0; i < entry->previous.count; i++) {
        if (kept == 0 || by_text(&items[kept - 1], &items[i]) != 0)
            items[kept++] = items[i];
        items[kept - 1].unexplained |= items[i].unexplained;
        items[kept - 1].reproduced |= items[i].reproduced;
    }
    entry->previous.count = kept;
}

void ttops_entry_settle(ttops_entry *entry)
{
    settle_previous(entry);
    settle_executions(entry);
}

bool ttops_entry_has_previous(const ttops_entry *entry, const char *hash)
{
    ttops_previous_hash wanted = {.text = hash};

    return entry->previous.count > 0 &&
           bsearch(&wanted, entry->previous.items, entry->previous.count, sizeof wanted, by_text);
}

void ttops_entry_free(ttops_entry *entry)
{
    ttops_list_free(&entry->counted);
    ttops_list_free(&entry->executions);
    ttops_list_free(&entry->previous);
}

ttops_status ttops_entry_parse_body(const ttops_entry *entry, ttops_arena *arena, ttops_json *body, ttops_error *err)
{
    return ttops_json_parse(arena, "a stored configuration", entry->body, body, err);
}

ttops_status ttops_entry_parse_execution(const ttops_entry_execution *execution, ttops_arena *arena,
                                         ttops_json *spelling, ttops_error *err)
{
    return ttops_json_parse(arena, "a stored execution", ttops_span_of(execution->spelling), spelling, err);
}

ttops_status ttops_entry_call(const ttops_entry *entry, ttops_arena *arena, ttops_call *call, ttops_error *err)
{
    static const ttops_json no_arguments = {.type = TTOPS_JSON_OBJECT};
    ttops_json body;
    ttops_json first = ttops_json_make_null();

    if (ttops_entry_parse_body(entry, arena, &body, err) != TTOPS_OK ||
        (entry->executions.count > 0 &&
         ttops_entry_parse_execution(entry->executions.items, arena, &first, err) != TTOPS_OK))
        return err->status;

    const ttops_json *arguments = ttops_json_get(&body, "arguments");
    *call =
        (ttops_call){entry->operation, arguments ? arguments : &no_arguments, ttops_json_get(&first, "machine_info")};
    return TTOPS_OK;
}
