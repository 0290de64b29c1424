#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 8, BLOCK_SIZE = 64 * 1024 };

struct ttops_arena_block {
    struct ttops_arena_block *older;
    size_t size;
    _Alignas(ALIGNMENT) char bytes[];
};

static size_t aligned(size_t size)
{
    return (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
}

static bool add_block(ttops_arena *arena, size_t needed)
{
    size_t size = needed < BLOCK_SIZE ? BLOCK_SIZE : aligned(needed);
    struct ttops_arena_block *block = needed < SIZE_MAX / 2 ? malloc(sizeof *block + size) : NULL;

    if (!block) {
        arena->failed = true;
        return false;
    }
    block->older = arena->block;
    block->size = size;
    arena->block = block;
    arena->next = block->bytes;
    arena->room = size;
    return true;
}

void *ttops_arena_alloc(ttops_arena *arena, size_t size)
{
    if (size >= arena->room && !add_block(arena, size))
        return NULL;

    void *memory = arena->next;
    arena->next += aligned(size);
    arena->room -= aligned(size);
    return memory;
}

char *ttops_arena_copy(ttops_arena *arena, const void *bytes, size_t size)
{
    char *copy = ttops_arena_alloc(arena, size + 1);

    if (!copy)
        return NULL;
    if (size > 0)
        memcpy(copy, bytes, size);
    copy[size] = '\0';
    return copy;
}

char *ttops_arena_text(ttops_arena *arena, const char *text)
{
    return ttops_arena_copy(arena, text, strlen(text));
}

static void free_blocks(struct ttops_arena_block *block)
{
    while (block) {
        struct ttops_arena_block *older = block->older;
        free(block);
        block = older;
    }
}

void ttops_arena_reset(ttops_arena *arena)
{
    if (!arena->block)
        return;
    free_blocks(arena->block->older);
    arena->block->older = NULL;
    arena->next = arena->block->bytes;
    arena->room = arena->block->size;
}

void ttops_arena_free(ttops_arena *arena)
{
    free_blocks(arena->block);
    *arena = (ttops_arena){0};
}
