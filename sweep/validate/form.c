#include "sweep/validate/form.h"

#include <inttypes.h>

#include "base/list.h"
#include "tracer/identity/identity.h"

/* Frees `text`. */
static ttops_json string_from(ttops_arena *arena, ttops_buf *text)
{
    ttops_json string = ttops_json_make_string(ttops_arena_text(arena, ttops_buf_text(text)));

    arena->failed |= text->failed;
    ttops_buf_free(text);
    return string;
}

/* The size of the first item of a Python set, which ends at a comma outside brackets. */
static size_t item_size(ttops_span items)
{
    size_t size = 0;

    for (int depth = 0; size < items.size && (items.data[size] != ',' || depth != 0); size++)
        depth += (strchr("([", items.data[size]) != NULL) - (strchr(")]", items.data[size]) != NULL);
    return size;
}

static int by_bytes(const void *left, const void *right)
{
    const ttops_span *first = left;
    const ttops_span *second = right;
    int order = memcmp(first->data, second->data, first->size < second->size ? first->size : second->size);

    return order != 0 ? order : TTOPS_ORDER(first->size, second->size);
}

/* "{b(1, 2),a}" becomes "{a, b(1, 2)}". */
static ttops_json sorted_set(ttops_arena *arena, const ttops_json *set)
{
    ttops_span inside = ttops_span_trim((ttops_span){set->text + 1, set->size - 2});
    TTOPS_LIST(ttops_span) items = {0};
    ttops_buf text = {0};

    for (size_t start = 0, size = 0; start < inside.size; start += size + 1) {
        size = item_size((ttops_span){inside.data + start, inside.size - start});
        text.failed |= !ttops_list_push(&items, ttops_span_trim((ttops_span){inside.data + start, size}));
    }
    ttops_list_sort(&items, by_bytes);
    ttops_buf_add_char(&text, '{');
    for (size_t i = 0; i < items.count; i++)
        ttops_buf_printf(&text, "%s%.*s", i > 0 ? ", " : "", (int)items.items[i].size, items.items[i].data);
    ttops_buf_add_char(&text, '}');
    ttops_list_free(&items);
    return string_from(arena, &text);
}

#define GRID_SIZE "compute_with_storage_grid_size="

/* Moves past `prefix` and the digits that follow it, if both are there. */
static bool take_number(const char **text, const char *prefix, ttops_span *digits)
{
    if (!ttops_starts_with(*text, prefix))
        return false;
    digits->data = *text + strlen(prefix);
    digits->size = strspn(digits->data, TTOPS_DIGITS);
    *text = digits->data + digits->size;
    return digits->size > 0;
}

/* Reads "8-4" or "(x=8, y=4)", and returns what follows; NULL for any other text. */
static const char *read_grid_size(const char *text, ttops_span *x, ttops_span *y)
{
    if (ttops_is_digit(*text))
        return take_number(&text, "", x) && take_number(&text, "-", y) ? text : NULL;
    if (!take_number(&text, "(x=", x) || *text != ',')
        return NULL;
    text += 1 + strspn(text + 1, TTOPS_SPACES);
    return take_number(&text, "y=", y) && *text == ')' ? text + 1 : NULL;
}

/* Versions of ttnn print the grid of a program config in different ways. */
static ttops_json with_plain_grid_sizes(ttops_arena *arena, const char *rest)
{
    ttops_buf text = {0};
    ttops_span x;
    ttops_span y;

    for (const char *grid; (grid = strstr(rest, GRID_SIZE)) != NULL;) {
        grid += strlen(GRID_SIZE);
        ttops_buf_add(&text, rest, (size_t)(grid - rest));
        rest = read_grid_size(grid, &x, &y);
        if (rest)
            ttops_buf_printf(&text, "(x=%.*s,y=%.*s)", (int)x.size, x.data, (int)y.size, y.data);
        else
            rest = grid;
    }
    ttops_buf_add_text(&text, rest);
    return string_from(arena, &text);
}

static bool respell_string(ttops_arena *arena, const ttops_json *string, ttops_json *respelled)
{
    if (strcmp(string->text, "None") == 0)
        *respelled = ttops_json_make_null();
    else if (string->text[0] == '{' && ttops_ends_with(string->text, "}"))
        *respelled = sorted_set(arena, string);
    else if (strstr(string->text, GRID_SIZE))
        *respelled = with_plain_grid_sizes(arena, string->text);
    else
        return false;
    return true;
}

/* {"type": "Shape", "value": "Shape([-1, 64])"} becomes [-1, 64]. The hash's rule is narrower. */
static bool shape_as_list(ttops_arena *arena, const ttops_json *object, ttops_json *list)
{
    const char *value = ttops_json_get_string(object, "value");

    if (!value || !ttops_json_is_string(ttops_json_get(object, "type"), "Shape"))
        return false;

    ttops_span text = ttops_span_trim(ttops_span_of(value));
    if (!ttops_starts_with(text.data, "Shape([") || !ttops_starts_with(text.data + text.size - 2, "])"))
        return false;

    ttops_json extents =
        ttops_json_make_string(ttops_arena_copy(arena, text.data + strlen("Shape("), text.size - strlen("Shape()")));
    return ttops_integer_list(arena, &extents, list);
}

static bool only_replicates(const char *placements)
{
    static const char word[] = "Replicate";
    ttops_span rest = ttops_span_of(placements);
    ttops_span placement;

    while (ttops_span_split(&rest, ',', &placement))
        if (!memmem(placement.data, placement.size, word, strlen(word)))
            return false;
    return true;
}

/* A tensor that every device has whole is the same on 4 by 8 devices as on a row of 32. */
static bool replicate_in_a_row(ttops_arena *arena, const ttops_json *placement, ttops_json *row)
{
    const char *kinds = ttops_json_get_string(placement, "placement");
    ttops_json shape;
    ttops_buf text = {0};

    if (!kinds || kinds[0] != '[' || !only_replicates(kinds) ||
        !ttops_integer_list(arena, ttops_json_get(placement, "distribution_shape"), &shape))
        return false;

    int64_t devices = ttops_mesh_size(&shape);
    if (devices < 0)
        return false;
    *row = ttops_json_with(arena, placement, "placement", ttops_json_make_string("['PlacementReplicate']"));
    ttops_buf_printf(&text, "[%" PRId64 "]", devices);
    *row = ttops_json_with(arena, row, "distribution_shape", string_from(arena, &text));
    if (!ttops_json_is_unset(ttops_json_get(placement, "mesh_device_shape"))) {
        ttops_buf_printf(&text, "[1, %" PRId64 "]", devices);
        *row = ttops_json_with(arena, row, "mesh_device_shape", string_from(arena, &text));
    }
    return true;
}

static int64_t start_of(const ttops_json *range, const char *axis)
{
    int64_t coordinate = 0;

    return ttops_json_integer(ttops_json_get(ttops_json_get(range, "start"), axis), &coordinate) ? coordinate : 0;
}

static int by_start_then_offset(const void *left, const void *right)
{
    const ttops_json *first = left;
    const ttops_json *second = right;
    int order = TTOPS_ORDER(start_of(first, "x"), start_of(second, "x"));

    if (order == 0)
        order = TTOPS_ORDER(start_of(first, "y"), start_of(second, "y"));
    return order != 0 ? order : TTOPS_ORDER(first->offset, second->offset);
}

/* A grid is a set of ranges of cores. */
static ttops_json sorted_grid(ttops_arena *arena, const ttops_json *grid)
{
    ttops_json *ranges = NULL;
    ttops_json sorted = ttops_json_make_container(arena, TTOPS_JSON_ARRAY, grid->size, &ranges);

    if (!ranges)
        return sorted;
    for (uint32_t i = 0; i < grid->size; i++) {
        ranges[i] = grid->items[i];
        ranges[i].offset = i;
    }
    qsort(ranges, grid->size, sizeof *ranges, by_start_then_offset);
    return sorted;
}

static bool is_circumstance(const ttops_json *value)
{
    static const char *const keys[] = {"config_hash", "config_id",   "device_ids",
                                       "executions",  "mesh_device", "sweep_source_hash"};

    for (size_t i = 0; i < TTOPS_COUNT(keys); i++)
        if (ttops_json_has_key(value, keys[i]))
            return true;
    if (value->type == TTOPS_JSON_NULL)
        return ttops_json_has_key(value, "sub_core_grids");
    return ttops_json_has_key(value, "hash") && ttops_json_is_numeric(value);
}

static ttops_json_edit compared_rule(ttops_arena *arena, const ttops_json *value, ttops_json *replacement,
                                     const void *ctx)
{
    ttops_json rearranged;

    if (is_circumstance(value))
        return TTOPS_JSON_DROP;
    if (value->type == TTOPS_JSON_STRING)
        return respell_string(arena, value, replacement) ? TTOPS_JSON_REPLACE : TTOPS_JSON_KEEP;
    if (shape_as_list(arena, value, replacement))
        return TTOPS_JSON_REPLACE;

    if (value->type == TTOPS_JSON_ARRAY && ttops_json_has_key(value, "grid"))
        rearranged = sorted_grid(arena, value);
    else if (!ttops_json_has_key(value, "tensor_placement") || !replicate_in_a_row(arena, value, &rearranged))
        return TTOPS_JSON_KEEP;
    *replacement = ttops_json_rewrite(arena, &rearranged, compared_rule, NULL);
    return TTOPS_JSON_REPLACE;
}

ttops_json ttops_compared_form(ttops_arena *arena, const char *operation, const ttops_json *arguments)
{
    ttops_json form = ttops_arguments_by_position(arena, operation, arguments);

    form = ttops_without_addresses(arena, &form);
    return ttops_json_rewrite(arena, &form, compared_rule, NULL);
}
