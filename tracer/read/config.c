#include "tracer/read/read.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/json/json.h"
#include "tracer/identity/identity.h"

static ttops_status misfit(const ttops_record *record, const ttops_json *value, const char *expected, ttops_error *err)
{
    enum { LONGEST_SHOWN = 60 };
    ttops_buf text = {0};
    const char *found = ttops_json_spell(&text, value, TTOPS_JSON_PYTHON);

    if (record->arena->failed) /* then the value may be blameless */
        (void)ttops_fail_memory(err);
    else
        ttops_json_error_at(record->stream, value, err, "expected %s, found %s", expected,
                            text.size <= LONGEST_SHOWN ? found : ttops_json_type_name(value->type));
    ttops_buf_free(&text);
    return record->arena->failed ? TTOPS_IO : TTOPS_INPUT;
}

static ttops_status check_text(const ttops_record *record, const ttops_json *value, size_t limit, ttops_error *err)
{
    if (value->type != TTOPS_JSON_STRING)
        return misfit(record, value, "a string", err);
    if (value->size > limit)
        return ttops_json_fail(record->stream, value, err, "past the limit of %zu bytes for this string", limit);
    return TTOPS_OK;
}

ttops_status ttops_record_text(const ttops_record *record, const ttops_json *object, const char *key, size_t limit,
                               const char **text, ttops_error *err)
{
    const ttops_json *value = ttops_json_get(object, key);

    *text = NULL;
    if (ttops_json_is_unset(value))
        return TTOPS_OK;
    if (check_text(record, value, limit, err) != TTOPS_OK)
        return err->status;
    *text = value->size > 0 ? value->text : NULL;
    return TTOPS_OK;
}

/* The configuration in V2's layout. */
static const ttops_json *content_of(const ttops_config *config)
{
    return config->v1 ? &config->v1->value : config->record->value;
}

static ttops_status read_count(const ttops_record *record, const ttops_json *value, int64_t *count, ttops_error *err)
{
    *count = 1;
    if (!value)
        return TTOPS_OK;

    bool fits = ttops_whole_number(value, count);
    if (!fits && value->type != TTOPS_JSON_INTEGER)
        return misfit(record, value, "a whole number", err);
    if (fits ? *count < 0 : value->text[0] == '-')
        return ttops_json_fail(record->stream, value, err, "a count cannot be negative, found %.40s", value->text);
    if (!fits || *count > TTOPS_MAX_COUNT)
        return ttops_json_fail(record->stream, value, err, "past the limit of %" PRId64 " for a count",
                               TTOPS_MAX_COUNT);
    return TTOPS_OK;
}

static ttops_status read_machine(const ttops_record *record, const ttops_json *default_machine,
                                 ttops_execution *execution, ttops_error *err)
{
    const ttops_json *written = ttops_machine_written(&execution->spelling);
    ttops_json machine = ttops_json_make_null();
    ttops_misfit wrong;

    if (ttops_json_item(written, 1)) {
        ttops_json_error_at(record->stream, written, err, "this lists %" PRIu32 " machines, and the count is of one",
                            written->size);
        ttops_error_hint(err, "give each machine an execution of its own");
        return TTOPS_INPUT;
    }
    if (!ttops_json_is_unset(written) && !ttops_machine_canonical(record->arena, written, &machine, &wrong))
        return misfit(record, wrong.value, wrong.expected, err);
    if (ttops_json_count(&machine) == 0)
        machine = *default_machine;
    if (ttops_json_count(&machine) == 0)
        return TTOPS_OK;

    execution->spelling = ttops_json_with(record->arena, &execution->spelling, "machine_info", machine);
    execution->machine = ttops_json_get(&execution->spelling, "machine_info");
    return TTOPS_OK;
}

static bool is_anonymous_run(const char *name)
{
    size_t prefix = strlen(TTOPS_ANONYMOUS_RUN);

    return ttops_starts_with(name, TTOPS_ANONYMOUS_RUN) && strlen(name + prefix) == TTOPS_ANONYMOUS_DIGITS &&
           ttops_made_of(name + prefix, TTOPS_DIGITS "abcdef");
}

static ttops_status read_run_counts(const ttops_record *record, ttops_execution *execution, ttops_error *err)
{
    const ttops_json *counts = ttops_json_get(execution->written, "run_counts");
    int64_t largest = 0;

    if (ttops_json_is_unset(counts))
        return TTOPS_OK;
    if (counts->type != TTOPS_JSON_OBJECT || counts->size == 0)
        return misfit(record, counts, "an object with a count for each run", err);
    execution->run_counts = ttops_arena_alloc(record->arena, counts->size * sizeof *execution->run_counts);
    if (!execution->run_counts)
        return ttops_fail_memory(err);
    for (size_t i = 0; i < counts->size; i++) {
        ttops_run_count *each = &execution->run_counts[i];

        each->run = counts->items[i].key;
        if (!is_anonymous_run(each->run))
            return ttops_json_fail(record->stream, &counts->items[i], err, "no run without a uid has such a name");
        if (read_count(record, &counts->items[i], &each->count, err) != TTOPS_OK)
            return err->status;
        largest = each->count > largest ? each->count : largest;
    }
    /* Otherwise a tool that does not know the member has changed the execution since. */
    if (largest == execution->count && !execution->trace_uid)
        execution->runs = counts->size;
    return TTOPS_OK;
}

static ttops_status read_execution(const ttops_record *record, const ttops_json *written,
                                   const ttops_json *default_machine, ttops_execution *execution, ttops_error *err)
{
    *execution = (ttops_execution){.written = written};
    if (written->type != TTOPS_JSON_OBJECT)
        return misfit(record, written, "an execution object", err);
    if (ttops_record_text(record, written, "source", TTOPS_MAX_SOURCE, &execution->source, err) != TTOPS_OK ||
        ttops_record_text(record, written, "trace_uid", TTOPS_MAX_NAME, &execution->trace_uid, err) != TTOPS_OK ||
        read_count(record, ttops_json_get(written, "count"), &execution->count, err) != TTOPS_OK ||
        read_run_counts(record, execution, err) != TTOPS_OK)
        return err->status;
    execution->source = ttops_json_get_string(written, "source"); /* an empty source is still a key of its own */

    ttops_json members = ttops_json_without(record->arena, written, "count");
    if (ttops_json_get(&members, "run_counts"))
        members = ttops_json_without(record->arena, &members, "run_counts");
    execution->spelling = ttops_quote_non_finite(record->arena, &members);
    return read_machine(record, default_machine, execution, err);
}

static ttops_status fail_without_executions(const ttops_record *record, const ttops_json *executions, ttops_error *err)
{
    bool is_exported = !executions && ttops_json_get(record->value, "config_hash");

    ttops_json_error_at(record->stream, executions, err, "\"executions\" is %s", executions ? "empty" : "missing");
    ttops_error_hint(
        err, "%sgive each configuration at least one {\"source\": ..., \"machine_info\": ..., \"count\": ...}",
        is_exported
            ? "upstream's export leaves it out where it stored no source, and the hardware with it; load the original trace, or "
            : "");
    return TTOPS_INPUT;
}

static ttops_status read_executions(ttops_config *config, const ttops_json *default_machine, ttops_error *err)
{
    const ttops_record *record = config->record;
    const ttops_json *executions = ttops_json_get(content_of(config), "executions");

    if (executions && executions->type != TTOPS_JSON_ARRAY)
        return misfit(record, executions, "an array of executions", err);
    if (!executions || executions->size == 0)
        return fail_without_executions(record, executions, err);
    config->executions = ttops_arena_alloc(record->arena, executions->size * sizeof *config->executions);
    if (!config->executions)
        return ttops_fail_memory(err);
    config->execution_count = executions->size;

    ttops_json machine = default_machine ? ttops_machine_of_call(record->arena, default_machine, config->arguments)
                                         : ttops_json_make_null();
    for (size_t i = 0; i < executions->size; i++)
        if (read_execution(record, &executions->items[i], &machine, &config->executions[i], err) != TTOPS_OK)
            return err->status;
    return TTOPS_OK;
}

static ttops_status read_hashes(ttops_config *config, ttops_error *err)
{
    const ttops_record *record = config->record;
    const ttops_json *previous = ttops_json_get(record->value, "previous_hashes");

    if (!ttops_json_is_unset(previous) && previous->type != TTOPS_JSON_ARRAY)
        return misfit(record, previous, "an array of hashes", err);
    for (size_t i = 0; i < ttops_json_count(previous); i++)
        if (check_text(record, &previous->items[i], TTOPS_MAX_NAME, err) != TTOPS_OK)
            return err->status;
    config->previous_hashes = previous;
    return ttops_record_text(record, record->value, "config_hash", TTOPS_MAX_NAME, &config->recorded_hash, err);
}

/* Leaves out the members that an export makes anew. */
static ttops_status read_body(ttops_config *config, ttops_error *err)
{
    const ttops_record *record = config->record;
    const ttops_json *content = content_of(config);
    const ttops_json *arguments = ttops_json_get(content, "arguments");
    ttops_json *members = NULL;

    if (!arguments)
        return ttops_json_fail(record->stream, NULL, err, "\"arguments\" is missing");
    if (arguments->type != TTOPS_JSON_OBJECT)
        return misfit(record, arguments, "an object such as {\"arg0\": ...}", err);

    ttops_json body = ttops_json_make_container(record->arena, TTOPS_JSON_OBJECT, content->size, &members);
    if (!members)
        return ttops_fail_memory(err);
    body.size = 0;
    for (size_t i = 0; i < content->size; i++) {
        const ttops_json *member = &content->items[i];
        if (member != arguments && !ttops_json_has_key(member, "config_id") &&
            !ttops_json_has_key(member, "config_hash") && !ttops_json_has_key(member, "previous_hashes") &&
            !ttops_json_has_key(member, "executions"))
            members[body.size++] = *member;
    }
    body = ttops_quote_non_finite(record->arena, &body);
    config->body = ttops_json_with(record->arena, &body, "arguments", ttops_stored_form(record->arena, arguments));
    config->arguments = ttops_json_get(&config->body, "arguments");
    return ttops_arena_status(record->arena, err);
}

static ttops_status identify(ttops_config *config, ttops_hasher *hasher, ttops_error *err)
{
    const ttops_record *record = config->record;
    size_t most = config->execution_count < TTOPS_MAX_IDENTITIES ? config->execution_count : TTOPS_MAX_IDENTITIES;

    config->identity_count = 0;
    config->identities = ttops_arena_alloc(record->arena, most * sizeof *config->identities);
    if (!config->identities)
        return ttops_fail_memory(err);
    ttops_hasher_start(hasher, record->arena, config->arguments, TTOPS_RECIPE_CURRENT);

    for (size_t i = 0; i < config->execution_count; i++) {
        ttops_execution *execution = &config->executions[i];
        ttops_platform platform = ttops_platform_of(record->arena, execution->machine, TTOPS_RECIPE_CURRENT);

        execution->identity = 0;
        while (execution->identity < config->identity_count &&
               !ttops_platform_equal(&config->identities[execution->identity].platform, &platform))
            execution->identity++;
        if (execution->identity < config->identity_count)
            continue;
        if (config->identity_count == most)
            return ttops_json_fail(record->stream, execution->written, err,
                                   "past the limit of %d kinds of hardware and mesh in one configuration",
                                   TTOPS_MAX_IDENTITIES);

        ttops_identity *identity = &config->identities[config->identity_count++];
        identity->platform = platform;
        if (ttops_hasher_finish(hasher, record->operation, &platform, &identity->hash, err) != TTOPS_OK)
            return err->status;
    }
    return ttops_arena_status(record->arena, err);
}

/* Upstream's V1 loader hashed the array of arguments as G1 does, once for each machine. */
static ttops_status recognise_v1(ttops_config *config, ttops_hasher *hasher, ttops_error *err)
{
    const ttops_record *record = config->record;
    size_t tried = 0;

    config->recorded_recipe = TTOPS_RECIPE_UNKNOWN;
    ttops_hasher_start(hasher, record->arena, config->v1->arguments, TTOPS_RECIPE_G1);
    for (size_t i = 0; i < config->execution_count; i++) {
        const ttops_execution *execution = &config->executions[i];
        if (execution->identity < tried)
            continue;
        tried++;

        ttops_platform platform =
            ttops_platform_of(record->arena, ttops_machine_written(execution->written), TTOPS_RECIPE_G1);
        ttops_digest hash;
        if (ttops_hasher_finish(hasher, record->operation, &platform, &hash, err) != TTOPS_OK)
            return err->status;
        if (strcmp(config->recorded_hash, ttops_digest_hex(&hash).text) == 0)
            config->recorded_recipe = TTOPS_RECIPE_G1;
    }
    return ttops_arena_status(record->arena, err);
}

/* A tracer hashed what it wrote, so this goes by the text of the file and not by the stored form. */
static ttops_status recognise(ttops_config *config, ttops_hasher *hasher, ttops_error *err)
{
    const ttops_record *record = config->record;
    const ttops_execution *first = &config->executions[0];
    ttops_call written = {record->operation, ttops_json_get(record->value, "arguments"),
                          ttops_machine_written(first->written)};

    if (!config->recorded_hash)
        return TTOPS_OK;
    if (config->v1 && config->v1->arguments)
        return recognise_v1(config, hasher, err);

    bool stored_as_written = written.arguments->items == config->arguments->items &&
                             (!first->machine || (written.machine && written.machine->items == first->machine->items));
    if (stored_as_written && strcmp(config->recorded_hash, ttops_digest_hex(&config->identities[0].hash).text) == 0) {
        config->recorded_recipe = TTOPS_RECIPE_CURRENT;
        return TTOPS_OK;
    }
    return ttops_recognise_hash(hasher, record->arena, &written, config->recorded_hash, &config->recorded_recipe, err);
}

static bool records_hash(const ttops_config *config, const ttops_digest *hash)
{
    ttops_hex hex = ttops_digest_hex(hash);

    for (size_t i = 0; i < ttops_json_count(config->previous_hashes); i++)
        if (strcmp(config->previous_hashes->items[i].text, hex.text) == 0)
            return true;
    return ttops_text_order(config->recorded_hash, hex.text) == 0;
}

/* Whether the execution's mesh was added after the tracer. Exports do that, and all such exports have trace_run_ids. A
 * hash of the current recipe proves it. The older ones leave the mesh out, so with them the arguments must tell. */
static ttops_status has_inferred_mesh(const ttops_config *config, const ttops_execution *execution,
                                      ttops_hasher *hasher, bool *inferred, ttops_error *err)
{
    ttops_arena *arena = config->record->arena;
    const ttops_json *mesh = ttops_json_get(execution->machine, "mesh_device_shape");
    ttops_digest hash;
    ttops_json shape;

    *inferred = false;
    if (!mesh || !ttops_json_get(execution->written, "trace_run_ids") ||
        records_hash(config, &config->identities[execution->identity].hash))
        return TTOPS_OK;

    ttops_json traced = ttops_json_without(arena, execution->machine, "mesh_device_shape");
    ttops_call call = {config->record->operation, config->arguments, &traced};
    if (ttops_hash_call(hasher, arena, &call, TTOPS_RECIPE_CURRENT, &hash, err) != TTOPS_OK)
        return err->status;

    bool is_older = config->recorded_recipe >= TTOPS_RECIPE_G1 && config->recorded_recipe < TTOPS_RECIPE_CURRENT;
    *inferred = records_hash(config, &hash) ||
                (is_older && !ttops_json_get(&traced, "device_ids") && !ttops_arguments_have_mesh(config->arguments) &&
                 ttops_infer_mesh(arena, &traced, NULL, &shape) && ttops_json_equal(&shape, mesh));
    return TTOPS_OK;
}

/* Makes an exported configuration the one that was traced again. The first execution of an identity speaks for it. */
static ttops_status drop_inferred_meshes(ttops_config *config, ttops_hasher *hasher, ttops_error *err)
{
    ttops_arena *arena = config->record->arena;
    bool *inferred = ttops_arena_alloc(arena, config->identity_count * sizeof *inferred);
    bool changed = false;

    if (!inferred)
        return ttops_fail_memory(err);
    for (size_t i = 0, asked = 0; i < config->execution_count; i++) {
        ttops_execution *execution = &config->executions[i];

        if (execution->identity == asked &&
            has_inferred_mesh(config, execution, hasher, &inferred[asked++], err) != TTOPS_OK)
            return err->status;
        if (!inferred[execution->identity])
            continue;
        execution->spelling = ttops_json_with(arena, &execution->spelling, "machine_info",
                                              ttops_json_without(arena, execution->machine, "mesh_device_shape"));
        execution->machine = ttops_json_get(&execution->spelling, "machine_info");
        changed = true;
    }
    if (changed && identify(config, hasher, err) != TTOPS_OK)
        return err->status;
    if (changed && config->recorded_hash && ttops_config_has_hash(config, config->recorded_hash))
        config->recorded_recipe = TTOPS_RECIPE_CURRENT;
    return TTOPS_OK;
}

static ttops_status convert(ttops_config *config, ttops_error *err)
{
    ttops_v1_conversion *conversion = ttops_arena_alloc(config->record->arena, sizeof *conversion);

    config->v1 = conversion;
    return conversion ? ttops_v1_convert(config->record, conversion, err) : ttops_fail_memory(err);
}

ttops_status ttops_config_read(const ttops_record *record, const ttops_json *default_machine, ttops_hasher *hasher,
                               ttops_config *config, ttops_error *err)
{
    *config = (ttops_config){.record = record};
    if (ttops_is_v1(record->value) && convert(config, err) != TTOPS_OK)
        return err->status;
    if (content_of(config)->type != TTOPS_JSON_OBJECT)
        return misfit(record, record->value, "a configuration object", err);
    if (read_body(config, err) != TTOPS_OK || read_executions(config, default_machine, err) != TTOPS_OK ||
        read_hashes(config, err) != TTOPS_OK || identify(config, hasher, err) != TTOPS_OK ||
        recognise(config, hasher, err) != TTOPS_OK)
        return err->status;
    return drop_inferred_meshes(config, hasher, err);
}

bool ttops_config_has_hash(const ttops_config *config, const char *hash)
{
    ttops_digest digest;

    if (!ttops_digest_parse(hash, &digest))
        return false;
    for (size_t i = 0; i < config->identity_count; i++)
        if (ttops_digest_equal(&config->identities[i].hash, &digest))
            return true;
    return false;
}
