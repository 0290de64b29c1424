/* What `load` refuses. The reader alone knows that, but it stops at the first fault. So when it refuses a
 * configuration, it is shown each part in turn, alone in a configuration that is otherwise sound. */
#include "tracer/check/parts.h"

typedef struct {
    ttops_findings *found;
    ttops_hasher *hasher;
    ttops_arena *arena;
    size_t refusals;
} examiner;

static const ttops_json empty_object = {.type = TTOPS_JSON_OBJECT};

static ttops_json object_of(const ttops_json *member)
{
    return (ttops_json){.type = TTOPS_JSON_OBJECT, .items = member, .size = 1};
}

static ttops_json array_of(const ttops_json *item)
{
    return (ttops_json){.type = TTOPS_JSON_ARRAY, .items = item, .size = 1};
}

static void try_member(examiner *state, const char *key, ttops_json value)
{
    ttops_record trial = *state->found->record;
    ttops_error refusal = {0};
    ttops_config ignored;

    if (ttops_findings_full(state->found))
        return;

    ttops_json config = ttops_json_with(state->arena, NULL, "arguments", empty_object);
    config = ttops_json_with(state->arena, &config, "executions", array_of(&empty_object));
    config = ttops_json_with(state->arena, &config, key, value);
    trial.value = &config;
    trial.arena = state->arena;
    if (ttops_config_read(&trial, NULL, state->hasher, &ignored, &refusal) != TTOPS_OK) {
        ttops_findings_add_refusal(state->found, &refusal);
        state->refusals++;
    }
    ttops_arena_reset(state->arena);
}

static void try_execution(examiner *state, ttops_json execution)
{
    try_member(state, "executions", array_of(&execution));
}

static void take_machine_apart(examiner *state, const ttops_json *machine)
{
    for (size_t i = 0; i < machine->size; i++) {
        ttops_json part = ttops_json_in_place_of(machine, object_of(&machine->items[i]));
        try_execution(state, object_of(&part));
    }
}

static void take_execution_apart(examiner *state, const ttops_json *execution)
{
    if (execution->type != TTOPS_JSON_OBJECT) {
        try_execution(state, *execution);
        return;
    }
    for (size_t i = 0; i < execution->size; i++) {
        const ttops_json *member = &execution->items[i];
        if (ttops_json_has_key(member, "machine_info") && member->type == TTOPS_JSON_OBJECT)
            take_machine_apart(state, member);
        else
            try_execution(state, object_of(member));
    }
}

static void take_member_apart(examiner *state, const ttops_json *member)
{
    bool is_list = member->type == TTOPS_JSON_ARRAY;

    if (is_list && ttops_json_has_key(member, "executions"))
        for (size_t i = 0; i < member->size; i++)
            take_execution_apart(state, &member->items[i]);
    else if (is_list && ttops_json_has_key(member, "previous_hashes"))
        for (size_t i = 0; i < member->size; i++)
            try_member(state, member->key, array_of(&member->items[i]));
    else if (!is_list || !ttops_json_has_key(member, "arguments")) /* a list of those has a rule of its own */
        try_member(state, member->key, *member);
}

/* The shape of a configuration: what must be there, and V1's lists. Returns whether it is right. */
static bool check_outline(ttops_findings *found, const ttops_json *config)
{
    const ttops_json *arguments = ttops_json_get(config, "arguments");
    const ttops_json *executions = ttops_json_get(config, "executions");
    size_t before = found->list.count;

    if (config->type == TTOPS_JSON_ARRAY)
        ttops_findings_add(found, TTOPS_RULE_ARGUMENTS_LIST, NULL, "the configuration is a bare list, as in V1");
    if (config->type != TTOPS_JSON_OBJECT)
        return found->list.count == before;

    if (!arguments)
        ttops_findings_add(found, TTOPS_RULE_MISSING_ARGUMENTS, NULL, "\"arguments\" is missing");
    else if (arguments->type == TTOPS_JSON_ARRAY)
        ttops_findings_add(found, TTOPS_RULE_ARGUMENTS_LIST, arguments, "the arguments are a list, as in V1");
    if (!executions || (executions->type == TTOPS_JSON_ARRAY && executions->size == 0))
        ttops_findings_add(found, TTOPS_RULE_MISSING_EXECUTIONS, executions, "\"executions\" is %s",
                           executions ? "empty" : "missing");
    return found->list.count == before;
}

bool ttops_check_loadable(ttops_findings *found, ttops_hasher *hasher, ttops_config *config)
{
    const ttops_json *written = found->record->value;
    bool well_shaped = check_outline(found, written);
    ttops_error refusal = {0};

    if (ttops_config_read(found->record, NULL, hasher, config, &refusal) == TTOPS_OK)
        return true;

    ttops_arena scratch = {0};
    examiner state = {found, hasher, &scratch};
    for (size_t i = 0; written->type == TTOPS_JSON_OBJECT && i < written->size; i++)
        take_member_apart(&state, &written->items[i]);
    if (state.refusals == 0 && (well_shaped || ttops_is_v1(written))) /* the fault is in the whole */
        ttops_findings_add_refusal(found, &refusal);
    ttops_arena_free(&scratch);
    return false;
}
