/* Sources and machines. A value of the wrong type is passed over here, since check_loadable.c reports it. */
#include "base/json/json.h"
#include "tracer/check/parts.h"

typedef struct {
    ttops_findings *found;
    ttops_arena *arena;
    const ttops_json *default_machine;
    bool has_platform;
    ttops_platform platform; /* of the first execution */
} walker;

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
    if (file && is_model_id(file))
        return "the source is a Hugging Face id, with no file before it";
    if (tag && !strchr(tag, ']'))
        return "the HF_MODEL tag is not closed";
    return tag && tag[strlen(marker)] == ']' ? "the HF_MODEL tag is empty" : NULL;
}

static void check_source(walker *walk, const ttops_json *execution)
{
    const ttops_json *source = ttops_json_get(execution, "source");
    const char *fault = ttops_json_string(source) ? source_fault(walk->arena, source->text) : NULL;

    if (ttops_json_is_unset(source))
        ttops_findings_add(walk->found, TTOPS_RULE_MISSING_SOURCE, execution,
                           "this execution has no source, so it counts for the model 'unknown'");
    else if (fault)
        ttops_findings_add(walk->found, TTOPS_RULE_SOURCE_FORMAT, source, "%s", fault);
}

static void check_global_placement(walker *walk, const ttops_json *machine)
{
    const ttops_json *placements = ttops_json_get(machine, "tensor_placements");

    if (ttops_json_count(placements) > 0)
        ttops_findings_add(walk->found, TTOPS_RULE_GLOBAL_PLACEMENT, placements,
                           "placements in machine_info do not say which tensor they are for");
}

static void describe(ttops_buf *text, const ttops_platform *platform)
{
    const ttops_json *shape = ttops_json_get(&platform->mesh, "mesh_shape");
    const ttops_json *devices = ttops_json_get(&platform->mesh, "device_count");

    ttops_json_write(text, &platform->hardware, TTOPS_JSON_PYTHON);
    ttops_buf_add_text(text, devices ? " with device_count " : " with mesh ");
    ttops_json_write(text, devices ? devices : shape, TTOPS_JSON_PYTHON);
}

static void check_platform(walker *walk, const ttops_json *place, const ttops_platform *platform)
{
    ttops_buf text = {0};

    if (!walk->has_platform)
        walk->platform = *platform;
    walk->has_platform = true;
    if (ttops_platform_equal(&walk->platform, platform))
        return;
    describe(&text, platform);
    ttops_buf_add_text(&text, ", but an earlier one on ");
    describe(&text, &walk->platform);
    ttops_findings_add(walk->found, TTOPS_RULE_MIXED_HARDWARE, place, "this execution ran on %s",
                       ttops_buf_text(&text));
    walk->arena->failed |= text.failed;
    ttops_buf_free(&text);
}

static void check_machine(walker *walk, const ttops_json *execution)
{
    const ttops_json *written = ttops_machine_written(execution);
    const ttops_json *place = written ? written : execution;
    ttops_json machine = ttops_json_make_null();
    ttops_misfit misfit;

    check_global_placement(walk, written);
    if (!ttops_json_is_unset(written) && !ttops_machine_canonical(walk->arena, written, &machine, &misfit))
        return;
    if (ttops_json_count(&machine) == 0 && walk->default_machine)
        machine = *walk->default_machine;

    ttops_platform platform = ttops_platform_of(walk->arena, &machine, TTOPS_RECIPE_CURRENT);
    if (platform.hardware.type == TTOPS_JSON_NULL)
        ttops_findings_add(walk->found, TTOPS_RULE_MISSING_MACHINE, place,
                           "this execution has no %s, so its hardware is unknown",
                           ttops_json_count(&machine) > 0 ? "board_type" : "machine_info");
    else
        check_platform(walk, place, &platform);
}

void ttops_check_executions(ttops_findings *found, const ttops_json *default_machine)
{
    const ttops_json *executions = ttops_json_get(found->record->value, "executions");
    const ttops_json *v1_machines = ttops_json_get(found->record->value, "machine_info");
    walker walk = {found, found->record->arena, default_machine};
    const ttops_json *item = NULL;

    for (size_t i = 0; (item = ttops_json_item(executions, i)) != NULL; i++) {
        if (item->type != TTOPS_JSON_OBJECT)
            continue;
        check_source(&walk, item);
        check_machine(&walk, item);
    }
    check_global_placement(&walk, v1_machines);
    for (size_t i = 0; (item = ttops_json_item(v1_machines, i)) != NULL; i++)
        check_global_placement(&walk, item);
}
