#include <math.h>
#include <strings.h>

#include "tracer/condition/private.h"

/* In lower case, and without the bytes of `unwanted`. */
static char *folded(ttops_arena *arena, const char *text, const char *unwanted)
{
    char *copy = ttops_arena_alloc(arena, strlen(text) + 1);
    char *end = copy;

    for (; *text != '\0'; text++)
        if (unwanted[0] == '\0' || !strchr(unwanted, *text))
            *end++ = ttops_lower(*text);
    *end = '\0';
    return copy;
}

static bool read_number(ttops_arena *arena, const char *text, ttops_value *value)
{
    const char *digits = text + (text[0] == '-' || text[0] == '+');
    int64_t integer = 0;
    char *end = NULL;

    if (ttops_made_of(digits, TTOPS_DIGITS)) { /* of any size, so the text stays */
        while (digits[0] == '0' && digits[1] != '\0')
            digits++;
        value->number = ttops_parse_integer(ttops_span_of(text), &integer) ? (double)integer : strtod(text, NULL);
        value->text = value->number < 0 ? ttops_arena_printf(arena, "-%s", digits) : digits;
        return true;
    }
    if (!ttops_made_of(digits, TTOPS_DIGITS ".eE+-") && strcasecmp(digits, "inf") != 0)
        return false;

    double number = strtod(text, &end);
    if (*end != '\0')
        return false;
    value->number = number == 0 ? 0 : number;
    if (isinf(number) || (number == floor(number) && fabs(number) < 0x1p64))
        value->text = ttops_arena_printf(arena, "%.0f", value->number);
    else
        value->text = ttops_json_make_double(arena, number).text;
    return true;
}

/* Lists of integers, which may be nested: "(1,2,)" is "[1, 2]". NULL for anything else. */
static const char *list_text(ttops_arena *arena, const char *text)
{
    if ((text[0] != '[' && text[0] != '(') || !ttops_made_of(text, TTOPS_DIGITS "[](), -"))
        return NULL;

    char *list = ttops_arena_alloc(arena, strlen(text) * strlen("0, ") + 1);
    char *end = list;
    int64_t depth = 0;
    for (const char *next = text; *next != '\0'; next++) {
        if (*next == ',' || *next == ' ')
            continue;
        if (depth == 0 && next != text)
            return NULL;
        if (*next == ']' || *next == ')') {
            *end++ = ']';
            depth--;
            continue;
        }

        bool opens = *next == '[' || *next == '(';
        if (end > list && end[-1] != '[' && (opens || !strchr(TTOPS_DIGITS "-", next[-1])))
            end = stpcpy(end, ", ");
        *end++ = (char)(opens ? '[' : *next);
        depth += opens;
    }
    *end = '\0';
    return depth == 0 ? list : NULL;
}

/* The BFLOAT16 of DataType.BFLOAT16, tt::DataType::BFLOAT16 or ttnn.bfloat16; or else all of `text`. */
static const char *without_enum_type(const char *text, uint32_t *enumeration)
{
    ttops_span type = {0};
    const char *part = text;

    for (const char *next = text; *next != '\0'; next++) {
        if (ttops_is_key_byte(*next))
            continue;
        if (next == part || (*next != '.' && !ttops_starts_with(next, "::")))
            return text;
        type = (ttops_span){part, (size_t)(next - part)};
        next += *next == ':';
        part = next + 1;
    }
    if (type.size == 0 || *part == '\0' || ttops_is_digit(*part) || ttops_is_digit(type.data[0]))
        return text;
    *enumeration = ttops_enum_of_type(type);

    bool is_type = *enumeration != 0 || ttops_lower(type.data[0]) != type.data[0];
    return is_type || (type.size == strlen("ttnn") && strncasecmp(type.data, "ttnn", type.size) == 0) ||
                   (type.size == strlen("torch") && strncasecmp(type.data, "torch", type.size) == 0)
               ? part
               : text;
}

ttops_value ttops_text_value(ttops_arena *arena, const char *text)
{
    ttops_value value = {.type = TTOPS_VALUE_NUMBER};

    text = without_enum_type(text, &value.enumeration);
    if (read_number(arena, text, &value))
        return value;
    if ((value.text = list_text(arena, text)) != NULL)
        return (ttops_value){value.text, TTOPS_VALUE_LIST};
    value.type = TTOPS_VALUE_TEXT;
    value.text = folded(arena, text, "");
    if (strcmp(value.text, "none") == 0 || strcmp(value.text, "null") == 0)
        return (ttops_value){"none", TTOPS_VALUE_NONE};
    if (strcmp(value.text, "true") == 0 || strcmp(value.text, "false") == 0)
        value.enumeration = TTOPS_ENUM_BOOLEAN;
    return value;
}

/* "['PlacementShard(2)', 'PlacementReplicate']" is "shard(2),replicate". It equals that, each part, and "shard". */
ttops_value ttops_placement_value(ttops_arena *arena, const char *text)
{
    char *whole = folded(arena, text, "[]'\" ");
    char *end = whole;
    size_t count = 1;
    ttops_span part;

    for (const char *next = whole; *next != '\0';) {
        if ((end == whole || end[-1] == ',') && ttops_starts_with(next, "placement")) {
            next += strlen("placement");
        } else {
            count += *next == ',';
            *end++ = *next++;
        }
    }
    *end = '\0';

    const char **names = (const char **)ttops_arena_alloc(arena, (2 * count + 2) * sizeof *names);
    const char **name = names;
    *name++ = whole;
    for (ttops_span rest = ttops_span_of(whole); ttops_span_split(&rest, ',', &part);) {
        const char *bracket = memchr(part.data, '(', part.size);
        if (count > 1)
            *name++ = ttops_arena_copy(arena, part.data, part.size);
        if (bracket)
            *name++ = ttops_arena_copy(arena, part.data, (size_t)(bracket - part.data));
    }
    *name = NULL;
    return (ttops_value){.text = whole, .enumeration = ttops_enum_of_type(ttops_span_of("Placement")), .names = names};
}

/* These two follow the schema's hardware_matches() and mesh_matches(). */

const char *ttops_hardware_key(ttops_arena *arena, const char *text)
{
    return folded(arena, text, " ");
}

const char *ttops_mesh_key(ttops_arena *arena, const char *text)
{
    char *key = folded(arena, text, " []{}()");

    for (char *comma = key; (comma = strchr(comma, ',')) != NULL;)
        *comma = 'x';
    return key;
}

static ttops_value value_with_names(ttops_arena *arena, const char *text, const char *const *names, size_t size)
{
    return (ttops_value){.text = ttops_arena_text(arena, text),
                         .names = memcpy(ttops_arena_alloc(arena, size), (const void *)names, size)};
}

ttops_value ttops_hardware_value(ttops_arena *arena, const char *board, const char *series, const char *name)
{
    const char *names[] = {ttops_hardware_key(arena, name), ttops_hardware_key(arena, board),
                           series ? ttops_hardware_key(arena, series) : NULL, NULL};

    return value_with_names(arena, name, names, sizeof names);
}

ttops_value ttops_mesh_value(ttops_arena *arena, const char *name)
{
    const char *names[] = {ttops_mesh_key(arena, name), NULL};

    return value_with_names(arena, name, names, sizeof names);
}

bool ttops_value_is(const ttops_value *value, const char *text)
{
    for (const char *const *name = value->names; name && *name; name++)
        if (strcmp(*name, text) == 0)
            return true;
    return !value->names && strcmp(value->text, text) == 0;
}

const ttops_json *ttops_unwrapped(ttops_arena *arena, const ttops_json *json)
{
    if (ttops_json_get(json, "type")) {
        const ttops_json *inner = ttops_json_get(json, "repr");
        inner = inner ? inner : ttops_json_get(json, "value");
        json = inner && inner->type != TTOPS_JSON_OBJECT ? inner : json;
    }
    if (json->type != TTOPS_JSON_STRING || json->size == 0 || !strchr("])", json->text[json->size - 1]))
        return json;

    const char *bracket = strstr(json->text, "Shape([");
    ttops_json text = *json;
    if (bracket)
        text = ttops_json_make_string(
            ttops_arena_copy(arena, bracket + strlen("Shape("), strlen(bracket) - strlen("Shape()")));

    const char *spelled = list_text(arena, text.text);
    ttops_json *list = ttops_arena_alloc(arena, sizeof *list);
    ttops_error ignored;
    return spelled && ttops_json_parse(arena, "a list", ttops_span_of(spelled), list, &ignored) == TTOPS_OK ? list
                                                                                                            : json;
}

static bool is_integer_list(const ttops_json *json)
{
    for (size_t i = 0; i < ttops_json_count(json); i++)
        if (json->items[i].type != TTOPS_JSON_INTEGER && !is_integer_list(&json->items[i]))
            return false;
    return json->type == TTOPS_JSON_ARRAY;
}

void ttops_add_values(ttops_arena *arena, const char *key, const ttops_json *json, ttops_values *values)
{
    json = ttops_unwrapped(arena, json);
    if (is_integer_list(json)) {
        ttops_list_push(values, (ttops_value){ttops_spelled(arena, json, TTOPS_JSON_PYTHON), TTOPS_VALUE_LIST});
    } else if (json->type == TTOPS_JSON_ARRAY) {
        for (size_t i = 0; i < json->size; i++)
            ttops_add_values(arena, key, &json->items[i], values);
    } else if (json->type == TTOPS_JSON_OBJECT) {
        const char *type = ttops_is_tensor(json) ? "tensor" : ttops_json_get_string(json, "type");
        ttops_value value = ttops_text_value(arena, type ? type : "object");
        value.spelling = type;
        ttops_list_push(values, value);
    } else if (json->type != TTOPS_JSON_NULL && key && strcmp(key, "placement") == 0) {
        ttops_list_push(values, ttops_placement_value(arena, json->text));
    } else {
        ttops_list_push(values, ttops_text_value(arena, json->text));
    }
}
