#include "loader/store/store.h"

static void add_argument(ttops_json_writer *out, const ttops_json *argument)
{
    int32_t index = ttops_argument_index(argument->key);

    ttops_json_begin_array(out, NULL);
    ttops_json_add_string(out, NULL, argument->key);
    if (index >= 0)
        ttops_json_add_integer(out, NULL, index);
    else
        ttops_json_add(out, NULL, NULL);
    ttops_json_add_boolean(out, NULL, ttops_is_tensor(argument));
    ttops_json_add_boolean(out, NULL, ttops_is_tensor_list(argument));
    ttops_json_end(out);
}

static void add_extents(ttops_signature *signature, const ttops_json *shape)
{
    ttops_json_writer *out = &signature->definition;
    int64_t extent = 0;

    if (!shape) {
        ttops_json_add(out, NULL, NULL);
        ttops_json_add(out, NULL, NULL);
        return;
    }
    ttops_json_add_integer(out, NULL, (int64_t)signature->extents.count + 1);
    for (size_t i = 0; i < shape->size && ttops_json_integer(&shape->items[i], &extent); i++)
        ttops_list_push(&signature->extents, (int32_t)extent);
    ttops_json_add_integer(out, NULL, (int64_t)signature->extents.count);
}

static void add_layout(void *ctx, const ttops_layout *layout)
{
    ttops_signature *signature = ctx;
    ttops_json_writer *out = &signature->definition;
    const ttops_json *facets[] = {layout->dtype,         layout->layout,           layout->storage_type,
                                  layout->memory_layout, layout->buffer_type,      layout->shard_shape,
                                  layout->shard_grid,    layout->shard_orientation};

    ttops_json_begin_array(out, NULL);
    ttops_json_add_integer(out, NULL, (int64_t)signature->argument_ordinal);
    ttops_json_add_string(out, NULL, layout->path);
    ttops_json_add_boolean(out, NULL, layout->is_tensor);
    add_extents(signature, layout->shape);
    for (size_t i = 0; i < TTOPS_COUNT(facets); i++)
        ttops_json_add(out, NULL, facets[i]);
    ttops_json_add_string(out, NULL, layout->placement);
    ttops_json_add(out, NULL, layout->tensor_placement);
    ttops_json_end(out);
}

void ttops_signature_of(ttops_signature *signature, ttops_arena *arena, const ttops_json *arguments)
{
    ttops_json_writer *out = &signature->definition;
    size_t count = ttops_json_is(arguments, TTOPS_JSON_OBJECT) ? arguments->size : 0;

    ttops_json_restart(out);
    signature->extents.count = 0;
    ttops_json_begin_object(out, NULL);
    ttops_json_begin_array(out, "arguments");
    for (size_t i = 0; i < count; i++)
        add_argument(out, &arguments->items[i]);
    ttops_json_end(out);
    ttops_json_begin_array(out, "layouts");
    for (size_t i = 0; i < count; i++) {
        signature->argument_ordinal = i + 1;
        ttops_each_layout(arena, &signature->path, &arguments->items[i], add_layout, signature);
    }
    (void)ttops_json_finish(out);
}

void ttops_signature_free(ttops_signature *signature)
{
    ttops_buf_free(&signature->definition.text);
    ttops_list_free(&signature->extents);
    ttops_buf_free(&signature->path);
}
