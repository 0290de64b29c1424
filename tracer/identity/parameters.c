#include "tracer/identity/identity.h"

static const char *const positions[] = {"arg0", "arg1", "arg2", "arg3", "arg4", "arg5"};

typedef struct {
    const char *operation;
    const char *names[TTOPS_COUNT(positions)];
    unsigned upstream; /* the positions that upstream's validator knows, and always reports as such */
} overload;

enum { ARG0 = 1 << 0, ARG1 = 1 << 1, ARG2 = 1 << 2 };

/* The parameters that may be passed by position, from tt-metal's *_nanobind.cpp. An operation's overloads are adjacent,
 * and the earlier wins a tie. Upstream's validator has its own for scatter and paged_update_cache, which come first. */
static const overload overloads[] = {
    {"add", {"input_tensor_a", "input_tensor_b"}},
    {"all_gather", {"input_tensor", "dim"}},
    {"all_gather_async", {"input_tensor", "dim", "multi_device_global_semaphore"}},
    {"all_gather_async", {"input_tensor", "persistent_output_buffer", "dim", "multi_device_global_semaphore"}},
    {"all_gather_async",
     {"input_tensor", "dim", "cluster_axis", "mesh_device", "topology", "multi_device_global_semaphore"}},
    {"all_reduce", {"input_tensor"}},
    {"argmax", {"input_tensor", "dim", "keepdim"}},
    {"clamp", {"input_tensor", "min", "max"}},
    {"concat", {"tensors", "dim"}},
    {"div", {"input_tensor_a", "input_tensor_b"}},
    {"embedding", {"input_tensor", "weight"}, ARG1},
    {"fast_reduce_nc", {"input"}},
    {"gather", {"input", "dim", "index"}},
    {"gelu", {"input_tensor"}},
    {"interleaved_to_sharded", {"input_tensor", "sharded_memory_config", "output_dtype"}},
    {"interleaved_to_sharded",
     {"input_tensor", "grid", "shard_shape", "shard_scheme", "shard_orientation", "output_dtype"}},
    {"layer_norm", {"input_tensor"}},
    {"linear", {"input_tensor_a", "input_tensor_b"}, ARG1},
    {"matmul", {"input_tensor_a", "input_tensor_b"}},
    {"max", {"input_tensor", "dim", "keepdim"}},
    {"mean", {"input_tensor", "dim", "keepdim"}},
    {"min", {"input_tensor", "dim", "keepdim"}},
    {"multiply", {"input_tensor_a", "input_tensor_b"}},
    {"nlp_concat_heads", {"input_tensor"}},
    {"nlp_concat_heads_decode", {"input_tensor"}},
    {"nlp_create_qkv_heads", {"input", "input_kv"}},
    {"nlp_create_qkv_heads_decode", {"input_tensor"}},
    {"pad", {"input_tensor", "padding", "value"}},
    {"pad", {"input_tensor", "output_padded_shape", "input_tensor_start", "value"}},
    {"paged_fill_cache", {"cache_tensor", "input_tensor", "page_table"}, ARG2},
    {"paged_scaled_dot_product_attention_decode",
     {"input_tensor_q", "input_tensor_k", "input_tensor_v", "page_table_tensor"}},
    {"paged_update_cache", {"input_tensor", "input_tensor_b"}, ARG0 | ARG1},
    {"paged_update_cache", {"cache_tensor", "input_tensor"}},
    {"permute", {"input_tensor", "dims", "pad_value"}},
    {"plus_one", {"input_tensor", "sub_core_grids", "skip_negative_entries"}},
    {"reduce_scatter", {"input_tensor", "dim"}},
    {"relu", {"input_tensor"}},
    {"repeat", {"input_tensor", "repeat_dims"}, ARG1},
    {"repeat_interleave", {"input_tensor", "repeats", "dim"}},
    {"reshape", {"input_tensor", "shape"}, ARG1},
    {"reshape", {"input_tensor", "logical_shape", "padded_shape"}},
    {"reshape", {"input_tensor", "shape", "padded_shape"}}, /* the logical shape is what people mean by `shape` */
    {"reshard", {"input_tensor", "output_memory_config", "output_tensor"}},
    {"rms_norm", {"input_tensor"}},
    {"rotary_embedding_llama", {"input_tensor", "cos_cache", "sin_cache", "trans_mat"}},
    {"scaled_dot_product_attention", {"input_tensor_q", "input_tensor_k", "input_tensor_v"}},
    {"scaled_dot_product_attention_decode", {"input_tensor_q", "input_tensor_k", "input_tensor_v"}},
    {"scatter", {"input", "index"}, ARG0 | ARG1},
    {"scatter", {"input", "dim", "index", "src"}},
    {"sharded_to_interleaved", {"input_tensor", "memory_config", "output_dtype"}},
    {"sigmoid", {"input_tensor"}},
    {"sigmoid_accurate", {"input_tensor", "fast_and_approximate_mode"}},
    {"silu", {"input_tensor"}},
    {"slice", {"input_tensor", "starts", "ends", "steps"}},
    {"slice", {"input_tensor", "starts", "ends", "slice_step"}},
    {"slice", {"input_tensor", "slice_start", "slice_end", "slice_step"}},
    {"softmax", {"input_tensor", "dim"}},
    {"split", {"input_tensor", "split_size", "dim"}},
    {"squeeze", {"input_tensor", "dim"}},
    {"subtract", {"input_tensor_a", "input_tensor_b"}},
    {"sum", {"input_tensor", "dim", "keepdim"}},
    {"tilize", {"input_tensor"}},
    {"tilize_with_val_padding", {"input_tensor", "output_tensor_shape", "pad_value"}},
    {"tilize_with_zero_padding", {"input_tensor"}},
    {"to_layout", {"tensor", "layout", "dtype", "memory_config", "sub_core_grids", "pad_value"}},
    {"to_memory_config", {"tensor", "memory_config", "dtype", "output_tensor"}},
    {"topk", {"input_tensor", "k", "dim", "largest", "sorted"}},
    {"transpose", {"input_tensor", "dim1", "dim2", "pad_value"}},
    {"typecast", {"input_tensor", "dtype"}},
    {"typecast", {"input_tensor", "input_dtype", "output_dtype"}},
    {"unsqueeze", {"input_tensor", "dim"}, ARG1},
    {"unsqueeze_to_4D", {"tensor"}},
    {"untilize", {"input_tensor"}},
    {"untilize_with_unpadding", {"input_tensor", "output_tensor_end"}},
    {"where", {"predicate", "true_value", "false_value"}},
    {"zeros", {"shape", "dtype", "layout", "device", "memory_config"}},
    {"zeros_like", {"tensor", "dtype", "layout", "device", "memory_config", "optional_tensor"}},
};

/* Python takes these only by name, but V1 lists all parameters of the C++ function. They follow the two inputs,
 * and matmul has no bias. */
static const char *const linear_keywords[] = {"bias",
                                              "transpose_a",
                                              "transpose_b",
                                              "memory_config",
                                              "dtype",
                                              "program_config",
                                              "activation",
                                              "compute_kernel_config",
                                              "core_grid",
                                              "output_tile",
                                              "optional_output_tensor"};

static const overload *const end = overloads + TTOPS_COUNT(overloads);

static const overload *first_overload(const char *operation)
{
    const char *name = ttops_operation_base(operation);
    const overload *each = overloads;

    while (each < end && strcmp(each->operation, name) != 0)
        each++;
    return each;
}

static const overload *next_overload(const overload *each)
{
    return each + 1 < end && strcmp(each[1].operation, each->operation) == 0 ? each + 1 : end;
}

/* A parameter that is left out counts for little beside an argument that has no place. */
static size_t misfit(const overload *each, const ttops_json *arguments)
{
    size_t total = 0;

    for (size_t i = 0; i < TTOPS_COUNT(positions); i++) {
        bool by_name = each->names[i] && ttops_json_get(arguments, each->names[i]);
        if (!ttops_json_get(arguments, positions[i]))
            total += each->names[i] && !by_name;
        else if (by_name || !each->names[i])
            total += TTOPS_COUNT(positions);
    }
    return total;
}

static void add_alias(ttops_aliases *aliases, ttops_alias alias)
{
    for (size_t i = 0; i < aliases->count; i++)
        if (strcmp(aliases->items[i].key, alias.key) == 0 ||
            (alias.is_position && aliases->items[i].argument == alias.argument))
            return;
    if (aliases->count < TTOPS_COUNT(aliases->items))
        aliases->items[aliases->count++] = alias;
}

int32_t ttops_argument_index(const char *name)
{
    int64_t index = 0;

    if (!ttops_starts_with(name, "arg") || !ttops_is_digit(name[strlen("arg")]) ||
        !ttops_parse_integer(ttops_span_of(name + strlen("arg")), &index) || index > INT32_MAX)
        return -1;
    return (int32_t)index;
}

static void add_keywords(ttops_aliases *aliases, const char *operation, const ttops_json *arguments)
{
    enum { INPUTS = 2 };
    const char *name = ttops_operation_base(operation);
    size_t skipped = strcmp(name, "matmul") == 0;

    if (!skipped && strcmp(name, "linear") != 0)
        return;
    for (size_t i = 0; i < ttops_json_count(arguments); i++) {
        const ttops_json *placed = &arguments->items[i];
        int32_t position = placed->key ? ttops_argument_index(placed->key) : -1;
        size_t number = position >= INPUTS ? skipped + (size_t)(position - INPUTS) : SIZE_MAX;

        if (number < TTOPS_COUNT(linear_keywords) && !ttops_json_get(arguments, linear_keywords[number]))
            add_alias(aliases, (ttops_alias){linear_keywords[number], placed, .is_keyword = true});
    }
}

ttops_aliases ttops_aliases_of(const char *operation, const ttops_json *arguments)
{
    ttops_aliases aliases = {0};
    size_t least = SIZE_MAX;

    for (const overload *each = first_overload(operation); each < end; each = next_overload(each)) {
        size_t distance = misfit(each, arguments);
        if (distance > least)
            continue;
        if (distance < least)
            aliases.count = 0;
        least = distance;
        for (size_t i = 0; i < TTOPS_COUNT(positions) && each->names[i]; i++) {
            const ttops_json *placed = ttops_json_get(arguments, positions[i]);
            const ttops_json *named = ttops_json_get(arguments, each->names[i]);
            if (placed && !named)
                add_alias(&aliases, (ttops_alias){each->names[i], placed});
            else if (named && !placed)
                add_alias(&aliases, (ttops_alias){positions[i], named, true, (each->upstream >> i & 1) != 0});
        }
    }
    add_keywords(&aliases, operation, arguments);
    return aliases;
}

ttops_json ttops_arguments_by_position(ttops_arena *arena, const char *operation, const ttops_json *arguments,
                                       const ttops_json *other)
{
    ttops_aliases aliases = ttops_aliases_of(operation, arguments);
    ttops_json renamed = *arguments;

    for (const ttops_alias *alias = aliases.items; alias < aliases.items + aliases.count; alias++) {
        if (!alias->is_upstream && !(alias->is_position && ttops_json_get(other, alias->key)))
            continue;
        renamed = ttops_json_without(arena, &renamed, alias->argument->key);
        renamed = ttops_json_with(arena, &renamed, alias->key, *alias->argument);
    }
    return renamed;
}

void ttops_list_parameters(ttops_intern *operations, ttops_intern *keys)
{
    for (const overload *each = overloads; each < end; each++) {
        (void)ttops_intern_string(operations, each->operation);
        for (size_t i = 0; i < TTOPS_COUNT(positions) && each->names[i]; i++) {
            (void)ttops_intern_string(keys, positions[i]);
            (void)ttops_intern_string(keys, each->names[i]);
        }
    }
}
