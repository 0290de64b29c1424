#include "tracer/check/check.h"

#include <inttypes.h>

#include "base/io/io.h"
#include "tracer/check/findings.h"

/* Tensors, memory configs and placements. What looks odd here and passes is what some tracer writes. */

enum { UNKNOWN = -1 };

/* How many axes a shape has, and the product of their extents, which stops growing past INT32_MAX. */
typedef struct {
    int64_t axes, size;
} measure;

static bool measure_list(const ttops_json *list, int64_t least_extent, measure *shape)
{
    measure sum = {.size = 1};

    if (!ttops_json_is(list, TTOPS_JSON_ARRAY))
        return false;
    for (; sum.axes < list->size; sum.axes++) {
        int64_t extent = 0;
        if (!ttops_json_integer(&list->items[sum.axes], &extent) || extent < least_extent || extent > INT32_MAX)
            return false;
        sum.size *= sum.size <= INT32_MAX ? extent : 1;
    }
    *shape = sum;
    return true;
}

/* Returns the rank. */
static int64_t check_shape(ttops_defects *found, ttops_rule rule, const ttops_json *object, const char *key)
{
    measure shape = {.axes = UNKNOWN};

    if (!measure_list(ttops_json_get(object, key), 0, &shape))
        ttops_defects_add_misfit(found, rule, object, key, "a list of extents such as [32, 64]");
    return shape.axes;
}

/* `example` is such as "Layout.TILE", in quotes; any name may follow the dot. */
static void check_enum(ttops_defects *found, ttops_rule rule, const ttops_json *object, const char *key,
                       const char *example)
{
    const char *kind = strchr(example, '"') + 1;
    size_t size = strcspn(kind, ".") + 1;
    const char *text = ttops_json_get_string(object, key);

    if (!text || strncmp(text, kind, size) != 0 || text[size] == '\0')
        ttops_defects_add_misfit(found, rule, object, key, example);
}

static void check_memory_config(ttops_defects *found, const ttops_json *config)
{
    const ttops_rule rule = TTOPS_RULE_MALFORMED_MEMORY_CONFIG;
    const ttops_json *shard_spec = ttops_json_get(config, "shard_spec");

    check_enum(found, rule, config, "memory_layout", "a name such as \"TensorMemoryLayout.INTERLEAVED\"");
    check_enum(found, rule, config, "buffer_type", "a name such as \"BufferType.DRAM\"");
    if (ttops_json_get(shard_spec, "shape"))
        (void)check_shape(found, rule, shard_spec, "shape");
    /* A tracer keeps the string when it cannot parse it. */
    if (!ttops_json_is_unset(shard_spec) && shard_spec->type != TTOPS_JSON_OBJECT && !ttops_json_string(shard_spec))
        ttops_defects_add_misfit(found, rule, config, "shard_spec", "an object or null");
}

/* Counts the items of a list of placements, and checks each shard against the rank. UNKNOWN if it is no such list. */
static int64_t check_shards(ttops_defects *found, const ttops_json *placements, int64_t rank)
{
    static const char shard[] = "'PlacementShard(";
    const char *text = ttops_placement_text(found->record->arena, placements);
    int64_t count = 0;

    for (const char *item = text; item && (item = strstr(item, "'P")) != NULL; item++, count++) {
        if (ttops_starts_with(item, "'PlacementReplicate'"))
            continue;
        if (!ttops_starts_with(item, shard))
            return UNKNOWN;

        ttops_span digits = {item + strlen(shard), strcspn(item + strlen(shard), ")")};
        int64_t dimension = 0;
        if (!ttops_parse_integer(digits, &dimension))
            return UNKNOWN;
        if (rank != UNKNOWN && (dimension < -rank || dimension >= rank))
            ttops_defects_add(found, TTOPS_RULE_PLACEMENT_RANK, placements,
                              "dimension %" PRId64 " is sharded, but the tensor has rank %" PRId64, dimension, rank);
    }
    return count > 0 ? count : UNKNOWN;
}

/* Gives no axes for a shape that is malformed, or that the tracer did not know and wrote as "[]". */
static bool measure_mesh(ttops_defects *found, const ttops_json *written, measure *shape)
{
    ttops_json list;

    *shape = (measure){0};
    return ttops_integer_list(found->record->arena, written, &list) && measure_list(&list, 1, shape);
}

/* The names of a placement's members. */
typedef struct {
    const char *placements, *mesh;
    bool has_fixed_form;
} dialect;

static const dialect converted = {"placement", "mesh_device_shape", true}; /* of `tensor_placement` */
static const dialect raw = {"placements", "shape", false};                 /* of `mesh_device`, in older files */

static void check_placement(ttops_defects *found, const ttops_json *object, const dialect *names, int64_t rank)
{
    const ttops_rule malformed = TTOPS_RULE_MALFORMED_PLACEMENT;
    const ttops_json *placements = ttops_json_get(object, names->placements);
    const ttops_json *distributed = ttops_json_get(object, "distribution_shape");
    int64_t count = check_shards(found, placements, rank);
    measure distribution;
    measure mesh;

    if (count == UNKNOWN && names->has_fixed_form)
        ttops_defects_add_misfit(found, malformed, object, names->placements,
                                 "a list of PlacementShard(N) and PlacementReplicate");
    if (!measure_mesh(found, distributed, &distribution) && names->has_fixed_form)
        ttops_defects_add_misfit(found, malformed, object, "distribution_shape", "a shape such as \"[2, 4]\"");
    if (!measure_mesh(found, ttops_json_get(object, names->mesh), &mesh) && names->has_fixed_form)
        ttops_defects_add_misfit(found, malformed, object, names->mesh, "a shape such as \"[2, 4]\"");

    if (count != UNKNOWN && distribution.axes > 0 && count != distribution.axes)
        ttops_defects_add(found, TTOPS_RULE_PLACEMENT_MESH, placements,
                          "%" PRId64 " placement%s for a distribution_shape of rank %" PRId64, count,
                          ttops_plural((uint64_t)count), distribution.axes);
    /* Only the sizes must agree: [32] is a way to spread a tensor over a [4, 8] mesh. */
    if (mesh.axes > 0 && distribution.size > mesh.size)
        ttops_defects_add(found, TTOPS_RULE_PLACEMENT_MESH, distributed,
                          "the tensor is spread over %" PRId64 " devices, but its mesh has %" PRId64, distribution.size,
                          mesh.size);
}

static void check_tensor_placement(ttops_defects *found, const ttops_json *holder, int64_t rank)
{
    const ttops_json *placement = ttops_json_get(holder, "tensor_placement");

    if (ttops_json_is(placement, TTOPS_JSON_OBJECT))
        check_placement(found, placement, &converted, rank);
    else if (!ttops_json_is_unset(placement))
        ttops_defects_add_misfit(found, TTOPS_RULE_MALFORMED_PLACEMENT, holder, "tensor_placement", "an object");
}

static void check_tensor(ttops_defects *found, const ttops_json *tensor)
{
    const ttops_rule rule = TTOPS_RULE_MALFORMED_TENSOR;
    const ttops_json *memory = ttops_json_get(tensor, "memory_config");
    int64_t rank = check_shape(found, rule, tensor, "original_shape");

    if (!ttops_is_tensor(tensor))
        ttops_defects_add_misfit(found, rule, tensor, "type", "\"ttnn.Tensor\"");
    check_enum(found, rule, tensor, "original_dtype", "a name such as \"DataType.BFLOAT16\"");
    check_enum(found, rule, tensor, "layout", "a name such as \"Layout.TILE\"");
    check_enum(found, rule, tensor, "storage_type", "a name such as \"StorageType.DEVICE\"");

    /* The earliest tracer wrote no memory config, and any writes a repr when a Python module is missing. */
    if (ttops_json_is(memory, TTOPS_JSON_OBJECT))
        check_memory_config(found, memory);
    else if (!ttops_json_is_unset(memory) && !(ttops_json_string(memory) && strstr(memory->text, "MemoryConfig(")))
        ttops_defects_add_misfit(found, TTOPS_RULE_MALFORMED_MEMORY_CONFIG, tensor, "memory_config", "an object");

    check_tensor_placement(found, tensor, rank);
    check_placement(found, ttops_json_get(tensor, "mesh_device"), &raw, rank);
}

static void check_arguments(ttops_defects *found, const ttops_json *arguments);

static void check_value(ttops_defects *found, const ttops_json *value)
{
    const ttops_json *type = ttops_json_get(value, "type");

    if (ttops_v1_wraps(value, "Tensor") || ttops_v1_wraps(value, "MemoryConfig")) {
        ttops_defects_add(found, TTOPS_RULE_OLD_TENSOR, value, "this %s is in the V1 format", value->items[0].key);
    } else if (ttops_json_is_string(type, "torch.Tensor")) {
        (void)check_shape(found, TTOPS_RULE_MALFORMED_TENSOR, value, "shape");
    } else if (ttops_is_tensor(value) ||
               (ttops_json_get(value, "original_shape") && ttops_json_get(value, "original_dtype"))) {
        check_tensor(found, value);
    } else if (ttops_json_get(value, "UnparsedElement")) {
        ttops_defects_add(found, TTOPS_RULE_OLD_TENSOR, value, "a V1 tracer left this argument unparsed");
    } else if (ttops_json_is_string(type, "ttnn.MemoryConfig") ||
               (ttops_json_get(value, "memory_layout") && ttops_json_get(value, "buffer_type"))) {
        check_memory_config(found, value);
    } else {
        check_tensor_placement(found, value, UNKNOWN);
        check_arguments(found, value);
    }
}

static void check_arguments(ttops_defects *found, const ttops_json *arguments)
{
    for (size_t i = 0; i < ttops_json_count(arguments); i++)
        if (ttops_json_is_container(&arguments->items[i]))
            check_value(found, &arguments->items[i]);
}

/* Sources and machines. A value of the wrong type is passed over here, since the reader refuses it. */

/* A test may be named by its folder, so "org/name" is told from "tests/nightly" by tt-metal's top folders. */
static bool is_model_id(const char *file)
{
    static const char *const folders[] = {"/", "./", "../", "models/", "tests/", "tt_metal/", "ttnn/"};
    const char *slash = strchr(file, '/');

    for (size_t i = 0; i < TTOPS_COUNT(folders); i++)
        if (ttops_starts_with(file, folders[i]))
            return false;
    return slash && slash[1] != '\0' && !strchr(slash + 1, '/') && !strstr(file, "::") &&
           !ttops_ends_with(file, ".py") && !ttops_ends_with(file, ".json");
}

/* What is wrong with a source; NULL if nothing is. */
static const char *source_fault(ttops_arena *arena, const char *source)
{
    static const char marker[] = "[HF_MODEL:";
    const char *tag = strstr(source, marker);
    ttops_span span = ttops_span_trim((ttops_span){source, strcspn(source, "[")});
    const char *file = ttops_arena_copy(arena, span.data, span.size);

    if (span.size == 0)
        return "the source names no file";
    if (is_model_id(file))
        return "the source is a Hugging Face id, with no file before it";
    if (tag && !strchr(tag, ']'))
        return "the HF_MODEL tag is not closed";
    return tag && tag[strlen(marker)] == ']' ? "the HF_MODEL tag is empty" : NULL;
}

static void check_source(ttops_defects *found, const ttops_json *execution)
{
    const ttops_json *source = ttops_json_get(execution, "source");
    const char *fault = ttops_json_string(source) ? source_fault(found->record->arena, source->text) : NULL;

    if (ttops_json_is_unset(source))
        ttops_defects_add(found, TTOPS_RULE_MISSING_SOURCE, execution,
                          "this execution has no source, so it counts for the model 'unknown'");
    else if (fault)
        ttops_defects_add(found, TTOPS_RULE_SOURCE_FORMAT, source, "%s", fault);
}

static void check_global_placement(ttops_defects *found, const ttops_json *machine)
{
    const ttops_json *placements = ttops_json_get(machine, "tensor_placements");

    if (ttops_json_count(placements) > 0)
        ttops_defects_add(found, TTOPS_RULE_GLOBAL_PLACEMENT, placements,
                          "placements in machine_info do not say which tensor they are for");
}

static const char *describe(ttops_arena *arena, const ttops_platform *platform)
{
    const ttops_json *shape = ttops_json_get(&platform->mesh, "mesh_shape");
    const ttops_json *devices = ttops_json_get(&platform->mesh, "device_count");

    return ttops_arena_printf(arena, "%s with %s %s", ttops_spelled(arena, &platform->hardware, TTOPS_JSON_PYTHON),
                              devices ? "device_count" : "mesh",
                              ttops_spelled(arena, devices ? devices : shape, TTOPS_JSON_PYTHON));
}

/* *first is the platform of the first execution whose hardware is known. */
static void check_machine(ttops_defects *found, const ttops_json *execution, const ttops_json *default_machine,
                          ttops_platform *first)
{
    ttops_arena *arena = found->record->arena;
    const ttops_json *written = ttops_machine_written(execution);
    const ttops_json *place = written ? written : execution;
    ttops_json machine = ttops_json_make_null();
    ttops_misfit misfit;

    check_global_placement(found, written);
    if (!ttops_json_is_unset(written) && !ttops_machine_canonical(arena, written, &machine, &misfit))
        return;
    if (ttops_json_count(&machine) == 0 && default_machine)
        machine = *default_machine;

    ttops_platform platform = ttops_platform_of(arena, &machine, TTOPS_RECIPE_CURRENT);
    if (platform.hardware.type == TTOPS_JSON_NULL)
        ttops_defects_add(found, TTOPS_RULE_MISSING_MACHINE, place,
                          "this execution has no %s, so its hardware is unknown",
                          ttops_json_count(&machine) > 0 ? "board_type" : "machine_info");
    else if (first->hardware.type == TTOPS_JSON_NULL)
        *first = platform;
    else if (!ttops_platform_equal(first, &platform))
        ttops_defects_add(found, TTOPS_RULE_MIXED_HARDWARE, place, "this execution ran on %s, but an earlier one on %s",
                          describe(arena, &platform), describe(arena, first));
}

static void check_executions(ttops_defects *found, const ttops_json *default_machine)
{
    const ttops_json *executions = ttops_json_get(found->record->value, "executions");
    const ttops_json *v1_machines = ttops_json_get(found->record->value, "machine_info");
    ttops_platform first = {0};
    const ttops_json *item = NULL;

    for (size_t i = 0; (item = ttops_json_item(executions, i)) != NULL; i++) {
        if (item->type != TTOPS_JSON_OBJECT)
            continue;
        check_source(found, item);
        check_machine(found, item, default_machine, &first);
    }
    check_global_placement(found, v1_machines);
    for (size_t i = 0; (item = ttops_json_item(v1_machines, i)) != NULL; i++)
        check_global_placement(found, item);
}

/* Records. */

static void check_metadata(ttops_defects *found)
{
    static const char *const keys[] = {"trace_uid", "tt_metal_sha"};

    for (size_t i = 0; i < TTOPS_COUNT(keys); i++) {
        const char *text = NULL;
        ttops_error refusal = {0};
        if (ttops_record_text(found->record, found->record->value, keys[i], TTOPS_MAX_NAME, &text, &refusal) !=
            TTOPS_OK)
            (void)ttops_defects_add_refusal(found, &refusal);
    }
}

/* What must be there, and V1's lists. */
static void check_outline(ttops_defects *found, const ttops_json *config)
{
    const ttops_json *arguments = ttops_json_get(config, "arguments");
    const ttops_json *executions = ttops_json_get(config, "executions");

    if (config->type == TTOPS_JSON_ARRAY)
        ttops_defects_add(found, TTOPS_RULE_ARGUMENTS_LIST, NULL, "the configuration is a bare list, as in V1");
    if (config->type != TTOPS_JSON_OBJECT)
        return;
    if (!arguments)
        ttops_defects_add(found, TTOPS_RULE_MISSING_ARGUMENTS, NULL, "\"arguments\" is missing");
    else if (arguments->type == TTOPS_JSON_ARRAY)
        ttops_defects_add(found, TTOPS_RULE_ARGUMENTS_LIST, arguments, "the arguments are a list, as in V1");
    if (!executions || (executions->type == TTOPS_JSON_ARRAY && executions->size == 0))
        ttops_defects_add(found, TTOPS_RULE_MISSING_EXECUTIONS, executions, "\"executions\" is %s",
                          executions ? "empty" : "missing");
}

/* The limit is for one key, but a sum for each would make memory follow the file. No real file comes near it. */
static void check_counts(ttops_checker *checker, ttops_defects *found, const ttops_config *config)
{
    for (size_t i = 0; i < config->execution_count && checker->total_count <= TTOPS_MAX_COUNT; i++) {
        checker->total_count += config->executions[i].count;
        if (checker->total_count > TTOPS_MAX_COUNT)
            ttops_defects_add(found, TTOPS_RULE_HUGE_COUNTS, config->executions[i].written,
                              "the counts so far add up to more than %" PRId64, TTOPS_MAX_COUNT);
    }
}

static ttops_json_edit restore_none(ttops_arena *arena, const ttops_json *value, ttops_json *replacement,
                                    const void *ctx)
{
    if (value->type != TTOPS_JSON_NULL || !ttops_json_has_key(value, "shard_spec"))
        return TTOPS_JSON_KEEP;
    *replacement = ttops_json_make_string("None");
    return TTOPS_JSON_REPLACE;
}

/* Works on a configuration that `load` refuses too, unless what is hashed is itself at fault. */
static bool has_unknown_hash(const ttops_record *record, ttops_hasher *hasher)
{
    const char *recorded = ttops_json_get_string(record->value, "config_hash");
    const ttops_json *first = ttops_json_item(ttops_json_get(record->value, "executions"), 0);
    ttops_call call = {record->operation, ttops_json_get(record->value, "arguments"), ttops_machine_written(first)};
    ttops_json machine;
    ttops_misfit misfit;

    if (!recorded || recorded[0] == '\0' || !ttops_json_is(call.arguments, TTOPS_JSON_OBJECT) ||
        !ttops_json_is(first, TTOPS_JSON_OBJECT) ||
        (!ttops_json_is_unset(call.machine) &&
         !ttops_machine_canonical(record->arena, call.machine, &machine, &misfit)))
        return false;
    if (ttops_recognise_hash(hasher, record->arena, &call, recorded) != TTOPS_RECIPE_UNKNOWN)
        return false;

    /* A later tracer that adds to a G1 file turns its "None" into null, and does not hash again. */
    ttops_json restored = ttops_json_rewrite(record->arena, call.arguments, restore_none, NULL);
    call.arguments = &restored;
    return ttops_recognise_hash(hasher, record->arena, &call, recorded) == TTOPS_RECIPE_UNKNOWN;
}

static void check_configuration(ttops_checker *checker, ttops_defects *found)
{
    const ttops_json *written = found->record->value;
    const ttops_fault_sink refusals = {ttops_defects_add_refusal, found};
    ttops_config config;

    checker->configurations++;
    check_outline(found, written);

    bool loadable = ttops_config_examine(found->record, &refusals, &checker->hasher, &config);
    check_arguments(found, written->type == TTOPS_JSON_ARRAY ? written : ttops_json_get(written, "arguments"));
    check_executions(found, checker->default_machine);
    if (loadable)
        check_counts(checker, found, &config);
    if (loadable && config.recorded_recipe != TTOPS_RECIPE_UNKNOWN)
        return;
    if ((loadable && config.v1) || has_unknown_hash(found->record, &checker->hasher))
        ttops_defects_add(found, TTOPS_RULE_UNKNOWN_HASH, ttops_json_get(written, "config_hash"),
                          "no recipe from G1 to G5 gives this hash for the configuration");
}

static void deliver(ttops_checker *checker, const ttops_defect *finding)
{
    checker->findings++;
    checker->by_rule[finding->rule]++;
    checker->receive(checker->ctx, finding);
}

void ttops_check_begin(ttops_checker *checker, const char *path)
{
    checker->file = ttops_input_name(path);
    checker->total_count = 0;
}

ttops_status ttops_check_record(void *ctx, const ttops_record *record, ttops_error *err)
{
    ttops_checker *checker = ctx;
    ttops_defects found = {checker->file, record};

    if (record->operation)
        check_configuration(checker, &found);
    else
        check_metadata(&found);
    ttops_defects_sort(&found);
    for (size_t i = 0; i < found.list.count; i++)
        deliver(checker, &found.list.items[i]);
    ttops_list_free(&found.list);
    return TTOPS_OK;
}

ttops_status ttops_check_file(ttops_checker *checker, const char *path, const ttops_notices *notices, ttops_error *err)
{
    ttops_check_begin(checker, path);

    ttops_status status = ttops_trace_scan(path, ttops_check_record, checker, notices, err);
    if (status != TTOPS_INPUT)
        return status;

    ttops_arena arena = {0};
    ttops_defect finding = ttops_defect_of_error(&arena, TTOPS_RULE_UNREADABLE, checker->file, err);
    deliver(checker, &finding);
    ttops_arena_free(&arena);
    return TTOPS_OK;
}

void ttops_checker_free(ttops_checker *checker)
{
    ttops_hasher_free(&checker->hasher);
}
