#include "base/intern.h"

enum { FIRST_SLOT_COUNT = 64, LANES = 4, STRIPE = LANES * sizeof(uint64_t), LONG_TEXT = 4 * STRIPE };

static uint64_t mix(uint64_t state, uint64_t word)
{
    state = (state ^ word) * 0x9e3779b97f4a7c15U;
    return state ^ (state >> 29);
}

/* In lanes that do not wait for each other's multiplications. */
static uint64_t mix_stripes(uint64_t state, const char *next, size_t stripes)
{
    uint64_t lanes[LANES] = {0};

    for (; stripes > 0; stripes--) {
        for (size_t i = 0; i < LANES; i++, next += sizeof(uint64_t)) {
            uint64_t word = 0;
            memcpy(&word, next, sizeof word);
            lanes[i] = mix(lanes[i], word);
        }
    }
    for (size_t i = 0; i < LANES; i++)
        state = mix(state, lanes[i]);
    return state;
}

uint32_t ttops_hash_bytes(const void *bytes, size_t size, uint32_t seed)
{
    const char *next = bytes;
    uint64_t state = mix(seed, (uint64_t)size << 32);
    uint64_t word = 0;

    if (size >= LONG_TEXT) {
        state = mix_stripes(state, next, size / STRIPE);
        next += size - size % STRIPE;
        size %= STRIPE;
    }
    for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        state = mix(state, word);
    }
    word = 0;
    if (size > 0)
        memcpy(&word, next, size);
    return (uint32_t)(mix(mix(state, word), 0) >> 32);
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

static bool grow_slots(ttops_intern *set)
{
    size_t count = set->slot_count > 0 ? set->slot_count * 2 : FIRST_SLOT_COUNT;
    uint32_t *slots = calloc(count, sizeof *slots);

    if (!slots)
        return false;
    free(set->slots);
    set->slots = slots;
    set->slot_count = count;
    for (uint32_t number = 0; number < set->entries.count; number++) {
        const ttops_interned *entry = &set->entries.items[number];
        *find_slot(set, entry->text, entry->size, entry->hash) = number + 1;
    }
    return true;
}

ttops_status ttops_intern_add(ttops_intern *set, const void *bytes, size_t size, uint32_t *number, ttops_error *err)
{
    if (size >= UINT32_MAX || set->entries.count >= INT32_MAX)
        return ttops_fail_memory(err);
    if (set->entries.count >= set->slot_count / 2 && !grow_slots(set))
        return ttops_fail_memory(err);

    uint32_t hash = ttops_hash_bytes(bytes, size, 0);
    uint32_t *slot = find_slot(set, bytes, size, hash);
    if (*slot == 0) {
        ttops_interned entry = {ttops_arena_copy(&set->texts, bytes, size), (uint32_t)size, hash};
        if (!entry.text || !ttops_list_push(&set->entries, entry))
            return ttops_fail_memory(err);
        *slot = (uint32_t)set->entries.count;
    }
    *number = *slot - 1;
    return TTOPS_OK;
}

ttops_status ttops_intern_add_text(ttops_intern *set, const char *text, uint32_t *number, ttops_error *err)
{
    return ttops_intern_add(set, text, strlen(text), number, err);
}

ttops_status ttops_intern_add_buf(ttops_intern *set, const ttops_buf *buf, uint32_t *number, ttops_error *err)
{
    return buf->failed ? ttops_fail_memory(err) : ttops_intern_add(set, buf->data, buf->size, number, err);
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
