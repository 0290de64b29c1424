#include "base/io/io.h"

#include <string.h>

/* Counts the bytes that equal `wanted` under `mask`, in fixed blocks that the compiler turns into vector code. */
static size_t count_bytes(const char *bytes, size_t size, uint8_t mask, uint8_t wanted)
{
    enum { BLOCK = 128 };
    const uint8_t *next = (const uint8_t *)bytes;
    size_t total = 0;

    for (; size >= BLOCK; size -= BLOCK, next += BLOCK) {
        uint8_t found = 0;
        for (size_t i = 0; i < BLOCK; i++)
            found = (uint8_t)(found + ((next[i] & mask) == wanted));
        total += found;
    }
    for (size_t i = 0; i < size; i++)
        total += (next[i] & mask) == wanted;
    return total;
}

ttops_position ttops_position_after(ttops_position start, const char *bytes, size_t size)
{
    const char *last_newline = size > 0 ? memrchr(bytes, '\n', size) : NULL;

    if (last_newline) {
        size_t whole_lines = (size_t)(last_newline - bytes) + 1;
        start = (ttops_position){start.line + count_bytes(bytes, whole_lines, 0xff, '\n'), 1};
        bytes += whole_lines;
        size -= whole_lines;
    }
    start.column += size - count_bytes(bytes, size, 0xc0, 0x80);
    return start;
}
