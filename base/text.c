#include "base/text.h"

ttops_span ttops_span_trim(ttops_span span)
{
    while (span.size > 0 && ttops_is_space(span.data[0]))
        span = (ttops_span){span.data + 1, span.size - 1};
    while (span.size > 0 && ttops_is_space(span.data[span.size - 1]))
        span.size--;
    return span;
}

bool ttops_span_split(ttops_span *rest, char separator, ttops_span *piece)
{
    if (!rest->data)
        return false;

    const char *end = memchr(rest->data, separator, rest->size);
    *piece = (ttops_span){rest->data, end ? (size_t)(end - rest->data) : rest->size};
    *rest = end ? (ttops_span){end + 1, rest->size - piece->size - 1} : (ttops_span){0};
    return true;
}

bool ttops_ends_with(const char *text, const char *suffix)
{
    size_t size = strlen(text);
    size_t suffix_size = strlen(suffix);

    return size >= suffix_size && strcmp(text + size - suffix_size, suffix) == 0;
}

bool ttops_made_of(const char *text, const char *allowed)
{
    return text[0] != '\0' && text[strspn(text, allowed)] == '\0';
}

int ttops_text_order(const char *left, const char *right)
{
    return left && right ? strcmp(left, right) : (left != NULL) - (right != NULL);
}

bool ttops_parse_integer(ttops_span text, int64_t *value)
{
    bool negative = text.size > 0 && text.data[0] == '-';
    size_t first = negative || (text.size > 0 && text.data[0] == '+') ? 1 : 0;
    int64_t total = 0;

    if (first == text.size)
        return false;
    for (size_t i = first; i < text.size; i++) {
        int digit = text.data[i] - '0';
        if (!ttops_is_digit(text.data[i]) || __builtin_mul_overflow(total, 10, &total) ||
            __builtin_add_overflow(total, negative ? -digit : digit, &total))
            return false;
    }
    *value = total;
    return true;
}

bool ttops_is_ascii(ttops_span text)
{
    const uint64_t ones = 0x0101010101010101U;
    uint64_t seen = 0; /* adding one takes DEL into the top bit too */
    size_t i = 0;

    for (uint64_t word = 0; i + sizeof word <= text.size; i += sizeof word) {
        memcpy(&word, text.data + i, sizeof word);
        seen |= word | (word + ones);
    }
    for (; i < text.size; i++)
        seen |= (unsigned char)text.data[i] | ((unsigned char)text.data[i] + 1U);
    return (seen & ones << 7) == 0;
}

size_t ttops_utf8_decode(const char *bytes, size_t size, uint32_t *code_point)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned char lead = (unsigned char)bytes[0];

    if (lead < 0x80) {
        *code_point = lead;
        return 1;
    }
    size_t length = 2 + (size_t)(lead >= 0xe0) + (size_t)(lead >= 0xf0);
    if (lead < 0xc0 || lead > 0xf4 || length > size)
        return 0;

    uint32_t code = lead & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if (((unsigned char)bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | ((unsigned char)bytes[i] & 0x3fU);
    }
    if (code < smallest[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
        return 0;
    *code_point = code;
    return length;
}

static size_t smaller(size_t left, size_t right)
{
    return left < right ? left : right;
}

enum { LONGEST_WORD = 96 };

/* Insertions, deletions, substitutions and swaps of neighbours, without regard to case. */
static size_t edit_distance(ttops_span left, ttops_span right)
{
    size_t rows[3][LONGEST_WORD + 1] = {{0}};

    for (size_t i = 0; i <= left.size; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        for (size_t j = 0; j <= right.size; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            bool differ = ttops_lower(left.data[i - 1]) != ttops_lower(right.data[j - 1]);
            row[j] = smaller(smaller(above[j], row[j - 1]) + 1, above[j - 1] + differ);
            if (i > 1 && j > 1 && left.data[i - 1] == right.data[j - 2] && left.data[i - 2] == right.data[j - 1])
                row[j] = smaller(row[j], rows[(i + 1) % 3][j - 2] + 1);
        }
    }
    return rows[left.size % 3][right.size];
}

void ttops_suggestion_offer(ttops_suggestion *suggestion, const char *known)
{
    ttops_span typed = ttops_span_of(suggestion->typed);

    if (typed.size > LONGEST_WORD || strlen(known) > LONGEST_WORD)
        return;

    size_t distance = edit_distance(typed, ttops_span_of(known));
    bool close = distance <= smaller((typed.size + 2) / 3, 3) || (typed.size >= 4 && strstr(known, suggestion->typed));
    if (close && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = known;
        suggestion->distance = distance;
    }
}

void ttops_suggestion_hint(const ttops_suggestion *suggestion, const char *otherwise, ttops_error *err)
{
    if (suggestion->best)
        ttops_error_hint(err, "did you mean '%s'?", suggestion->best);
    else
        ttops_error_hint(err, "%s", otherwise);
}
