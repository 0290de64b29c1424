#include "tracer/read/read.h"

bool ttops_is_tensor(const ttops_json *value)
{
    const ttops_json *type = ttops_json_get(value, "type");

    return ttops_json_is_string(type, "ttnn.Tensor") || ttops_json_is_string(type, "torch.Tensor") ||
           ttops_v1_wraps(value, "Tensor");
}

bool ttops_is_tensor_list(const ttops_json *value)
{
    bool has_tensor = false;

    for (size_t i = 0; ttops_json_item(value, i); i++) {
        if (ttops_is_tensor(&value->items[i]))
            has_tensor = true;
        else if (value->items[i].type != TTOPS_JSON_NULL)
            return false;
    }
    return has_tensor;
}

static const ttops_json *string_member(const ttops_json *object, const char *key)
{
    const ttops_json *member = ttops_json_get(object, key);

    return ttops_json_is(member, TTOPS_JSON_STRING) ? member : NULL;
}

static const ttops_json *shape_member(const ttops_json *object, const char *key)
{
    const ttops_json *member = ttops_json_get(object, key);
    int64_t extent = 0;

    if (!ttops_json_is(member, TTOPS_JSON_ARRAY))
        return NULL;
    for (size_t i = 0; i < member->size; i++)
        if (!ttops_json_integer(&member->items[i], &extent) || extent < INT32_MIN || extent > INT32_MAX)
            return NULL;
    return member;
}

static const ttops_json *either(const ttops_json *first, const ttops_json *second)
{
    return first ? first : second;
}

static void describe_memory(const ttops_json *memory_config, ttops_layout *layout)
{
    const ttops_json *shard_spec = ttops_json_get(memory_config, "shard_spec");

    if (!ttops_json_is(shard_spec, TTOPS_JSON_OBJECT))
        shard_spec = ttops_json_get(memory_config, "nd_shard_spec");
    layout->memory_layout = string_member(memory_config, "memory_layout");
    layout->buffer_type = string_member(memory_config, "buffer_type");
    layout->shard_shape = either(shape_member(shard_spec, "shape"), shape_member(shard_spec, "shard_shape"));
    layout->shard_grid = ttops_json_get(shard_spec, "grid");
    layout->shard_orientation = string_member(shard_spec, "orientation");
}

static void describe_tensor(ttops_arena *arena, const ttops_json *tensor, ttops_layout *layout)
{
    const ttops_json *placement = ttops_json_get(tensor, "tensor_placement");

    layout->shape = either(shape_member(tensor, "original_shape"), shape_member(tensor, "shape"));
    layout->dtype = either(string_member(tensor, "original_dtype"), string_member(tensor, "dtype"));
    layout->layout = string_member(tensor, "layout");
    layout->storage_type = string_member(tensor, "storage_type");
    layout->tensor_placement = ttops_json_is_unset(placement) ? NULL : placement;
    layout->placement = ttops_json_get_string(placement, "placement");
    if (!layout->placement)
        layout->placement =
            ttops_placement_text(arena, ttops_json_get(ttops_json_get(tensor, "mesh_device"), "placements"));
}

static bool is_memory_config(const ttops_json *value)
{
    return (string_member(value, "memory_layout") && string_member(value, "buffer_type")) ||
           ttops_json_is_string(ttops_json_get(value, "type"), "ttnn.MemoryConfig") ||
           ttops_v1_wraps(value, "MemoryConfig");
}

/* V1's structures among V2 arguments are stored as written, but described as the rest are. */
static ttops_json in_v2_spelling(ttops_arena *arena, const ttops_json *value)
{
    bool is_v1 = ttops_v1_wraps(value, "Tensor") || ttops_v1_wraps(value, "MemoryConfig");

    return is_v1 ? ttops_v1_value(&(ttops_v1_converter){.arena = arena}, value) : *value;
}

static void walk(ttops_arena *arena, ttops_buf *path, const ttops_json *value, ttops_layout_fn *visit, void *ctx)
{
    ttops_layout layout = {.path = ttops_buf_text(path), .value = value, .is_tensor = ttops_is_tensor(value)};
    size_t path_size = path->size;

    if (layout.is_tensor || is_memory_config(value)) {
        ttops_json described = in_v2_spelling(arena, value);
        if (layout.is_tensor)
            describe_tensor(arena, &described, &layout);
        describe_memory(layout.is_tensor ? ttops_json_get(&described, "memory_config") : &described, &layout);
        visit(ctx, &layout);
        return;
    }
    for (size_t i = 0; i < ttops_json_count(value); i++) {
        if (!ttops_json_is_container(&value->items[i]))
            continue;
        ttops_json_path_step(path, &value->items[i], i);
        walk(arena, path, &value->items[i], visit, ctx);
        path->size = path_size;
    }
}

void ttops_each_layout(ttops_arena *arena, ttops_buf *path, const ttops_json *argument, ttops_layout_fn *visit,
                       void *ctx)
{
    if (!ttops_json_is_container(argument))
        return;
    ttops_buf_clear(path);
    ttops_json_path_key(path, argument->key);
    walk(arena, path, argument, visit, ctx);
}
