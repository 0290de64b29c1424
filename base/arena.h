/* Many small allocations that are freed together. Start from {0}; addresses are stable.
 * A failed allocation returns NULL and sets `failed`, which stays set. */
#ifndef TTOPS_BASE_ARENA_H
#define TTOPS_BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

typedef struct {
    struct ttops_arena_block *block;
    char *next;
    size_t room;
    bool failed;
} ttops_arena;

/* Uninitialised, and aligned for pointers and 64-bit numbers. */
void *ttops_arena_alloc(ttops_arena *arena, size_t size);
/* A copy of `size` bytes, with a terminator after them. */
char *ttops_arena_copy(ttops_arena *arena, const void *bytes, size_t size);
char *ttops_arena_text(ttops_arena *arena, const char *text);

TTOPS_MUST_CHECK static inline ttops_status ttops_arena_status(const ttops_arena *arena, ttops_error *err)
{
    return arena->failed ? ttops_fail_memory(err) : TTOPS_OK;
}

/* Forgets every allocation, and keeps one block for the next ones. */
void ttops_arena_reset(ttops_arena *arena);
void ttops_arena_free(ttops_arena *arena);

#endif
