#include "tracer/identity/identity.h"

char *ttops_spelled(ttops_arena *arena, const ttops_json *value, ttops_json_style style)
{
    ttops_buf text = {0};
    char *copy = ttops_arena_text(arena, ttops_json_spell(&text, value, style));

    ttops_buf_free(&text);
    return copy;
}

const char *ttops_shown(ttops_arena *arena, const ttops_json *value, size_t longest)
{
    const char *text = ttops_spelled(arena, value, TTOPS_JSON_PYTHON);

    return strlen(text) <= longest ? text : ttops_json_type_name(value->type);
}

ttops_json ttops_array_of(ttops_arena *arena, const ttops_json *values, size_t count)
{
    ttops_json *items = NULL;
    ttops_json array = ttops_json_make_container(arena, TTOPS_JSON_ARRAY, count, &items);

    for (size_t i = 0; i < count; i++) {
        items[i] = values[i];
        items[i].key = NULL;
    }
    return array;
}

bool ttops_whole_number(const ttops_json *value, int64_t *number)
{
    if (!value || (value->type != TTOPS_JSON_INTEGER && value->type != TTOPS_JSON_FLOAT && !ttops_json_string(value)))
        return false;

    ttops_span digits = ttops_span_trim((ttops_span){value->text, value->size});
    if (value->type == TTOPS_JSON_FLOAT && ttops_ends_with(value->text, ".0"))
        digits.size -= strlen(".0");
    return ttops_parse_integer(digits, number);
}
