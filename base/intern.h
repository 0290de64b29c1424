/* A set of byte strings, numbered from 0 in the order of arrival. Start from {0}. */
#ifndef TTOPS_BASE_INTERN_H
#define TTOPS_BASE_INTERN_H

#include <stdint.h>

#include "base/arena.h"
#include "base/buf.h"
#include "base/list.h"

/* The number of no entry. */
#define TTOPS_NONE UINT32_MAX

typedef struct {
    const char *text; /* terminated, and at a stable address */
    uint32_t size, hash;
} ttops_interned;

typedef struct {
    TTOPS_LIST(ttops_interned) entries;
    uint32_t *slots; /* open addressing: an entry's number plus one, or 0 */
    size_t slot_count;
    ttops_arena texts;
} ttops_intern;

/* Gives the number of these bytes. They are new when it equals the count before the call. */
uint32_t ttops_intern_bytes(ttops_intern *set, const void *bytes, size_t size);

static inline uint32_t ttops_intern_string(ttops_intern *set, const char *text)
{
    return ttops_intern_bytes(set, text, strlen(text));
}

static inline uint32_t ttops_intern_buf(ttops_intern *set, const ttops_buf *buf)
{
    return ttops_intern_bytes(set, buf->data, buf->size);
}

/* TTOPS_NONE when absent. */
uint32_t ttops_intern_find(const ttops_intern *set, const void *bytes, size_t size);
void ttops_intern_free(ttops_intern *set);

static inline size_t ttops_intern_count(const ttops_intern *set)
{
    return set->entries.count;
}

static inline const char *ttops_intern_text(const ttops_intern *set, size_t number)
{
    return set->entries.items[number].text;
}

/* A fast hash that is not cryptographic and never stored. */
uint32_t ttops_hash_bytes(const void *bytes, size_t size, uint32_t seed);

#endif
