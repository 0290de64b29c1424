#include "base/buf.h"

#include <stdio.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 128 };

void ttops_buf_grow(ttops_buf *buf, size_t extra)
{
    if (extra >= SIZE_MAX / 4 - buf->size)
        ttops_out_of_memory();
    if (buf->capacity == 0)
        buf->capacity = FIRST_CAPACITY;
    while (buf->capacity <= buf->size + extra)
        buf->capacity *= 2;
    buf->data = ttops_resize(buf->data, buf->capacity, 1);
}

void ttops_buf_add_repeated(ttops_buf *buf, char byte, size_t times)
{
    memset(ttops_buf_reserve(buf, times), byte, times);
    buf->size += times;
}

void ttops_buf_add_integer(ttops_buf *buf, int64_t value)
{
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    size_t length = value < 0 ? 2 : 1;

    for (uint64_t rest = magnitude; rest >= 10; rest /= 10)
        length++;
    *ttops_buf_reserve(buf, length) = '-'; /* which the first digit of a positive number replaces */
    buf->size += length;

    char *digit = buf->data + buf->size;
    do {
        *--digit = (char)('0' + magnitude % 10);
        magnitude /= 10;
    } while (magnitude > 0);
}

void ttops_buf_vprintf(ttops_buf *buf, const char *format, va_list arguments)
{
    va_list measured;

    va_copy(measured, arguments);
    int size = vsnprintf(NULL, 0, format, measured);
    va_end(measured);

    if (size < 0 || vsnprintf(ttops_buf_reserve(buf, (size_t)size), (size_t)size + 1, format, arguments) != size)
        ttops_out_of_memory();
    buf->size += (size_t)size;
}

void ttops_buf_printf(ttops_buf *buf, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    ttops_buf_vprintf(buf, format, arguments);
    va_end(arguments);
}

const char *ttops_buf_text(ttops_buf *buf)
{
    if (!buf->data)
        return "";
    buf->data[buf->size] = '\0';
    return buf->data;
}

void ttops_buf_consume(ttops_buf *buf, size_t size)
{
    if (size == 0)
        return;
    buf->size -= size;
    memmove(buf->data, buf->data + size, buf->size);
}

void ttops_buf_free(ttops_buf *buf)
{
    free(buf->data);
    *buf = (ttops_buf){0};
}
