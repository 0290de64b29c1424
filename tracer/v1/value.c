/* Works from the leaves up: a structure is rearranged after all that it holds has been converted. */
#include "tracer/v1/v1.h"

#include <stdio.h>

#include "base/json/json.h"
#include "tracer/v1/text.h"

#define WORD_BYTES "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_" TTOPS_DIGITS

enum { MOST_PARSED_BYTES = TTOPS_JSON_MAX_STRING }; /* so that strings cannot get round the limits of the reader */

static ttops_json convert(ttops_v1_converter *converter, const ttops_json *value, size_t depth);

static ttops_json keep(ttops_v1_converter *converter, const ttops_json *value)
{
    if (converter->kept++ == 0)
        converter->first_kept = *value;
    return *value;
}

static bool may_parse(ttops_v1_converter *converter, const ttops_json *string)
{
    converter->parsed_bytes += string->size;
    return converter->parsed_bytes <= MOST_PARSED_BYTES;
}

/* The size of the C++ type's name with which `text` begins, or 0. */
static size_t type_name_size(const char *text)
{
    return text[0] >= 'A' && text[0] <= 'Z' ? strspn(text, WORD_BYTES) : 0;
}

static ttops_json typed(ttops_arena *arena, const char *type, const char *key, ttops_json value)
{
    ttops_json object = ttops_json_with(arena, NULL, "type", ttops_json_make_string(type));

    return ttops_json_with(arena, &object, key, value);
}

/* Strings */

static bool is_enum(const char *text)
{
    const char *colons = text + type_name_size(text);

    return colons > text && ttops_starts_with(colons, "::") && ttops_made_of(colons + strlen("::"), WORD_BYTES);
}

/* "Layout::TILE" becomes "Layout.TILE". V2 adds the type to a whole argument, and takes it off an orientation. */
static ttops_json convert_enum(ttops_arena *arena, const ttops_json *string, size_t depth)
{
    size_t size = type_name_size(string->text);
    const char *name = string->text + size + strlen("::");

    if (depth > 0 && ttops_json_has_key(string, "orientation"))
        return ttops_json_make_string(name);

    char *dotted = ttops_arena_copy(arena, string->text, string->size);
    if (dotted)
        (void)stpcpy(stpcpy(dotted + size, "."), name);
    if (depth > 0)
        return ttops_json_make_string(dotted);
    return typed(arena, ttops_arena_copy(arena, string->text, size), "repr", ttops_json_make_string(dotted));
}

/* Upstream's repair makes "[a, b]" of the member "{a, b}", and a file must hash alike before and after it. */
static ttops_json with_square_brackets(ttops_arena *arena, const ttops_json *string)
{
    if (string->text[0] != '{' || strchr(string->text, '}') != string->text + string->size - 1)
        return *string;

    ttops_span inner = ttops_span_trim((ttops_span){string->text + 1, string->size - strlen("{}")});
    char *text = ttops_arena_alloc(arena, inner.size + sizeof "[]");
    if (text)
        (void)stpcpy(mempcpy(stpcpy(text, "["), inner.data, inner.size), "]");
    return ttops_json_make_string(text);
}

static ttops_json convert_string(ttops_v1_converter *converter, const ttops_json *string, size_t depth)
{
    const char *text = string->text;
    bool is_bracketed = text[0] == '[' || text[0] == '{';
    ttops_json parsed;

    if (strcmp(text, "nullopt") == 0 || strcmp(text, "std::nullopt") == 0)
        return ttops_json_make_null();
    if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0)
        return ttops_json_make_boolean(text[0] == 't');
    if (is_enum(text))
        return convert_enum(converter->arena, string, depth);
    if (!is_bracketed && !ttops_made_of(text, TTOPS_DIGITS "+-.eE"))
        return *string;

    if (may_parse(converter, string) && ttops_v1_parse_value(converter->arena, string, &parsed) &&
        parsed.type != TTOPS_JSON_NULL) {
        parsed = ttops_json_in_place_of(string, parsed);
        return convert(converter, &parsed, depth + 1);
    }
    if (!is_bracketed)
        return *string;
    parsed = keep(converter, string);
    return depth > 0 && string->key ? with_square_brackets(converter->arena, string) : parsed;
}

/* Memory configs */

static bool is_core(const ttops_json *value)
{
    return ttops_json_get(value, "x") && ttops_json_get(value, "y");
}

/* [a, b, c, d] and [[a, b], [c, d]] both become [{"start": a, "end": b}, {"start": c, "end": d}]. */
static ttops_json as_core_ranges(ttops_arena *arena, const ttops_json *grid)
{
    ttops_json *items = NULL;
    ttops_json ranges = ttops_json_make_container(arena, TTOPS_JSON_ARRAY, grid->size, &items);

    ranges.size = 0;
    for (size_t next = 0; items && next < grid->size;) {
        const ttops_json *item = &grid->items[next++];
        bool is_pair = item->type == TTOPS_JSON_ARRAY && item->size == 2;
        const ttops_json *start = is_pair ? &item->items[0] : item;
        const ttops_json *end = is_pair ? &item->items[1] : ttops_json_item(grid, next++);
        if (!is_core(start) || !is_core(end))
            return *grid;

        ttops_json range = ttops_json_with(arena, NULL, "start", *start);
        items[ranges.size++] = ttops_json_in_place_of(item, ttops_json_with(arena, &range, "end", *end));
    }
    return ranges;
}

/* V2 also says what follows from a memory config's layout. */
static ttops_json with_layout_flags(ttops_arena *arena, const ttops_json *object)
{
    const char *layout = ttops_json_get_string(object, "memory_layout");

    if (!layout || !ttops_json_get(object, "buffer_type"))
        return *object;

    ttops_json flagged =
        ttops_json_with(arena, object, "is_sharded", ttops_json_make_boolean(ttops_ends_with(layout, "SHARDED")));
    return ttops_json_with(arena, &flagged, "interleaved",
                           ttops_json_make_boolean(ttops_ends_with(layout, "INTERLEAVED")));
}

/* Structures in their type's name */

typedef struct {
    ttops_json *items;
    size_t count;
} member_list;

/* Adds the members of `object`, but for the object under `nested`; the one called `old_key` gets `new_key`. */
static void hoist(member_list *members, const ttops_json *object, const ttops_json *nested, const char *old_key,
                  const char *new_key)
{
    for (size_t i = 0; object && i < object->size; i++) {
        const ttops_json *member = &object->items[i];
        bool says_nothing = ttops_json_has_key(member, "storage") && member->type == TTOPS_JSON_OBJECT && !member->size;
        if (member != nested && !says_nothing)
            members->items[members->count++] =
                old_key && ttops_json_has_key(member, old_key) ? ttops_json_named(new_key, *member) : *member;
    }
}

static const ttops_json *object_member(const ttops_json *object, const char *key)
{
    const ttops_json *member = ttops_json_get(object, key);

    return ttops_json_is(member, TTOPS_JSON_OBJECT) ? member : NULL;
}

/* Makes one level of three. False if two members would then share a name. */
static bool flatten_tensor(ttops_arena *arena, const ttops_json *tensor, ttops_json *flat)
{
    const ttops_json *spec = object_member(tensor, "tensor_spec");
    const ttops_json *layout = object_member(spec, "tensor_layout");
    size_t most = 1 + tensor->size + ttops_json_count(spec) + ttops_json_count(layout);
    member_list members = {0};

    *flat = ttops_json_make_container(arena, TTOPS_JSON_OBJECT, most, &members.items);
    if (!members.items)
        return false;
    members.items[members.count++] = ttops_json_named("type", ttops_json_make_string("ttnn.Tensor"));
    hoist(&members, tensor, spec, NULL, NULL);
    hoist(&members, spec, layout, "logical_shape", "original_shape");
    hoist(&members, layout, NULL, "dtype", "original_dtype");
    flat->size = (uint32_t)ttops_json_sort_members(members.items, members.count);
    return flat->size == members.count;
}

static ttops_json shape_text(ttops_arena *arena, const ttops_json *extents)
{
    ttops_buf text = {0};

    ttops_buf_add_text(&text, "Shape(");
    ttops_json_write(&text, extents, TTOPS_JSON_PYTHON);
    ttops_buf_add_char(&text, ')');

    ttops_json string = ttops_json_make_string(ttops_arena_text(arena, ttops_buf_text(&text)));
    arena->failed |= text.failed;
    ttops_buf_free(&text);
    return string;
}

static ttops_json unwrap(ttops_v1_converter *converter, const ttops_json *wrapper, size_t depth)
{
    ttops_arena *arena = converter->arena;
    const char *type = wrapper->items[0].key;
    ttops_json inner = convert(converter, &wrapper->items[0], depth + 1);
    ttops_json tensor;

    if (strcmp(type, "Shape") == 0 && inner.type == TTOPS_JSON_ARRAY)
        return typed(arena, type, "value", shape_text(arena, &inner));
    if (inner.type != TTOPS_JSON_OBJECT || ttops_json_get(&inner, "type"))
        return typed(arena, type, "value", inner);
    if (strcmp(type, "Tensor") == 0)
        return flatten_tensor(arena, &inner, &tensor) ? tensor : keep(converter, wrapper);
    if (strcmp(type, "MemoryConfig") == 0)
        return inner;
    return ttops_json_with(arena, &inner, "type", ttops_json_make_string(type));
}

/* Elements */

static const ttops_json *element_info(const ttops_json *value)
{
    const ttops_json *info = ttops_json_get(ttops_json_get(value, "UnparsedElement"), "element_info");

    return ttops_json_count(value) == 1 && ttops_json_is(info, TTOPS_JSON_STRING) ? info : NULL;
}

static bool repair(ttops_v1_converter *converter, const ttops_json *info, ttops_json *element)
{
    if (!info || !may_parse(converter, info) || !ttops_v1_parse_element(converter->arena, info, element))
        return false;
    converter->repaired++;
    return true;
}

static ttops_json convert_items(ttops_v1_converter *converter, const ttops_json *container, size_t depth)
{
    ttops_json *items = NULL;
    ttops_json copy = ttops_json_make_container(converter->arena, container->type, container->size, &items);

    for (size_t i = 0; i < copy.size; i++)
        items[i] = convert(converter, &container->items[i], depth + 1);
    return ttops_json_in_place_of(container, copy);
}

static ttops_json convert_container(ttops_v1_converter *converter, const ttops_json *container, size_t depth)
{
    const char *only_key = container->size == 1 ? container->items[0].key : NULL;
    ttops_json result;

    if (depth >= TTOPS_V1_MAX_DEPTH)
        return keep(converter, container);
    if (ttops_json_get(container, "UnparsedElement"))
        return repair(converter, element_info(container), &result) ? convert(converter, &result, depth + 1)
                                                                   : keep(converter, container);
    if (only_key && type_name_size(only_key) > 0)
        return unwrap(converter, container, depth);

    result = convert_items(converter, container, depth);
    if (result.type == TTOPS_JSON_OBJECT)
        return with_layout_flags(converter->arena, &result);
    return ttops_json_has_key(container, "grid") ? as_core_ranges(converter->arena, &result) : result;
}

/* `depth` is 0 for a whole argument. The result keeps the name and place of `value`. */
static ttops_json convert(ttops_v1_converter *converter, const ttops_json *value, size_t depth)
{
    if (value->type == TTOPS_JSON_STRING)
        return ttops_json_in_place_of(value, convert_string(converter, value, depth));
    if (ttops_json_is_container(value))
        return ttops_json_in_place_of(value, convert_container(converter, value, depth));
    return *value;
}

ttops_json ttops_v1_value(ttops_v1_converter *converter, const ttops_json *value)
{
    return convert(converter, value, 0);
}

static ttops_json at_position(ttops_arena *arena, size_t position, ttops_json value)
{
    char name[sizeof "arg18446744073709551615"];

    (void)snprintf(name, sizeof name, "arg%zu", position);
    const char *key = ttops_arena_text(arena, name);
    return ttops_json_named(key ? key : "", value);
}

ttops_json ttops_v1_argument(ttops_v1_converter *converter, const ttops_json *element, size_t position)
{
    const ttops_json *info = element_info(element);
    ttops_json repaired;

    if (repair(converter, info, &repaired)) {
        element = &repaired;
    } else if (info) {
        const char *name = ttops_v1_element_name(converter->arena, info->text);
        ttops_json kept = keep(converter, element);
        return name ? ttops_json_named(name, kept) : at_position(converter->arena, position, kept);
    }
    if (element->type == TTOPS_JSON_OBJECT && element->size != 1)
        return at_position(converter->arena, position, keep(converter, element));
    if (element->type == TTOPS_JSON_OBJECT && type_name_size(element->items[0].key) == 0)
        return ttops_v1_value(converter, &element->items[0]);
    return at_position(converter->arena, position, ttops_v1_value(converter, element));
}
