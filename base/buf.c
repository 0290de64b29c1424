#include "base/buf.h"

#include <stdio.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 128 };

bool ttops_buf_grow(ttops_buf *buf, size_t extra)
{
    if (buf->failed || extra >= SIZE_MAX / 4 - buf->size) {
        buf->failed = true;
        return false;
    }
    size_t capacity = buf->capacity > 0 ? buf->capacity : FIRST_CAPACITY;
    while (capacity <= buf->size + extra)
        capacity *= 2;

    char *data = realloc(buf->data, capacity);
    if (!data) {
        buf->failed = true;
        return false;
    }
    buf->data = data;
    buf->capacity = capacity;
    return true;
}

void ttops_buf_add_repeated(ttops_buf *buf, char byte, size_t times)
{
    if (ttops_buf_reserve(buf, times)) {
        memset(buf->data + buf->size, byte, times);
        buf->size += times;
    }
}

void ttops_buf_add_integer(ttops_buf *buf, int64_t value)
{
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    size_t length = value < 0 ? 2 : 1;

    for (uint64_t rest = magnitude; rest >= 10; rest /= 10)
        length++;
    if (!ttops_buf_reserve(buf, length))
        return;
    if (value < 0)
        buf->data[buf->size] = '-';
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

    if (size >= 0 && ttops_buf_reserve(buf, (size_t)size) &&
        vsnprintf(buf->data + buf->size, (size_t)size + 1, format, arguments) == size)
        buf->size += (size_t)size;
    else
        buf->failed = true;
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
