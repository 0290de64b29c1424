#include "tracer/identity/identity.h"

/* Steps through the items of a real list or of a string that spells one. */
typedef struct {
    const ttops_json *array;
    size_t next;
    ttops_span rest;
    size_t most_items, most_bytes;
} item_reader;

static bool open_items(const ttops_json *value, item_reader *items)
{
    *items = (item_reader){0};
    if (ttops_json_is(value, TTOPS_JSON_ARRAY)) {
        *items = (item_reader){.array = value, .most_items = value->size};
        for (size_t i = 0; i < value->size; i++) {
            if (ttops_json_is_container(&value->items[i]))
                return false;
            items->most_bytes += value->items[i].size;
        }
        return true;
    }
    if (!ttops_json_is(value, TTOPS_JSON_STRING))
        return false;

    ttops_span text = ttops_span_trim((ttops_span){value->text, value->size});
    if (text.size < 2 || !strchr("[({", text.data[0]) || !strchr("])}", text.data[text.size - 1]) ||
        memchr(text.data, '\n', text.size))
        return false;
    *items = (item_reader){.rest = {text.data + 1, text.size - 2}, .most_items = 1, .most_bytes = text.size};
    for (size_t i = 0; i < text.size; i++)
        items->most_items += text.data[i] == ',';
    return true;
}

static bool next_item(item_reader *items, ttops_span *item)
{
    if (items->array) {
        const ttops_json *value = ttops_json_item(items->array, items->next++);
        if (value)
            *item = (ttops_span){value->text, value->size};
        return value != NULL;
    }
    while (ttops_span_split(&items->rest, ',', item))
        if (ttops_span_trim(*item).size > 0)
            return true;
    return false;
}

/* Copies an item without its quotes and spaces, and returns the size. A gap between digits stays, so that "[2 4]" is
 * never taken for [24]. */
static size_t copy_bare(ttops_span item, char *to)
{
    size_t size = 0;
    bool after_gap = false;

    for (size_t i = 0; i < item.size; i++) {
        char byte = item.data[i];
        bool is_gap = ttops_is_space(byte) || byte == '\'' || byte == '"';
        if (!is_gap && after_gap && size > 0 && ttops_is_digit(byte) && ttops_is_digit(to[size - 1]))
            to[size++] = ' ';
        if (!is_gap)
            to[size++] = byte;
        after_gap = is_gap;
    }
    to[size] = '\0';
    return size;
}

bool ttops_integer_list(ttops_arena *arena, const ttops_json *value, ttops_json *list)
{
    item_reader items;
    ttops_json *integers = NULL;
    ttops_span item;

    if (!open_items(value, &items))
        return false;

    char *bare = ttops_arena_alloc(arena, items.most_bytes + 1);
    ttops_json result = ttops_json_make_container(arena, TTOPS_JSON_ARRAY, items.most_items, &integers);
    for (result.size = 0; next_item(&items, &item); result.size++) {
        const ttops_json *written = ttops_json_item(items.array, result.size);
        int64_t integer = 0;
        if (!ttops_parse_integer((ttops_span){bare, copy_bare(item, bare)}, &integer))
            return false;
        integers[result.size] =
            ttops_json_is(written, TTOPS_JSON_INTEGER) ? *written : ttops_json_make_integer(arena, integer);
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

/* Checks a bare item in place, and may shorten it. Returns its size, or 0 if it is not of the kind. */
typedef size_t item_check(char *item, size_t size);

/* Placement[A-Za-z]+(\(-?\d+\))? */
static size_t check_placement(char *item, size_t size)
{
    if (!ttops_starts_with(item, "Placement"))
        return 0;

    const char *kind = item + strlen("Placement");
    const char *next = kind;
    while (ttops_lower(*next) >= 'a' && ttops_lower(*next) <= 'z')
        next++;
    if (next == kind || (*next != '\0' && *next != '('))
        return 0;
    if (*next == '\0')
        return size;

    const char *digits = next + (next[1] == '-' ? 2 : 1);
    size_t count = strspn(digits, TTOPS_DIGITS);
    return count > 0 && strcmp(digits + count, ")") == 0 ? size : 0;
}

static size_t check_extent(char *item, size_t size)
{
    size_t zeros = 0;

    for (size_t i = 0; i < size; i++)
        if (!ttops_is_digit(item[i]))
            return 0;
    while (zeros + 1 < size && item[zeros] == '0')
        zeros++;
    memmove(item, item + zeros, size - zeros);
    return size - zeros;
}

/* The list as Python's str() prints it, with `quote` around each item unless that is NUL. */
static const char *python_list(ttops_arena *arena, const ttops_json *value, item_check *check, char quote)
{
    item_reader items;
    ttops_span item;

    if (!open_items(value, &items))
        return NULL;

    char *text = ttops_arena_alloc(arena, items.most_bytes + items.most_items * strlen("'', ") + sizeof "[]");
    char *end = stpcpy(text, "[");
    while (next_item(&items, &item)) {
        if (end > text + 1)
            end = stpcpy(end, ", ");
        if (quote)
            *end++ = quote;
        size_t size = check(end, copy_bare(item, end));
        if (size == 0)
            return NULL;
        end += size;
        if (quote)
            *end++ = quote;
    }
    (void)stpcpy(end, "]");
    return text;
}

const char *ttops_placement_text(ttops_arena *arena, const ttops_json *placements)
{
    return python_list(arena, placements, check_placement, '\'');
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
            text = python_list(arena, member, check_extent, '\0');
        if (text && !ttops_json_is_string(member, text))
            canonical = ttops_json_with(arena, &canonical, member->key,
                                        ttops_json_in_place_of(member, ttops_json_make_string(text)));
    }
    return canonical;
}
