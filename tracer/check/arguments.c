/* Tensors, memory configs and placements. What looks odd here and passes is what some tracer writes. */
#include <inttypes.h>

#include "tracer/check/parts.h"
#include "tracer/identity/identity.h"
#include "tracer/read/read.h"
#include "tracer/v1/v1.h"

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
static int64_t check_shape(ttops_findings *found, ttops_rule rule, const ttops_json *object, const char *key)
{
    measure shape = {.axes = UNKNOWN};

    if (!measure_list(ttops_json_get(object, key), 0, &shape))
        ttops_findings_add_misfit(found, rule, object, key, "a list of extents such as [32, 64]");
    return shape.axes;
}

/* `example` is such as "Layout.TILE", in quotes; any name may follow the dot. */
static void check_enum(ttops_findings *found, ttops_rule rule, const ttops_json *object, const char *key,
                       const char *example)
{
    const char *kind = strchr(example, '"') + 1;
    size_t size = strcspn(kind, ".") + 1;
    const char *text = ttops_json_get_string(object, key);

    if (!text || strncmp(text, kind, size) != 0 || text[size] == '\0')
        ttops_findings_add_misfit(found, rule, object, key, example);
}

static void check_memory_config(ttops_findings *found, const ttops_json *config)
{
    const ttops_rule rule = TTOPS_RULE_MALFORMED_MEMORY_CONFIG;
    const ttops_json *shard_spec = ttops_json_get(config, "shard_spec");

    check_enum(found, rule, config, "memory_layout", "a name such as \"TensorMemoryLayout.INTERLEAVED\"");
    check_enum(found, rule, config, "buffer_type", "a name such as \"BufferType.DRAM\"");
    if (ttops_json_get(shard_spec, "shape"))
        (void)check_shape(found, rule, shard_spec, "shape");
    /* A tracer keeps the string when it cannot parse it. */
    if (!ttops_json_is_unset(shard_spec) && shard_spec->type != TTOPS_JSON_OBJECT && !ttops_json_string(shard_spec))
        ttops_findings_add_misfit(found, rule, config, "shard_spec", "an object or null");
}

/* Counts the items of a list of placements, and checks each shard against the rank. UNKNOWN if it is no such list. */
static int64_t check_shards(ttops_findings *found, const ttops_json *placements, int64_t rank)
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
            ttops_findings_add(found, TTOPS_RULE_PLACEMENT_RANK, placements,
                               "dimension %" PRId64 " is sharded, but the tensor has rank %" PRId64, dimension, rank);
    }
    return count > 0 ? count : UNKNOWN;
}

/* Gives no axes for a shape that is malformed, or that the tracer did not know and wrote as "[]". */
static bool measure_mesh(ttops_findings *found, const ttops_json *written, measure *shape)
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

static void check_placement(ttops_findings *found, const ttops_json *object, const dialect *names, int64_t rank)
{
    const ttops_rule malformed = TTOPS_RULE_MALFORMED_PLACEMENT;
    const ttops_json *placements = ttops_json_get(object, names->placements);
    const ttops_json *distributed = ttops_json_get(object, "distribution_shape");
    int64_t count = check_shards(found, placements, rank);
    measure distribution;
    measure mesh;

    if (count == UNKNOWN && names->has_fixed_form)
        ttops_findings_add_misfit(found, malformed, object, names->placements,
                                  "a list of PlacementShard(N) and PlacementReplicate");
    if (!measure_mesh(found, distributed, &distribution) && names->has_fixed_form)
        ttops_findings_add_misfit(found, malformed, object, "distribution_shape", "a shape such as \"[2, 4]\"");
    if (!measure_mesh(found, ttops_json_get(object, names->mesh), &mesh) && names->has_fixed_form)
        ttops_findings_add_misfit(found, malformed, object, names->mesh, "a shape such as \"[2, 4]\"");

    if (count != UNKNOWN && distribution.axes > 0 && count != distribution.axes)
        ttops_findings_add(found, TTOPS_RULE_PLACEMENT_MESH, placements,
                           "%" PRId64 " placement%s for a distribution_shape of rank %" PRId64, count,
                           ttops_plural((uint64_t)count), distribution.axes);
    /* Only the sizes must agree: [32] is a way to spread a tensor over a [4, 8] mesh. */
    if (mesh.axes > 0 && distribution.size > mesh.size)
        ttops_findings_add(found, TTOPS_RULE_PLACEMENT_MESH, distributed,
                           "the tensor is spread over %" PRId64 " devices, but its mesh has %" PRId64,
                           distribution.size, mesh.size);
}

static void check_tensor_placement(ttops_findings *found, const ttops_json *holder, int64_t rank)
{
    const ttops_json *placement = ttops_json_get(holder, "tensor_placement");

    if (ttops_json_is(placement, TTOPS_JSON_OBJECT))
        check_placement(found, placement, &converted, rank);
    else if (!ttops_json_is_unset(placement))
        ttops_findings_add_misfit(found, TTOPS_RULE_MALFORMED_PLACEMENT, holder, "tensor_placement", "an object");
}

static void check_tensor(ttops_findings *found, const ttops_json *tensor)
{
    const ttops_rule rule = TTOPS_RULE_MALFORMED_TENSOR;
    const ttops_json *memory = ttops_json_get(tensor, "memory_config");
    int64_t rank = check_shape(found, rule, tensor, "original_shape");

    if (!ttops_is_tensor(tensor))
        ttops_findings_add_misfit(found, rule, tensor, "type", "\"ttnn.Tensor\"");
    check_enum(found, rule, tensor, "original_dtype", "a name such as \"DataType.BFLOAT16\"");
    check_enum(found, rule, tensor, "layout", "a name such as \"Layout.TILE\"");
    check_enum(found, rule, tensor, "storage_type", "a name such as \"StorageType.DEVICE\"");

    /* The earliest tracer wrote no memory config, and any writes a repr when a Python module is missing. */
    if (ttops_json_is(memory, TTOPS_JSON_OBJECT))
        check_memory_config(found, memory);
    else if (!ttops_json_is_unset(memory) && !(ttops_json_string(memory) && strstr(memory->text, "MemoryConfig(")))
        ttops_findings_add_misfit(found, TTOPS_RULE_MALFORMED_MEMORY_CONFIG, tensor, "memory_config", "an object");

    check_tensor_placement(found, tensor, rank);
    check_placement(found, ttops_json_get(tensor, "mesh_device"), &raw, rank);
}

static void check_value(ttops_findings *found, const ttops_json *value)
{
    const ttops_json *type = ttops_json_get(value, "type");

    if (ttops_v1_wraps(value, "Tensor") || ttops_v1_wraps(value, "MemoryConfig")) {
        ttops_findings_add(found, TTOPS_RULE_OLD_TENSOR, value, "this %s is in the V1 format", value->items[0].key);
    } else if (ttops_json_is_string(type, "torch.Tensor")) {
        (void)check_shape(found, TTOPS_RULE_MALFORMED_TENSOR, value, "shape");
    } else if (ttops_is_tensor(value) ||
               (ttops_json_get(value, "original_shape") && ttops_json_get(value, "original_dtype"))) {
        check_tensor(found, value);
    } else if (ttops_json_get(value, "UnparsedElement")) {
        ttops_findings_add(found, TTOPS_RULE_OLD_TENSOR, value, "a V1 tracer left this argument unparsed");
    } else if (ttops_json_is_string(type, "ttnn.MemoryConfig") ||
               (ttops_json_get(value, "memory_layout") && ttops_json_get(value, "buffer_type"))) {
        check_memory_config(found, value);
    } else {
        check_tensor_placement(found, value, UNKNOWN);
        ttops_check_arguments(found, value);
    }
}

void ttops_check_arguments(ttops_findings *found, const ttops_json *arguments)
{
    for (size_t i = 0; i < ttops_json_count(arguments); i++)
        if (ttops_json_is_container(&arguments->items[i]))
            check_value(found, &arguments->items[i]);
}
