#include "base/arena.h"

#include "base/buf.h"

enum { BLOCK_SIZE = 64 * 1024 };

struct ttops_arena_block {
    struct ttops_arena_block *older;
    size_t size;
    _Alignas(TTOPS_ARENA_ALIGNMENT) char bytes[];
};

void ttops_arena_grow(ttops_arena *arena, size_t size)
{
    if (size >= SIZE_MAX / 2)
        ttops_out_of_memory();

    size_t room = size < BLOCK_SIZE ? BLOCK_SIZE : ttops_arena_rounded(size);
    struct ttops_arena_block *block = ttops_resize(NULL, sizeof *block + room, 1);

    block->older = arena->block;
    block->size = room;
    arena->block = block;
    arena->next = block->bytes;
    arena->room = room;
}

char *ttops_arena_text(ttops_arena *arena, const char *text)
{
    return text ? ttops_arena_copy(arena, text, strlen(text)) : NULL;
}

char *ttops_arena_printf(ttops_arena *arena, const char *format, ...)
{
    ttops_buf text = {0};
    va_list arguments;

    va_start(arguments, format);
    ttops_buf_vprintf(&text, format, arguments);
    va_end(arguments);

    char *copy = ttops_arena_copy(arena, text.data, text.size);
    ttops_buf_free(&text);
    return copy;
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
