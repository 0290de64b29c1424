#include "tracer/condition/private.h"

static void note_layout(void *ctx, const ttops_layout *layout)
{
    ttops_subject *subject = ctx;

    ttops_list_push(&subject->layouts, *layout);
    subject->layouts.items[subject->layouts.count - 1].path = NULL; /* it was scratch space */
}

static void forget(ttops_subject *subject, const char *operation)
{
    ttops_arena_reset(&subject->arena);
    subject->operation = operation;
    subject->hardware = subject->mesh = (ttops_value){0};
    subject->arguments = NULL;
    subject->executions = 0;
    subject->models.count = subject->aliases.count = subject->layouts.count = 0;
}

static void take_arguments(ttops_subject *subject, const ttops_json *arguments)
{
    if (!ttops_json_is(arguments, TTOPS_JSON_OBJECT))
        return;
    subject->arguments = arguments;
    subject->aliases = ttops_aliases_of(subject->operation, arguments);
    for (size_t i = 0; i < arguments->size; i++)
        ttops_each_layout(&subject->arena, &subject->path, &arguments->items[i], note_layout, subject);
}

ttops_status ttops_subject_start(ttops_subject *subject, const char *operation, ttops_span body, ttops_error *err)
{
    ttops_json parsed;

    forget(subject, operation);
    if (body.size == 0)
        return TTOPS_OK;
    if (ttops_entry_parse_body(&(ttops_entry){.body = body}, &subject->arena, &parsed, err) != TTOPS_OK)
        return err->status;
    take_arguments(subject, ttops_json_get(&parsed, "arguments"));
    return TTOPS_OK;
}

/* With the names that the schema gives them. */
static void take_platform(ttops_subject *subject, const ttops_platform *platform)
{
    ttops_arena *arena = &subject->arena;
    const char *board = ttops_json_string(ttops_json_item(&platform->hardware, 0));
    const char *series = ttops_json_string(ttops_json_item(&platform->hardware, 1));
    const ttops_json *cards = ttops_json_item(&platform->hardware, 2);
    const ttops_json *shape = ttops_json_get(&platform->mesh, "mesh_shape");
    const ttops_json *devices = ttops_json_get(&platform->mesh, "device_count");

    if (board) {
        const char *name = series ? series : board;
        if (ttops_json_is(cards, TTOPS_JSON_INTEGER))
            name = ttops_arena_printf(arena, "%s x%s", name, cards->text);
        subject->hardware = ttops_hardware_value(arena, board, series, name);
    }
    if (ttops_json_is(shape, TTOPS_JSON_ARRAY))
        subject->mesh = ttops_mesh_value(arena, ttops_mesh_key(arena, ttops_spelled(arena, shape, TTOPS_JSON_COMPACT)));
    else if (devices)
        subject->mesh = ttops_mesh_value(
            arena, ttops_arena_printf(arena, "%s device%s", devices->text, strcmp(devices->text, "1") == 0 ? "" : "s"));
}

static int64_t capped_sum(int64_t left, int64_t right)
{
    return left > INT64_MAX - right ? INT64_MAX : left + right;
}

/* A model counts as often as in the run that has most of it. Its executions are adjacent, and so are a run's. */
static void take_models(ttops_subject *subject, const ttops_entry *entry)
{
    const ttops_entry_execution *counted = entry->counted.items;
    int64_t in_run = 0;
    int64_t most = 0;

    for (size_t i = 0; i < entry->counted.count; i++) {
        if (i == 0 || ttops_text_order(counted[i - 1].key.source, counted[i].key.source) != 0) {
            ttops_model model;
            ttops_model_of(&subject->arena, counted[i].key.source, &model);
            ttops_list_push(&subject->models, model);
            subject->executions = capped_sum(subject->executions, most);
            in_run = most = 0;
        } else if (strcmp(counted[i - 1].run, counted[i].run) != 0) {
            in_run = 0;
        }
        in_run = capped_sum(in_run, counted[i].count);
        most = in_run > most ? in_run : most;
    }
    subject->executions = capped_sum(subject->executions, most);
}

ttops_status ttops_subject_of_entry(ttops_subject *subject, const ttops_entry *entry, ttops_error *err)
{
    ttops_call call;

    forget(subject, entry->operation);
    if (ttops_entry_call(entry, &subject->arena, &call, err) != TTOPS_OK)
        return err->status;

    ttops_platform platform = ttops_platform_of(&subject->arena, call.machine, TTOPS_RECIPE_CURRENT);
    take_arguments(subject, call.arguments);
    take_platform(subject, &platform);
    take_models(subject, entry);
    return TTOPS_OK;
}

void ttops_subject_free(ttops_subject *subject)
{
    ttops_list_free(&subject->models);
    ttops_list_free(&subject->layouts);
    ttops_arena_free(&subject->arena);
    ttops_buf_free(&subject->path);
}
