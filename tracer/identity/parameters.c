#include "tracer/identity/identity.h"

/* Those that upstream's validator knows. */
static const struct {
    const char *operation, *name, *position;
} parameters[] = {
    {"ttnn.embedding", "weight", "arg1"},
    {"ttnn.experimental.paged_fill_cache", "page_table", "arg2"},
    {"ttnn.experimental.paged_update_cache", "input_tensor", "arg0"},
    {"ttnn.experimental.paged_update_cache", "input_tensor_b", "arg1"},
    {"ttnn.linear", "input_tensor_b", "arg1"},
    {"ttnn.repeat", "repeat_dims", "arg1"},
    {"ttnn.reshape", "shape", "arg1"},
    {"ttnn.scatter", "input", "arg0"},
    {"ttnn.scatter", "index", "arg1"},
    {"ttnn.unsqueeze", "dim", "arg1"},
};

ttops_json ttops_arguments_by_position(ttops_arena *arena, const char *operation, const ttops_json *arguments)
{
    ttops_json renamed = *arguments;

    for (size_t i = 0; i < TTOPS_COUNT(parameters); i++) {
        const ttops_json *named = ttops_json_get(arguments, parameters[i].name);
        if (!named || ttops_json_get(arguments, parameters[i].position) ||
            !ttops_operation_matches(operation, parameters[i].operation))
            continue;
        renamed = ttops_json_without(arena, &renamed, parameters[i].name);
        renamed = ttops_json_with(arena, &renamed, parameters[i].position, *named);
    }
    return renamed;
}
