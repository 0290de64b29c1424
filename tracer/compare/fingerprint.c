#include "tracer/compare/fingerprint.h"

static bool add_scalars(ttops_fingerprint *fingerprint, const ttops_json *value, uint32_t path)
{
    if (!ttops_json_is_container(value))
        return ttops_list_push(fingerprint, ttops_hash_bytes(value->text, value->size, path + value->type));
    for (uint32_t i = 0; i < value->size; i++) {
        const ttops_json *item = &value->items[i];
        uint32_t step =
            item->key ? ttops_hash_bytes(item->key, item->key_size, path) : ttops_hash_bytes(&i, sizeof i, path);
        if (!add_scalars(fingerprint, item, step))
            return false;
    }
    return true;
}

/* Executions are in order of source, so each is added once. */
static bool add_sources(ttops_fingerprint *fingerprint, const ttops_entry *entry, uint32_t seed)
{
    const char *last = NULL;

    for (size_t i = 0; i < entry->executions.count; i++) {
        const char *source = entry->executions.items[i].key.source;
        if (source && ttops_text_order(source, last) != 0 &&
            !ttops_list_push(fingerprint, ttops_hash_bytes(source, strlen(source), seed)))
            return false;
        last = source;
    }
    return true;
}

static int ascending(const void *left, const void *right)
{
    return TTOPS_ORDER(*(const uint32_t *)left, *(const uint32_t *)right);
}

ttops_status ttops_fingerprint_of(const ttops_entry *entry, ttops_arena *arena, ttops_fingerprint *fingerprint,
                                  ttops_error *err)
{
    enum { ARGUMENTS = 1 << 8, HARDWARE = 2 << 8, MESH = 3 << 8, SOURCE = 4 << 8 };
    ttops_call call;

    if (ttops_entry_call(entry, arena, &call, err) != TTOPS_OK)
        return err->status;

    ttops_json arguments = ttops_hashed_form(arena, call.arguments, TTOPS_RECIPE_CURRENT);
    ttops_platform platform = ttops_platform_of(arena, call.machine, TTOPS_RECIPE_CURRENT);
    fingerprint->count = 0;
    if (!add_scalars(fingerprint, &arguments, ARGUMENTS) || !add_scalars(fingerprint, &platform.hardware, HARDWARE) ||
        !add_scalars(fingerprint, &platform.mesh, MESH) || !add_sources(fingerprint, entry, SOURCE))
        return ttops_fail_memory(err);
    ttops_list_sort(fingerprint, ascending);
    return ttops_arena_status(arena, err);
}

size_t ttops_fingerprint_distance(const ttops_fingerprint *left, const ttops_fingerprint *right, size_t limit)
{
    size_t distance = 0;
    size_t i = 0;
    size_t j = 0;

    while (i < left->count && j < right->count && distance <= limit) {
        uint32_t first = left->items[i];
        uint32_t second = right->items[j];
        distance += first != second;
        i += first <= second;
        j += first >= second;
    }
    return distance + (left->count - i) + (right->count - j);
}
