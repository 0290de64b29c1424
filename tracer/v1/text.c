/* Upstream mends this text with regular expressions. Here one pass does the same, and leaves strings alone. */
#include "tracer/v1/text.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/json/json.h"

typedef struct {
    const char *next;
    ttops_arena *arena;
    ttops_buf json;
    bool is_braced_list[TTOPS_V1_MAX_DEPTH]; /* for each open bracket */
    size_t depth;
} mender;

static const char *after_spaces(const char *text)
{
    return text + strspn(text, TTOPS_SPACES);
}

static void copy_up_to(mender *text, const char *end)
{
    ttops_buf_add(&text->json, text->next, (size_t)(end - text->next));
    text->next = end;
}

static void copy_string(mender *text)
{
    const char *end = text->next + 1;

    while (*end != '\0' && *end != '"')
        end += end[0] == '\\' && end[1] != '\0' ? 2 : 1;
    copy_up_to(text, *end == '"' ? end + 1 : end);
}

static bool mend_null(mender *text)
{
    static const char *const spellings[] = {"{...}", "std::nullopt", "nullopt"};

    for (size_t i = 0; i < TTOPS_COUNT(spellings); i++) {
        if (*text->next == spellings[i][0] && ttops_starts_with(text->next, spellings[i])) {
            ttops_buf_add_text(&text->json, "null");
            text->next += strlen(spellings[i]);
            return true;
        }
    }
    return false;
}

/* "compute_grid":8,8 becomes "compute_grid":[8,8]. */
static void mend_bare_list(mender *text)
{
    const char *start = after_spaces(text->next);
    const char *first_end = start + strspn(start, TTOPS_DIGITS);
    const char *end = first_end;

    while (end > start && *end == ',' && ttops_is_digit(*after_spaces(end + 1))) {
        end = after_spaces(end + 1);
        end += strspn(end, TTOPS_DIGITS);
    }
    if (end == first_end)
        return;
    ttops_buf_add_char(&text->json, '[');
    copy_up_to(text, end);
    ttops_buf_add_char(&text->json, ']');
}

/* Whether a C++ printer would write a double just so: as a stream does at some precision, as std::to_string() or
 * std::scientific does, or in the fewest digits. */
static bool is_printed_double(ttops_arena *arena, ttops_span text)
{
    double number = strtod(text.data, NULL);
    char printed[DBL_MAX_10_EXP + sizeof "-0.000000"];

    for (int precision = 1; precision <= DBL_DECIMAL_DIG; precision++)
        if (snprintf(printed, sizeof printed, "%.*g", precision, number) > 0 && ttops_span_is(text, printed))
            return true;
    if ((snprintf(printed, sizeof printed, "%f", number) > 0 && ttops_span_is(text, printed)) ||
        (snprintf(printed, sizeof printed, "%e", number) > 0 && ttops_span_is(text, printed)))
        return true;

    ttops_json shortest = ttops_json_make_double(arena, number);
    return shortest.type == TTOPS_JSON_FLOAT && ttops_span_is(text, shortest.text);
}

/* False for what only looks like a number, such as the commit 12e4567 or the version 1.10. Parsing would lose it. */
static bool copy_number(mender *text)
{
    ttops_span number = {text->next, strspn(text->next, TTOPS_DIGITS "+-.eE")};
    bool is_integer = strspn(text->next, TTOPS_DIGITS) == number.size;

    copy_up_to(text, number.data + number.size);
    return is_integer || is_printed_double(text->arena, number);
}

/* Braces around anything but members hold a list. */
static bool open_bracket(mender *text)
{
    char bracket = *text->next++;
    char first = *after_spaces(text->next);
    bool is_braced_list = bracket == '{' && first != '"' && first != '}';

    if (text->depth == TTOPS_V1_MAX_DEPTH)
        return false;
    text->is_braced_list[text->depth++] = is_braced_list;
    ttops_buf_add_char(&text->json, (char)(is_braced_list ? '[' : bracket));
    return true;
}

/* The range {..} - {..} becomes its two corners. */
static bool close_bracket(mender *text)
{
    char bracket = *text->next++;
    const char *dash = after_spaces(text->next);

    if (text->depth == 0)
        return false;
    text->depth--;
    ttops_buf_add_char(&text->json, (char)(bracket == '}' && text->is_braced_list[text->depth] ? ']' : bracket));
    if (bracket == '}' && *dash == '-' && *after_spaces(dash + 1) == '{') {
        ttops_buf_add_char(&text->json, ',');
        text->next = dash + 1;
    }
    return true;
}

static bool mend_token(mender *text)
{
    if (mend_null(text))
        return true;
    if (ttops_is_digit(*text->next))
        return copy_number(text);
    switch (*text->next) {
    case '{':
    case '[':
        return open_bracket(text);
    case '}':
    case ']':
        return close_bracket(text);
    case '"':
        copy_string(text);
        return true;
    case ':':
        copy_up_to(text, text->next + 1);
        mend_bare_list(text);
        return true;
    default:
        copy_up_to(text, text->next + 1);
        return true;
    }
}

/* The parser's offsets are into the mended text, and would point nowhere in the file. */
static void relocate(ttops_json *value, uint32_t offset)
{
    value->offset = offset;
    for (size_t i = 0; i < ttops_json_count(value); i++)
        relocate((ttops_json *)&value->items[i], offset); /* just parsed, so nothing shares it */
}

static bool parse(ttops_arena *arena, const char *written, uint32_t offset, ttops_json *value)
{
    mender text = {.next = written, .arena = arena};
    ttops_status status = TTOPS_OK;
    ttops_error ignored;

    while (status == TTOPS_OK && *text.next != '\0')
        status = mend_token(&text) ? ttops_buf_status(&text.json, &ignored) : TTOPS_INPUT;
    if (status == TTOPS_OK)
        status = ttops_json_parse(arena, "", ttops_span_of(ttops_buf_text(&text.json)), value, &ignored);
    if (status == TTOPS_OK)
        relocate(value, offset);
    arena->failed |= status == TTOPS_IO;
    ttops_buf_free(&text.json);
    return status == TTOPS_OK;
}

bool ttops_v1_parse_value(ttops_arena *arena, const ttops_json *string, ttops_json *value)
{
    return parse(arena, string->text, string->offset, value);
}

const char *ttops_v1_element_name(ttops_arena *arena, const char *text)
{
    if (!ttops_starts_with(text, "{\"arg"))
        return NULL;

    const char *name = text + strlen("{\"");
    size_t digits = strspn(name + strlen("arg"), TTOPS_DIGITS);
    size_t size = strlen("arg") + digits;
    return digits > 0 && name[size] == '"' ? ttops_arena_copy(arena, name, size) : NULL;
}

/* A list of tensors was put in quotes without escaping its own: {"arg0": "[{"Tensor": ...}]"}. */
static const char *without_outer_quotes(ttops_arena *arena, const char *text)
{
    const char *colon = strchr(text, ':');
    const char *opening = colon ? after_spaces(colon + 1) : "";

    if (opening[0] != '"' || (opening[1] != '[' && opening[1] != '{') || !ttops_ends_with(opening, "\"}"))
        return NULL;

    char *bare = ttops_arena_text(arena, text);
    if (bare)
        bare[opening - text] = bare[strlen(text) - strlen("\"}")] = ' ';
    return bare;
}

bool ttops_v1_parse_element(ttops_arena *arena, const ttops_json *string, ttops_json *element)
{
    if (!ttops_v1_parse_value(arena, string, element)) {
        const char *bare = without_outer_quotes(arena, string->text);
        if (!bare || !parse(arena, bare, string->offset, element))
            return false;
    }
    return element->type == TTOPS_JSON_OBJECT;
}
