/* Many small allocations that are freed together. Start from {0}; addresses are stable. */
#ifndef TTOPS_BASE_ARENA_H
#define TTOPS_BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "base/error.h"

typedef struct {
    struct ttops_arena_block *block;
    char *next;
    size_t room;
} ttops_arena;

enum { TTOPS_ARENA_ALIGNMENT = 8 }; /* enough for pointers and 64-bit numbers */

void ttops_arena_grow(ttops_arena *arena, size_t size);

static inline size_t ttops_arena_rounded(size_t size)
{
    return (size + TTOPS_ARENA_ALIGNMENT - 1) & ~(size_t)(TTOPS_ARENA_ALIGNMENT - 1);
}

/* Uninitialised. */
static inline void *ttops_arena_alloc(ttops_arena *arena, size_t size)
{
    if (size >= arena->room)
        ttops_arena_grow(arena, size);

    char *memory = arena->next;
    arena->next += ttops_arena_rounded(size);
    arena->room -= ttops_arena_rounded(size);
    return memory;
}

/* A copy of `size` bytes, with a terminator after them. */
static inline char *ttops_arena_copy(ttops_arena *arena, const void *bytes, size_t size)
{
    char *copy = ttops_arena_alloc(arena, size + 1);

    if (size > 0)
        memcpy(copy, bytes, size);
    copy[size] = '\0';
    return copy;
}

/* NULL for NULL. */
char *ttops_arena_text(ttops_arena *arena, const char *text);
char *ttops_arena_printf(ttops_arena *arena, const char *format, ...) TTOPS_PRINTF(2, 3);

/* Forgets every allocation, and keeps one block for the next ones. */
void ttops_arena_reset(ttops_arena *arena);
void ttops_arena_free(ttops_arena *arena);

#endif
