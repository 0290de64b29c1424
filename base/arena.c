#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_SIZE = 64 * 1024 };

struct ttops_arena_block {
    struct ttops_arena_block *older;
    size_t size;
    _Alignas(TTOPS_ARENA_ALIGNMENT) char bytes[];
};

bool ttops_arena_grow(ttops_arena *arena, size_t size)
{
    size_t room = size < BLOCK_SIZE ? BLOCK_SIZE : ttops_arena_rounded(size);
    struct ttops_arena_block *block = size < SIZE_MAX / 2 ? malloc(sizeof *block + room) : NULL;

    if (!block) {
        arena->failed = true;
        return false;
    }
    block->older = arena->block;
    block->size = room;
    arena->block = block;
    arena->next = block->bytes;
    arena->room = room;
    return true;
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
