#include "tracer/capture/capture.h"

#include <stdio.h>

#include "base/json/json.h"
#include "tracer/capture/mesh.h"
#include "tracer/capture/shard_spec.h"
#include "tracer/identity/identity.h"

/* A master nests arguments deeper than a raw file does, and indents them further. These leave it readable. */
enum { MOST_LEVELS = TTOPS_JSON_MAX_DEPTH / 2, MOST_BYTES = TTOPS_JSON_MAX_CAPTURE / 2, MASTER_LEVELS = 5 };

static const ttops_json empty_object = {.type = TTOPS_JSON_OBJECT};

static bool refuse(ttops_misfit *misfit, const ttops_json *value, const char *expected)
{
    *misfit = (ttops_misfit){value, expected};
    return false;
}

static bool is_unset_or(const ttops_json *value, ttops_json_type type)
{
    return ttops_json_is_unset(value) || value->type == type;
}

static bool is_unset_or_name(const ttops_json *value)
{
    return ttops_json_is_unset(value) || (value->type == TTOPS_JSON_STRING && value->size <= TTOPS_MAX_NAME);
}

static bool name_positional(ttops_arena *arena, const ttops_json *element, ttops_json *member, ttops_misfit *misfit)
{
    const ttops_json *position = ttops_json_get(element, "position");
    const ttops_json *value = ttops_json_get(element, "value");
    char name[32];
    int64_t number = 0;

    if (element->type != TTOPS_JSON_OBJECT)
        return refuse(misfit, element, "an object such as {\"position\": 0, \"value\": ...}");
    if (position && !ttops_json_integer(position, &number))
        return refuse(misfit, position, "an integer");
    (void)snprintf(name, sizeof name, "arg%lld", (long long)number);

    const char *key = ttops_arena_text(arena, name);
    *member = ttops_json_named(key ? key : "", value ? *value : empty_object);
    return true;
}

/* The offset of each member becomes its rank in the call: the positional ones, then the keywords as written. */
static bool gather_arguments(ttops_arena *arena, const ttops_json *document, ttops_json *arguments,
                             ttops_misfit *misfit)
{
    const ttops_json *args = ttops_json_get(document, "args");
    const ttops_json *kwargs = ttops_json_get(document, "kwargs");
    uint32_t positional = (uint32_t)ttops_json_count(args);
    ttops_json *members = NULL;
    size_t count = 0;

    if (!is_unset_or(args, TTOPS_JSON_ARRAY))
        return refuse(misfit, args, "an array");
    if (!is_unset_or(kwargs, TTOPS_JSON_OBJECT))
        return refuse(misfit, kwargs, "an object");
    *arguments = ttops_json_make_container(arena, TTOPS_JSON_OBJECT, positional + ttops_json_count(kwargs), &members);

    for (uint32_t i = 0; members && i < positional; i++) {
        if (!name_positional(arena, &args->items[i], &members[count], misfit))
            return false;
        members[count++].offset = i;
    }
    for (size_t i = 0; members && i < ttops_json_count(kwargs); i++) {
        const ttops_json *keyword = &kwargs->items[i];
        if (ttops_json_has_key(keyword, "multi_device_global_semaphore") ||
            ttops_json_has_key(keyword, "barrier_semaphore"))
            continue;
        members[count] = *keyword;
        members[count++].offset += positional;
    }
    arguments->size = (uint32_t)ttops_json_sort_members(members, count);
    return true;
}

static const ttops_json *mesh_device_of(const ttops_json *value)
{
    const ttops_json *mesh_device = ttops_json_get(value, "mesh_device");

    return ttops_json_is(mesh_device, TTOPS_JSON_OBJECT) && mesh_device->size > 0 ? mesh_device : NULL;
}

/* Of the tensors inside `container` that know their mesh, the one that stands first in the file. */
static ttops_json first_mesh(ttops_arena *arena, const ttops_json *container)
{
    ttops_json first = empty_object;
    uint32_t earliest = UINT32_MAX;

    for (size_t i = 0; i < ttops_json_count(container); i++) {
        const ttops_json *item = &container->items[i];
        if (item->offset >= earliest)
            continue;

        const ttops_json *mesh_device = mesh_device_of(item);
        ttops_json mesh = mesh_device ? ttops_raw_mesh_machine(arena, mesh_device) : empty_object;
        if (mesh.size == 0)
            mesh = first_mesh(arena, item);
        if (mesh.size > 0) {
            first = mesh;
            earliest = item->offset;
        }
    }
    return first;
}

static ttops_json without_repeat(ttops_arena *arena, const ttops_json *object, const char *key, const char *original)
{
    const ttops_json *value = ttops_json_get(object, key);
    const ttops_json *first = value ? ttops_json_get(object, original) : NULL;

    return first && ttops_json_equal(value, first) ? ttops_json_without(arena, object, key) : *object;
}

static ttops_json_edit tensor_rule(ttops_arena *arena, const ttops_json *value, ttops_json *replacement,
                                   const void *ctx)
{
    const ttops_json *mesh_device = mesh_device_of(value);
    ttops_json tensor = mesh_device ? ttops_json_without(arena, value, "mesh_device") : *value;
    ttops_json placement;

    if (mesh_device && ttops_raw_mesh_placement(arena, mesh_device, &placement))
        tensor = ttops_json_with(arena, &tensor, "tensor_placement", placement);
    tensor = without_repeat(arena, &tensor, "shape", "original_shape");
    tensor = without_repeat(arena, &tensor, "dtype", "original_dtype");
    if (tensor.items == value->items)
        return TTOPS_JSON_KEEP;
    *replacement = ttops_json_rewrite(arena, &tensor, tensor_rule, NULL);
    return TTOPS_JSON_REPLACE;
}

/* Adds the most that `value` can take in a master to *bytes. No byte needs more than six there. */
static bool fits_a_master(const ttops_json *value, size_t level, size_t *bytes)
{
    size_t line = 2 * (MASTER_LEVELS + level) + sizeof "\"\": \"\",";

    *bytes += line + 6 * (size_t)value->key_size;
    if (ttops_json_is_container(value))
        *bytes += line;
    else
        *bytes += (value->type == TTOPS_JSON_STRING ? 6 : 1) * (size_t)value->size;
    if (level > MOST_LEVELS || *bytes > MOST_BYTES)
        return false;
    for (size_t i = 0; i < ttops_json_count(value); i++)
        if (!fits_a_master(&value->items[i], level + 1, bytes))
            return false;
    return true;
}

static bool convert(ttops_arena *arena, const ttops_json *document, const ttops_raw_filter *filter,
                    ttops_raw_call *call, ttops_misfit *misfit)
{
    const ttops_json *name = ttops_json_get(document, "operation_name");
    const ttops_json *claim = ttops_json_get(document, "sweep_source_hash");
    ttops_json arguments;
    size_t bytes = 0;

    if (!is_unset_or_name(name))
        return refuse(misfit, name, "a short string");
    call->operation = ttops_json_string(name) ? name->text : "";
    call->fate = ttops_raw_filter_judge(filter, call->operation);
    if (call->fate != TTOPS_RAW_TAKEN)
        return true;
    if (!is_unset_or_name(claim))
        return refuse(misfit, claim, "a short string");
    if (!gather_arguments(arena, document, &arguments, misfit))
        return false;

    ttops_json mesh = first_mesh(arena, &arguments);
    if (!ttops_machine_canonical(arena, &mesh, &call->mesh, misfit))
        return false;
    arguments = ttops_json_rewrite(arena, &arguments, tensor_rule, NULL);
    arguments = ttops_parse_shard_specs(arena, &arguments);
    if (!fits_a_master(&arguments, 0, &bytes))
        return refuse(misfit, document, "arguments of at most 100 levels and 32 MiB");

    call->body = ttops_json_with(arena, NULL, "arguments", arguments);
    if (ttops_json_string(claim) && claim->size > 0)
        call->body = ttops_json_with(arena, &call->body, "sweep_source_hash", *claim);
    return true;
}

bool ttops_raw_convert(ttops_arena *arena, const ttops_json *document, const ttops_raw_filter *filter,
                       ttops_raw_call *call, ttops_misfit *misfit)
{
    *call = (ttops_raw_call){0};
    if (document->type != TTOPS_JSON_OBJECT)
        return refuse(misfit, document, "an object with an \"operation_name\"");

    ttops_json *stripped = ttops_arena_alloc(arena, sizeof *stripped); /* a misfit may point to it */
    if (stripped)
        *stripped = ttops_without_addresses(arena, document);
    return convert(arena, stripped ? stripped : document, filter, call, misfit);
}

ttops_json ttops_raw_machine(ttops_arena *arena, const ttops_json *host, const ttops_json *mesh)
{
    static const char *const of_a_mesh[] = {"device_ids", "mesh_device_shape", "tensor_placements"};
    ttops_json machine = *host;

    for (size_t i = 0; i < TTOPS_COUNT(of_a_mesh); i++)
        machine = ttops_json_without(arena, &machine, of_a_mesh[i]);
    for (size_t i = 0; i < ttops_json_count(mesh); i++)
        machine = ttops_json_with(arena, &machine, mesh->items[i].key, mesh->items[i]);
    return machine;
}
