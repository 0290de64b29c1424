#include "loader/store/store.h"

#include "base/json/json.h"
#include "tracer/read/read.h"

static void put_argument(ttops_buf *out, const ttops_json *argument)
{
    int32_t index = ttops_argument_index(argument->key);

    ttops_json_put_raw(out, NULL, "[");
    ttops_json_put_string(out, NULL, argument->key);
    if (index >= 0)
        ttops_json_put_integer(out, NULL, index);
    else
        ttops_json_put(out, NULL, NULL);
    ttops_json_put_boolean(out, NULL, ttops_is_tensor(argument));
    ttops_json_put_boolean(out, NULL, ttops_is_tensor_list(argument));
    ttops_buf_add_char(out, ']');
}

static void put_extents(ttops_signature *signature, const ttops_json *shape)
{
    ttops_buf *out = &signature->definition;

    if (!shape) {
        ttops_json_put_raw(out, NULL, "null,null");
        return;
    }
    ttops_json_put_integer(out, NULL, (int64_t)signature->extents.count + 1);
    for (size_t i = 0; i < shape->size; i++) {
        int64_t extent = 0;
        out->failed |=
            !ttops_json_integer(&shape->items[i], &extent) || !ttops_list_push(&signature->extents, (int32_t)extent);
    }
    ttops_json_put_integer(out, NULL, (int64_t)signature->extents.count);
}

static void put_layout(void *ctx, const ttops_layout *layout)
{
    ttops_signature *signature = ctx;
    ttops_buf *out = &signature->definition;
    const ttops_json *facets[] = {layout->dtype,         layout->layout,           layout->storage_type,
                                  layout->memory_layout, layout->buffer_type,      layout->shard_shape,
                                  layout->shard_grid,    layout->shard_orientation};

    ttops_json_put_raw(out, NULL, "[");
    ttops_json_put_integer(out, NULL, (int64_t)signature->argument_ordinal);
    ttops_json_put_string(out, NULL, layout->path);
    ttops_json_put_boolean(out, NULL, layout->is_tensor);
    put_extents(signature, layout->shape);
    for (size_t i = 0; i < TTOPS_COUNT(facets); i++)
        ttops_json_put(out, NULL, facets[i]);
    ttops_json_put_string(out, NULL, layout->placement);
    ttops_json_put(out, NULL, layout->tensor_placement);
    ttops_buf_add_char(out, ']');
}

ttops_status ttops_signature_of(ttops_signature *signature, ttops_arena *arena, const ttops_json *arguments,
                                ttops_error *err)
{
    ttops_buf *out = &signature->definition;
    size_t count = ttops_json_is(arguments, TTOPS_JSON_OBJECT) ? arguments->size : 0;

    ttops_buf_clear(out);
    signature->extents.count = 0;
    ttops_buf_add_text(out, "{\"arguments\":[");
    for (size_t i = 0; i < count; i++)
        put_argument(out, &arguments->items[i]);
    ttops_buf_add_text(out, "],\"layouts\":[");
    for (size_t i = 0; i < count; i++) {
        signature->argument_ordinal = i + 1;
        ttops_each_layout(arena, &signature->path, &arguments->items[i], put_layout, signature);
    }
    ttops_buf_add_text(out, "]}");
    return out->failed || signature->path.failed || arena->failed ? ttops_fail_memory(err) : TTOPS_OK;
}

void ttops_signature_free(ttops_signature *signature)
{
    ttops_buf_free(&signature->definition);
    ttops_list_free(&signature->extents);
    ttops_buf_free(&signature->path);
}
