#include "base/json/indents.h"

static size_t count_spaces(const char *text, size_t most)
{
    static const char spaces[] = "        ";
    size_t count = 0;

    while (most - count >= strlen(spaces) && memcmp(text + count, spaces, strlen(spaces)) == 0)
        count += strlen(spaces);
    while (count < most && text[count] == ' ')
        count++;
    return count;
}

size_t ttops_indents_strip(ttops_indents *indents, char *bytes, size_t size)
{
    const char *end = bytes + size;
    const char *next = bytes;
    const char *newline = NULL;
    size_t kept = 0;

    while ((newline = memchr(next, '\n', (size_t)(end - next))) != NULL) {
        size_t line = (size_t)(newline + 1 - next);
        size_t left = (size_t)(end - newline - 1);
        size_t width = count_spaces(newline + 1, left < UINT8_MAX ? left : UINT8_MAX);

        memmove(bytes + kept, next, line);
        ttops_buf_add_char(&indents->widths, (char)width);
        kept += line;
        next += line + width;
    }
    memmove(bytes + kept, next, (size_t)(end - next));
    return kept + (size_t)(end - next);
}

ttops_position ttops_indents_restore(const ttops_indents *indents, ttops_position position)
{
    uint64_t newline = position.line - 2 - indents->forgotten; /* wraps for the first line, which follows none */

    if (newline < indents->widths.size)
        position.column += (uint8_t)indents->widths.data[newline];
    return position;
}

void ttops_indents_forget_before(ttops_indents *indents, uint64_t line)
{
    if (line > indents->forgotten + 2) {
        ttops_buf_consume(&indents->widths, line - 2 - indents->forgotten);
        indents->forgotten = line - 2;
    }
}
