/* Small questions about strings. All are independent of the locale. */
#ifndef TTOPS_BASE_TEXT_H
#define TTOPS_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/error.h"

#define TTOPS_SPACES " \t\n\r\v\f"
#define TTOPS_DIGITS "0123456789"
#define TTOPS_HEX_DIGITS "0123456789abcdefABCDEF"

/* Part of a string; not terminated. */
typedef struct {
    const char *data;
    size_t size;
} ttops_span;

static inline ttops_span ttops_span_of(const char *text)
{
    return (ttops_span){text, strlen(text)};
}

static inline bool ttops_span_is(ttops_span span, const char *text)
{
    return span.size == strlen(text) && memcmp(span.data, text, span.size) == 0;
}

ttops_span ttops_span_trim(ttops_span span);
/* Takes the next piece off *rest. False when none is left; "a," has two pieces and "" has one. */
bool ttops_span_split(ttops_span *rest, char separator, ttops_span *piece);

static inline bool ttops_is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static inline bool ttops_is_space(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static inline char ttops_lower(char byte)
{
    return (char)(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte);
}

static inline bool ttops_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool ttops_ends_with(const char *text, const char *suffix);
/* Whether `text` is not empty and has only bytes of `allowed`. */
bool ttops_made_of(const char *text, const char *allowed);
/* strcmp, with NULL before every string. */
int ttops_text_order(const char *left, const char *right);

/* Decimal digits with an optional sign, and nothing else. False on overflow. */
TTOPS_MUST_CHECK bool ttops_parse_integer(ttops_span text, int64_t *value);

/* Whether all bytes are below DEL. */
bool ttops_is_ascii(ttops_span text);

/* Whether a byte of UTF-8 is not the first of its character. */
static inline bool ttops_utf8_continues(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

/* Decodes one character and returns its size, or 0 for bytes that are not strict UTF-8. `size` is at least 1. */
size_t ttops_utf8_decode(const char *bytes, size_t size, uint32_t *code_point);

/* Control characters, line separators, and the marks that reorder text. */
static inline bool ttops_is_control(uint32_t code)
{
    return code < ' ' || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

static inline const char *ttops_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/* Finds the known word that a mistyped one most probably meant: set `typed`, offer each word, then read `best`. */
typedef struct {
    const char *typed;
    const char *best; /* NULL when nothing is close */
    size_t distance;
} ttops_suggestion;

void ttops_suggestion_offer(ttops_suggestion *suggestion, const char *known);
/* Hints at the best word if there is one, else at `otherwise`. */
void ttops_suggestion_hint(const ttops_suggestion *suggestion, const char *otherwise, ttops_error *err);

#endif
