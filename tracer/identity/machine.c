#include "tracer/identity/identity.h"

/* Makes *checked from a member that is not null; false if it does not fit. */
typedef bool member_check(ttops_arena *arena, const ttops_json *member, ttops_json *checked);

static bool is_name(const ttops_json *value)
{
    return ttops_json_is(value, TTOPS_JSON_STRING) && value->size <= TTOPS_MAX_NAME;
}

static bool check_name(ttops_arena *arena, const ttops_json *member, ttops_json *checked)
{
    return is_name(member);
}

static bool check_series(ttops_arena *arena, const ttops_json *member, ttops_json *checked)
{
    if (member->type != TTOPS_JSON_ARRAY)
        return is_name(member);
    return member->size == 0 || is_name(&member->items[0]);
}

static bool read_count(const ttops_json *value, int64_t *count)
{
    return ttops_whole_number(value, count) && *count >= 0 && *count <= INT32_MAX;
}

static bool check_count(ttops_arena *arena, const ttops_json *member, ttops_json *checked)
{
    int64_t count = 0;

    if (!read_count(member, &count))
        return false;
    if (member->type != TTOPS_JSON_INTEGER)
        *checked = ttops_json_make_integer(arena, count);
    return true;
}

static ttops_json_edit float_to_integer(ttops_arena *arena, const ttops_json *value, ttops_json *replacement,
                                        const void *ctx)
{
    int64_t integer = 0;

    if (value->type != TTOPS_JSON_FLOAT || !ttops_whole_number(value, &integer))
        return TTOPS_JSON_KEEP;
    *replacement = ttops_json_make_integer(arena, integer);
    return TTOPS_JSON_REPLACE;
}

static bool check_integers(ttops_arena *arena, const ttops_json *member, ttops_json *checked)
{
    bool as_written = member->type == TTOPS_JSON_ARRAY;

    for (size_t i = 0; as_written && i < member->size; i++)
        as_written = member->items[i].type == TTOPS_JSON_INTEGER;
    if (as_written)
        return true;

    ttops_json whole = ttops_json_rewrite(arena, member, float_to_integer, NULL);
    return ttops_integer_list(arena, &whole, checked);
}

int64_t ttops_mesh_size(const ttops_json *shape)
{
    enum { MOST_DIMENSIONS = 32 };
    int64_t devices = 1;

    for (size_t i = 0; i < shape->size; i++) {
        int64_t extent = 0;
        if (i == MOST_DIMENSIONS || !read_count(&shape->items[i], &extent) || devices * extent > INT32_MAX)
            return -1;
        devices *= extent;
    }
    return devices;
}

static bool check_mesh_shape(ttops_arena *arena, const ttops_json *member, ttops_json *checked)
{
    return check_integers(arena, member, checked) && ttops_mesh_size(checked) >= 0;
}

static bool check_placements(ttops_arena *arena, const ttops_json *member, ttops_json *checked)
{
    return member->type == TTOPS_JSON_ARRAY && (member->size == 0 || member->items[0].type == TTOPS_JSON_OBJECT);
}

static const struct {
    const char *key;
    member_check *check;
    const char *expected;
} members[] = {
    {"board_type", check_name, "a short string"},
    {"device_series", check_series, "a short string, or a list of them"},
    {"card_count", check_count, "a whole number, not negative"},
    {"device_count", check_count, "a whole number, not negative"},
    {"device_ids", check_integers, "a list of integers"},
    {"mesh_device_shape", check_mesh_shape, "a mesh shape such as [2, 4]"},
    {"tensor_placements", check_placements, "a list of objects"},
};

bool ttops_machine_canonical(ttops_arena *arena, const ttops_json *written, ttops_json *machine, ttops_misfit *misfit)
{
    if (written->type != TTOPS_JSON_OBJECT) {
        *misfit = (ttops_misfit){written, "an object"};
        return false;
    }
    *machine = *written;
    for (size_t i = 0; i < TTOPS_COUNT(members); i++) {
        const ttops_json *member = ttops_json_get(written, members[i].key);
        if (ttops_json_is_unset(member))
            continue;

        ttops_json checked = *member;
        if (!members[i].check(arena, member, &checked)) {
            *misfit = (ttops_misfit){member, members[i].expected};
            return false;
        }
        if (checked.text != member->text)
            *machine = ttops_json_with(arena, machine, member->key, ttops_json_in_place_of(member, checked));
    }
    return true;
}

const char *ttops_machine_key(ttops_arena *arena, const ttops_json *machine)
{
    return ttops_json_is_unset(machine) ? "{}" : ttops_spelled(arena, machine, TTOPS_JSON_PYTHON);
}

static ttops_json or_null(const ttops_json *value)
{
    return value ? *value : ttops_json_make_null();
}

static ttops_json hardware_of(ttops_arena *arena, const ttops_json *machine)
{
    const char *board = ttops_json_get_string(machine, "board_type");
    const ttops_json *series = ttops_json_get(machine, "device_series");
    const ttops_json *cards = ttops_json_get(machine, "card_count");

    if (!board || board[0] == '\0')
        return ttops_json_make_null();

    const ttops_json items[] = {ttops_json_make_string(board),
                                or_null(ttops_json_is(series, TTOPS_JSON_ARRAY) ? ttops_json_item(series, 0) : series),
                                cards ? *cards : ttops_json_make_integer(arena, 1)};
    return ttops_array_of(arena, items, TTOPS_COUNT(items));
}

static ttops_json make_mesh(ttops_arena *arena, ttops_json shape, const char *placement_type, ttops_json shard_dim)
{
    ttops_json *items = NULL;
    ttops_json mesh = ttops_json_make_container(arena, TTOPS_JSON_OBJECT, 3, &items);

    items[0] = ttops_json_named("mesh_shape", shape);
    items[1] = ttops_json_named("placement_type", ttops_json_make_string(placement_type));
    items[2] = ttops_json_named("shard_dim", shard_dim);
    return mesh;
}

bool ttops_mesh_shape_of(ttops_arena *arena, const ttops_json *holder, ttops_json *shape)
{
    return ttops_integer_list(arena, ttops_json_get(holder, "mesh_device_shape"), shape) && shape->size > 0 &&
           ttops_mesh_size(shape) >= 0;
}

/* The N of the first PlacementShard(N); a negative one does not count. */
static bool first_shard_dimension(const char *placement, int64_t *dimension)
{
    static const char marker[] = "PlacementShard(";

    while (placement && (placement = strstr(placement, marker)) != NULL) {
        placement += strlen(marker);
        ttops_span digits = {placement, strspn(placement, TTOPS_DIGITS)};
        if (placement[digits.size] == ')' && ttops_parse_integer(digits, dimension))
            return true;
    }
    return false;
}

static ttops_json mesh_of(ttops_arena *arena, const ttops_json *machine, ttops_recipe recipe)
{
    const ttops_json *global = ttops_json_item(ttops_json_get(machine, "tensor_placements"), 0);
    const ttops_json null = ttops_json_make_null();
    ttops_json shape;
    int64_t number = 0;

    if (ttops_mesh_shape_of(arena, global, &shape)) {
        const ttops_json *placement = ttops_json_get(global, "placement");
        const char *text = ttops_json_string(placement) ? placement->text : ttops_placement_text(arena, placement);
        if (first_shard_dimension(text, &number))
            return make_mesh(arena, shape, "shard", ttops_json_make_integer(arena, number));
        return make_mesh(arena, shape, "replicate", null);
    }
    if (recipe < TTOPS_RECIPE_G5)
        return null;
    if (ttops_mesh_shape_of(arena, machine, &shape))
        return make_mesh(arena, shape, NULL, null);
    if (!read_count(ttops_json_get(machine, "device_count"), &number) || number == 0)
        return null;

    ttops_json shapeless = make_mesh(arena, null, NULL, null);
    return ttops_json_with(arena, &shapeless, "device_count", ttops_json_make_integer(arena, number));
}

ttops_platform ttops_platform_of(ttops_arena *arena, const ttops_json *machine, ttops_recipe recipe)
{
    return (ttops_platform){hardware_of(arena, machine), mesh_of(arena, machine, recipe)};
}

bool ttops_platform_equal(const ttops_platform *left, const ttops_platform *right)
{
    return ttops_json_equal(&left->hardware, &right->hardware) && ttops_json_equal(&left->mesh, &right->mesh);
}

void ttops_platform_write_mesh(ttops_buf *out, const ttops_platform *platform)
{
    const ttops_json *shape = ttops_json_get(&platform->mesh, "mesh_shape");

    if (!shape) {
        ttops_buf_add_text(out, "null");
        return;
    }

    ttops_json_writer json = {.text = *out};
    ttops_json_begin_array(&json, NULL);
    ttops_json_add(&json, NULL, shape);
    if (shape->type == TTOPS_JSON_ARRAY)
        ttops_json_add_integer(&json, NULL, ttops_mesh_size(shape));
    else
        ttops_json_add(&json, NULL, ttops_json_get(&platform->mesh, "device_count"));
    ttops_json_end(&json);
    *out = json.text;
}

ttops_json ttops_machine_on_mesh(ttops_arena *arena, const ttops_json *host, const ttops_json *shape)
{
    ttops_json machine = ttops_json_with(arena, host, "mesh_device_shape", *shape);

    return ttops_json_with(arena, &machine, "device_count", ttops_json_make_integer(arena, ttops_mesh_size(shape)));
}

static bool find_tensor_mesh(ttops_arena *arena, const ttops_json *value, ttops_json *shape)
{
    if (ttops_mesh_shape_of(arena, ttops_json_get(value, "tensor_placement"), shape))
        return true;
    for (size_t i = 0; i < ttops_json_count(value); i++)
        if (find_tensor_mesh(arena, &value->items[i], shape))
            return true;
    return false;
}

ttops_json ttops_machine_of_call(ttops_arena *arena, const ttops_json *host, const ttops_json *arguments)
{
    ttops_json shape;

    if (ttops_json_count(host) == 0 || ttops_mesh_shape_of(arena, host, &shape) ||
        !find_tensor_mesh(arena, arguments, &shape))
        return *host;
    return ttops_machine_on_mesh(arena, host, &shape);
}
