#include "tracer/identity/identity.h"

/* The items of a real list or of a string that spells one, without their quotes and spaces. */
typedef struct {
    const char **texts;
    size_t count, bytes;
} item_list;

/* A gap between digits stays, so that "[2 4]" is never taken for [24]. */
static void add_item(ttops_arena *arena, item_list *items, ttops_span item)
{
    char *bare = ttops_arena_alloc(arena, item.size + 1);
    size_t size = 0;
    bool after_gap = false;

    for (size_t i = 0; i < item.size; i++) {
        char byte = item.data[i];
        bool is_gap = ttops_is_space(byte) || byte == '\'' || byte == '"';
        if (!is_gap && after_gap && size > 0 && ttops_is_digit(byte) && ttops_is_digit(bare[size - 1]))
            bare[size++] = ' ';
        if (!is_gap)
            bare[size++] = byte;
        after_gap = is_gap;
    }
    bare[size] = '\0';
    items->texts[items->count++] = bare;
    items->bytes += size;
}

static bool read_items(ttops_arena *arena, const ttops_json *value, item_list *items)
{
    ttops_span item;

    if (!ttops_json_is(value, TTOPS_JSON_ARRAY) && !ttops_json_is(value, TTOPS_JSON_STRING))
        return false;
    *items = (item_list){(const char **)ttops_arena_alloc(arena, value->size * sizeof *items->texts)};
    if (value->type == TTOPS_JSON_ARRAY) {
        for (size_t i = 0; i < value->size && !ttops_json_is_container(&value->items[i]); i++)
            add_item(arena, items, (ttops_span){value->items[i].text, value->items[i].size});
        return items->count == value->size;
    }

    ttops_span text = ttops_span_trim((ttops_span){value->text, value->size});
    if (text.size < 2 || !strchr("[({", text.data[0]) || !strchr("])}", text.data[text.size - 1]) ||
        memchr(text.data, '\n', text.size))
        return false;
    for (ttops_span rest = {text.data + 1, text.size - 2}; ttops_span_split(&rest, ',', &item);)
        if (ttops_span_trim(item).size > 0)
            add_item(arena, items, item);
    return true;
}

bool ttops_integer_list(ttops_arena *arena, const ttops_json *value, ttops_json *list)
{
    ttops_json *integers = NULL;
    item_list items;

    if (!read_items(arena, value, &items))
        return false;

    ttops_json result = ttops_json_make_container(arena, TTOPS_JSON_ARRAY, items.count, &integers);
    for (size_t i = 0; i < items.count; i++) {
        const ttops_json *written = ttops_json_item(value, i);
        int64_t integer = 0;
        if (!ttops_parse_integer(ttops_span_of(items.texts[i]), &integer))
            return false;
        integers[i] = ttops_json_is(written, TTOPS_JSON_INTEGER) ? *written : ttops_json_make_integer(arena, integer);
    }
    *list = result;
    return true;
}

ttops_json ttops_extents_of(ttops_arena *arena, const ttops_json *value)
{
    ttops_json extents;
    bool is_shape = ttops_integer_list(arena, value, &extents) && ttops_mesh_size(&extents) > 0;

    return is_shape ? extents : (ttops_json){.type = TTOPS_JSON_ARRAY};
}

ttops_json ttops_grid_shape(ttops_arena *arena, int64_t rows, int64_t columns)
{
    const ttops_json extents[] = {ttops_json_make_integer(arena, rows), ttops_json_make_integer(arena, columns)};

    return ttops_array_of(arena, extents, TTOPS_COUNT(extents));
}

/* Gives an item, or the end of it that is to be kept; NULL if it is not of the kind. */
typedef const char *item_reader(const char *item);

/* Placement[A-Za-z]+(\(-?\d+\))? */
static const char *as_placement(const char *item)
{
    if (!ttops_starts_with(item, "Placement"))
        return NULL;

    const char *kind = item + strlen("Placement");
    const char *next = kind;
    while (ttops_lower(*next) >= 'a' && ttops_lower(*next) <= 'z')
        next++;
    if (next == kind || (*next != '\0' && *next != '('))
        return NULL;
    if (*next == '\0')
        return item;

    const char *digits = next + (next[1] == '-' ? 2 : 1);
    size_t count = strspn(digits, TTOPS_DIGITS);
    return count > 0 && strcmp(digits + count, ")") == 0 ? item : NULL;
}

static const char *as_extent(const char *item)
{
    while (item[0] == '0' && item[1] != '\0')
        item++;
    return ttops_made_of(item, TTOPS_DIGITS) ? item : NULL;
}

/* The list as Python's str() prints it, with `quote` around each item. */
static const char *python_list(ttops_arena *arena, const ttops_json *value, item_reader *read, const char *quote)
{
    item_list items;

    if (!read_items(arena, value, &items))
        return NULL;

    char *text = ttops_arena_alloc(arena, items.bytes + items.count * strlen("'', ") + sizeof "[]");
    char *end = stpcpy(text, "[");
    for (size_t i = 0; i < items.count; i++) {
        const char *item = read(items.texts[i]);
        if (!item)
            return NULL;
        end = stpcpy(end, i > 0 ? ", " : "");
        end = stpcpy(stpcpy(stpcpy(end, quote), item), quote);
    }
    (void)stpcpy(end, "]");
    return text;
}

const char *ttops_placement_text(ttops_arena *arena, const ttops_json *placements)
{
    return python_list(arena, placements, as_placement, "'");
}

ttops_json ttops_placement_canonical(ttops_arena *arena, const ttops_json *tensor_placement)
{
    ttops_json canonical = *tensor_placement;

    for (size_t i = 0; i < tensor_placement->size; i++) {
        const ttops_json *member = &tensor_placement->items[i];
        const char *text = NULL;

        if (ttops_json_has_key(member, "placement"))
            text = ttops_placement_text(arena, member);
        else if (ttops_json_has_key(member, "distribution_shape") || ttops_json_has_key(member, "mesh_device_shape"))
            text = python_list(arena, member, as_extent, "");
        if (text && !ttops_json_is_string(member, text))
            canonical = ttops_json_with(arena, &canonical, member->key,
                                        ttops_json_in_place_of(member, ttops_json_make_string(text)));
    }
    return canonical;
}
