/* A growing run of bytes. Start from {0}. */
#ifndef TTOPS_BASE_BUF_H
#define TTOPS_BASE_BUF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"

typedef struct {
    char *data;
    size_t size, capacity;
} ttops_buf;

void ttops_buf_grow(ttops_buf *buf, size_t extra);

/* Makes room for `extra` more bytes and a terminator, and returns where they go. */
static inline char *ttops_buf_reserve(ttops_buf *buf, size_t extra)
{
    if (!buf->data || extra >= buf->capacity - buf->size)
        ttops_buf_grow(buf, extra);
    return buf->data + buf->size;
}

static inline void ttops_buf_add(ttops_buf *buf, const void *bytes, size_t size)
{
    char *end = ttops_buf_reserve(buf, size);

    buf->size += size;
    if (size > 0)
        memcpy(end, bytes, size);
}

static inline void ttops_buf_add_char(ttops_buf *buf, char byte)
{
    char *end = ttops_buf_reserve(buf, 1);

    buf->size++;
    *end = byte;
}

static inline void ttops_buf_add_text(ttops_buf *buf, const char *text)
{
    ttops_buf_add(buf, text, strlen(text));
}

static inline void ttops_buf_clear(ttops_buf *buf)
{
    buf->size = 0;
}

void ttops_buf_add_repeated(ttops_buf *buf, char byte, size_t times);
void ttops_buf_add_integer(ttops_buf *buf, int64_t value);
void ttops_buf_printf(ttops_buf *buf, const char *format, ...) TTOPS_PRINTF(2, 3);
void ttops_buf_vprintf(ttops_buf *buf, const char *format, va_list arguments) TTOPS_PRINTF(2, 0);

/* The contents as a C string, valid until the next change. Never NULL. */
const char *ttops_buf_text(ttops_buf *buf);

/* Likewise, with no terminator. */
static inline ttops_span ttops_buf_span(const ttops_buf *buf)
{
    return (ttops_span){buf->data ? buf->data : "", buf->size};
}

/* Drops the first `size` bytes. */
void ttops_buf_consume(ttops_buf *buf, size_t size);

void ttops_buf_free(ttops_buf *buf);

#endif
