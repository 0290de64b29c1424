#include "base/json/json.h"

enum { REPLACEMENT_CHARACTER = 0xfffd };

static void write_code_unit(ttops_buf *out, uint32_t unit)
{
    static const char hex[] = "0123456789abcdef";
    const char escape[] = {'\\',           'u', hex[unit >> 12 & 0xf], hex[unit >> 8 & 0xf], hex[unit >> 4 & 0xf],
                           hex[unit & 0xf]};

    ttops_buf_add(out, escape, sizeof escape);
}

size_t ttops_json_write_character(ttops_buf *out, const char *bytes, size_t size, ttops_json_style style)
{
    static const char short_escapes[] = {
        ['"'] = '"', ['\\'] = '\\', ['\n'] = 'n', ['\r'] = 'r', ['\t'] = 't', ['\b'] = 'b', ['\f'] = 'f'};
    uint32_t code = REPLACEMENT_CHARACTER;
    size_t length = ttops_utf8_decode(bytes, size, &code);

    if (code < sizeof short_escapes && short_escapes[code]) {
        ttops_buf_add_char(out, '\\');
        ttops_buf_add_char(out, short_escapes[code]);
    } else if (style == TTOPS_JSON_COMPACT && length > 1) {
        ttops_buf_add(out, bytes, length);
    } else if (code > 0xffff) {
        write_code_unit(out, 0xd800 + ((code - 0x10000) >> 10));
        write_code_unit(out, 0xdc00 + (code & 0x3ff));
    } else {
        write_code_unit(out, code);
    }
    return length > 0 ? length : 1;
}

static bool is_plain(char byte)
{
    return (unsigned char)(byte - ' ') <= '~' - ' ' && byte != '"' && byte != '\\';
}

static void write_escaped(ttops_buf *out, const char *text, size_t size, ttops_json_style style)
{
    size_t next = 0;

    ttops_buf_add_char(out, '"');
    while (next < size) {
        size_t end = next;
        while (end < size && is_plain(text[end]))
            end++;
        ttops_buf_add(out, text + next, end - next);
        next = end < size ? end + ttops_json_write_character(out, text + end, size - end, style) : end;
    }
    ttops_buf_add_char(out, '"');
}

static inline void write_string(ttops_buf *out, const char *text, size_t size, bool plain, ttops_json_style style)
{
    if (!plain) {
        write_escaped(out, text, size, style);
    } else {
        char *next = ttops_buf_reserve(out, size + 2);
        out->size += size + 2;
        next[0] = '"';
        memcpy(next + 1, text, size);
        next[size + 1] = '"';
    }
}

static inline void write_scalar(ttops_buf *out, const ttops_json *value, ttops_json_style style)
{
    if (value->type == TTOPS_JSON_STRING)
        write_string(out, value->text, value->size, value->plain_text, style);
    else
        ttops_buf_add(out, value->text, value->size);
}

static inline void write_separator(ttops_buf *out, char separator, ttops_json_style style)
{
    const char spaced[] = {separator, ' '};

    memcpy(ttops_buf_reserve(out, sizeof spaced), spaced, sizeof spaced);
    out->size += style == TTOPS_JSON_PYTHON ? 2 : 1;
}

static void write_container(ttops_buf *out, const ttops_json *container, ttops_json_style style)
{
    bool is_object = container->type == TTOPS_JSON_OBJECT;

    ttops_buf_add_char(out, is_object ? '{' : '[');
    for (size_t i = 0; i < container->size; i++) {
        const ttops_json *item = &container->items[i];
        if (i > 0)
            write_separator(out, ',', style);
        if (is_object) {
            write_string(out, item->key, item->key_size, item->plain_key, style);
            write_separator(out, ':', style);
        }
        if (ttops_json_is_container(item))
            write_container(out, item, style);
        else
            write_scalar(out, item, style);
    }
    ttops_buf_add_char(out, is_object ? '}' : ']');
}

void ttops_json_write(ttops_buf *out, const ttops_json *value, ttops_json_style style)
{
    if (!value)
        ttops_buf_add_text(out, "null");
    else if (ttops_json_is_container(value))
        write_container(out, value, style);
    else
        write_scalar(out, value, style);
}

const char *ttops_json_spell(ttops_buf *out, const ttops_json *value, ttops_json_style style)
{
    ttops_buf_clear(out);
    ttops_json_write(out, value, style);
    return ttops_buf_text(out);
}

void ttops_json_write_string(ttops_buf *out, const char *text, ttops_json_style style)
{
    ttops_json value = ttops_json_make_string(text);

    ttops_json_write(out, &value, style);
}

static bool is_identifier(const char *key)
{
    const char *next = key;

    while (*next == '_' || (next > key && ttops_is_digit(*next)) ||
           (ttops_lower(*next) >= 'a' && ttops_lower(*next) <= 'z'))
        next++;
    return next > key && *next == '\0';
}

void ttops_json_path_key(ttops_buf *path, const char *key)
{
    if (is_identifier(key)) {
        if (path->size > 0)
            ttops_buf_add_char(path, '.');
        ttops_buf_add_text(path, key);
    } else {
        ttops_buf_add_char(path, '[');
        ttops_json_write_string(path, key, TTOPS_JSON_COMPACT);
        ttops_buf_add_char(path, ']');
    }
}

void ttops_json_path_index(ttops_buf *path, size_t index)
{
    ttops_buf_add_char(path, '[');
    ttops_buf_add_integer(path, (int64_t)index);
    ttops_buf_add_char(path, ']');
}

void ttops_json_path_step(ttops_buf *path, const ttops_json *item, size_t index)
{
    if (item->key)
        ttops_json_path_key(path, item->key);
    else
        ttops_json_path_index(path, index);
}
