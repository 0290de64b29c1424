#include "base/intern.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FIRST_SLOT_COUNT = 64 };

uint32_t ttops_hash_bytes(const void *bytes, size_t size, uint32_t seed)
{
    return (uint32_t)XXH3_64bits_withSeed(bytes, size, seed);
}

/* The slot that holds these bytes, or the empty one where they belong. */
static uint32_t *find_slot(const ttops_intern *set, const void *bytes, size_t size, uint32_t hash)
{
    for (size_t i = hash;; i++) {
        uint32_t *slot = &set->slots[i & (set->slot_count - 1)];
        if (*slot == 0)
            return slot;

        const ttops_interned *entry = &set->entries.items[*slot - 1];
        if (entry->hash == hash && entry->size == size && (size == 0 || memcmp(entry->text, bytes, size) == 0))
            return slot;
    }
}

static void grow_slots(ttops_intern *set)
{
    free(set->slots);
    set->slot_count = set->slot_count > 0 ? set->slot_count * 2 : FIRST_SLOT_COUNT;
    set->slots = ttops_alloc(set->slot_count, sizeof *set->slots);
    for (uint32_t number = 0; number < set->entries.count; number++) {
        const ttops_interned *entry = &set->entries.items[number];
        *find_slot(set, entry->text, entry->size, entry->hash) = number + 1;
    }
}

uint32_t ttops_intern_bytes(ttops_intern *set, const void *bytes, size_t size)
{
    if (size >= UINT32_MAX || set->entries.count >= INT32_MAX)
        ttops_out_of_memory();
    if (set->entries.count >= set->slot_count / 2)
        grow_slots(set);

    uint32_t hash = ttops_hash_bytes(bytes, size, 0);
    uint32_t *slot = find_slot(set, bytes, size, hash);
    if (*slot == 0) {
        ttops_list_push(&set->entries,
                        (ttops_interned){ttops_arena_copy(&set->texts, bytes, size), (uint32_t)size, hash});
        *slot = (uint32_t)set->entries.count;
    }
    return *slot - 1;
}

uint32_t ttops_intern_find(const ttops_intern *set, const void *bytes, size_t size)
{
    uint32_t slot = set->slot_count > 0 ? *find_slot(set, bytes, size, ttops_hash_bytes(bytes, size, 0)) : 0;

    return slot > 0 ? slot - 1 : TTOPS_NONE;
}

void ttops_intern_free(ttops_intern *set)
{
    ttops_list_free(&set->entries);
    free(set->slots);
    ttops_arena_free(&set->texts);
    *set = (ttops_intern){0};
}
