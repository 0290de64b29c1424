#include "tracer/check/check.h"

#include <inttypes.h>

#include "base/io/io.h"
#include "tracer/check/parts.h"
#include "tracer/identity/identity.h"

static void check_metadata(ttops_findings *found)
{
    static const char *const keys[] = {"trace_uid", "tt_metal_sha"};

    for (size_t i = 0; i < TTOPS_COUNT(keys); i++) {
        const char *text = NULL;
        ttops_error refusal = {0};
        if (ttops_record_text(found->record, found->record->value, keys[i], TTOPS_MAX_NAME, &text, &refusal) !=
            TTOPS_OK)
            ttops_findings_add_refusal(found, &refusal);
    }
}

/* The limit is for one key, but a sum for each would make memory follow the file. No real file comes near it. */
static void check_counts(ttops_checker *checker, const ttops_config *config)
{
    for (size_t i = 0; i < config->execution_count && checker->total_count <= TTOPS_MAX_COUNT; i++) {
        checker->total_count += config->executions[i].count;
        if (checker->total_count > TTOPS_MAX_COUNT)
            ttops_findings_add(&checker->found, TTOPS_RULE_HUGE_COUNTS, config->executions[i].written,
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

static void report_unknown_hash(ttops_findings *found)
{
    ttops_findings_add(found, TTOPS_RULE_UNKNOWN_HASH, ttops_json_get(found->record->value, "config_hash"),
                       "no recipe from G1 to G5 gives this hash for the configuration");
}

/* Works on a configuration that `load` refuses too, unless what is hashed is itself at fault. */
static ttops_status check_hash(ttops_checker *checker, ttops_error *err)
{
    const ttops_record *record = checker->found.record;
    const ttops_json *recorded = ttops_json_get(record->value, "config_hash");
    const ttops_json *first = ttops_json_item(ttops_json_get(record->value, "executions"), 0);
    ttops_call call = {record->operation, ttops_json_get(record->value, "arguments"), ttops_machine_written(first)};
    ttops_recipe recipe = TTOPS_RECIPE_UNKNOWN;
    ttops_json machine;
    ttops_misfit misfit;

    if (!ttops_json_string(recorded) || recorded->size == 0 || !ttops_json_is(call.arguments, TTOPS_JSON_OBJECT) ||
        !ttops_json_is(first, TTOPS_JSON_OBJECT) ||
        (!ttops_json_is_unset(call.machine) &&
         !ttops_machine_canonical(record->arena, call.machine, &machine, &misfit)))
        return TTOPS_OK;

    /* A later tracer that adds to a G1 file turns its "None" into null, and does not hash again. */
    ttops_json restored = ttops_json_rewrite(record->arena, call.arguments, restore_none, NULL);
    const ttops_json *forms[] = {call.arguments, &restored};
    for (size_t i = 0; i < TTOPS_COUNT(forms) && recipe == TTOPS_RECIPE_UNKNOWN; i++) {
        call.arguments = forms[i];
        if (ttops_recognise_hash(&checker->hasher, record->arena, &call, recorded->text, &recipe, err) != TTOPS_OK)
            return err->status;
    }
    if (recipe == TTOPS_RECIPE_UNKNOWN)
        report_unknown_hash(&checker->found);
    return TTOPS_OK;
}

static ttops_status check_configuration(ttops_checker *checker, ttops_error *err)
{
    ttops_findings *found = &checker->found;
    const ttops_json *written = found->record->value;
    ttops_config config;
    bool loadable = ttops_check_loadable(found, &checker->hasher, &config);

    checker->configurations++;
    ttops_check_arguments(found, written->type == TTOPS_JSON_ARRAY ? written : ttops_json_get(written, "arguments"));
    ttops_check_executions(found, checker->default_machine);
    if (!loadable)
        return check_hash(checker, err);
    check_counts(checker, &config);
    if (config.recorded_recipe != TTOPS_RECIPE_UNKNOWN)
        return TTOPS_OK;
    if (!config.v1)
        return check_hash(checker, err);
    report_unknown_hash(found);
    return TTOPS_OK;
}

static void deliver(ttops_checker *checker, const ttops_finding *finding)
{
    checker->findings++;
    checker->by_rule[finding->rule]++;
    checker->receive(checker->ctx, finding);
}

void ttops_check_begin(ttops_checker *checker, const char *path)
{
    checker->found.file = ttops_input_name(path);
    checker->total_count = 0;
}

ttops_status ttops_check_record(void *ctx, const ttops_record *record, ttops_error *err)
{
    ttops_checker *checker = ctx;
    ttops_findings *found = &checker->found;

    found->record = record;
    found->list.count = 0;
    if (!record->operation)
        check_metadata(found);
    else if (check_configuration(checker, err) != TTOPS_OK)
        return err->status;
    if (ttops_arena_status(record->arena, err) != TTOPS_OK)
        return err->status;

    ttops_findings_sort(found);
    for (size_t i = 0; i < found->list.count; i++)
        deliver(checker, &found->list.items[i]);
    return TTOPS_OK;
}

ttops_status ttops_check_file(ttops_checker *checker, const char *path, const ttops_notices *notices, ttops_error *err)
{
    ttops_check_begin(checker, path);

    ttops_status status = ttops_trace_scan(path, ttops_check_record, checker, notices, err);
    if (status != TTOPS_INPUT)
        return status;

    ttops_arena arena = {0};
    ttops_finding finding = ttops_finding_of_error(&arena, TTOPS_RULE_UNREADABLE, checker->found.file, err);
    status = ttops_arena_status(&arena, err);
    if (status == TTOPS_OK)
        deliver(checker, &finding);
    ttops_arena_free(&arena);
    return status;
}

void ttops_checker_free(ttops_checker *checker)
{
    ttops_list_free(&checker->found.list);
    ttops_hasher_free(&checker->hasher);
}
