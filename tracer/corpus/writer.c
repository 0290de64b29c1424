#include "tracer/corpus/corpus.h"

#include "base/io/io.h"
#include "base/json/json.h"
#include "tracer/identity/identity.h"

enum { METADATA_DEPTH = 1, CONFIGURATION_DEPTH = 4 };

struct ttops_writer {
    ttops_output *output;
    ttops_buf operation; /* the one that is open */
    int64_t config_id;
    ttops_buf added, members, joined; /* scratch */

    ttops_writer_style style;
    ttops_hasher hasher;
    ttops_arena arena;
    ttops_intern older_hashes;
    size_t collisions;
    ttops_hex first_collision;
};

ttops_status ttops_contents_add_operation(ttops_contents *contents, const char *name, size_t configurations,
                                          ttops_error *err)
{
    const char *key = ttops_arena_text(&contents->arena, name);
    ttops_json count = ttops_json_make_integer(&contents->arena, (int64_t)configurations);

    contents->configurations += configurations;
    return key && ttops_list_push(&contents->operations, ttops_json_named(key, count)) ? TTOPS_OK
                                                                                       : ttops_fail_memory(err);
}

static int by_text(const void *left, const void *right)
{
    return strcmp(((const ttops_json *)left)->text, ((const ttops_json *)right)->text);
}

/* The others are made anew, move into the executions, or say when and from which database a file was written. */
static bool describes_run(const ttops_json *member)
{
    static const char *const others[] = {"last_updated",         "models",       "operations_summary",
                                         "total_configurations", "trace_run_id", "trace_run_ids",
                                         "trace_runs",           "trace_uid",    "unique_operations"};

    for (size_t i = 0; i < TTOPS_COUNT(others); i++)
        if (ttops_json_has_key(member, others[i]))
            return false;
    return !ttops_json_is_unset(member);
}

ttops_status ttops_contents_add_run(ttops_contents *contents, const char *name, bool anonymous, const char *metadata,
                                    const char *sha, ttops_error *err)
{
    ttops_arena *arena = &contents->arena;
    ttops_json *members = NULL;
    ttops_json given;

    if (ttops_json_parse(arena, "a run's metadata", ttops_span_of(metadata ? metadata : "{}"), &given, err) != TTOPS_OK)
        return err->status;

    size_t count = given.type == TTOPS_JSON_OBJECT ? given.size : 0;
    ttops_json kept = ttops_json_make_container(arena, TTOPS_JSON_OBJECT, count, &members);
    kept.size = 0;
    for (size_t i = 0; members && i < count; i++)
        if (describes_run(&given.items[i]))
            members[kept.size++] = given.items[i];
    if (sha)
        kept = ttops_json_with(arena, &kept, "tt_metal_sha", ttops_json_make_string(ttops_arena_text(arena, sha)));

    /* A lone run without a uid, of which nothing is known, gets its name again from its contents. */
    contents->anonymous_runs += anonymous;
    contents->names_runs |= anonymous && (kept.size > 0 || contents->anonymous_runs > 1);

    const char *key = ttops_arena_text(arena, name);
    if (key && kept.size > 0 && !ttops_list_push(&contents->runs, ttops_json_named(key, kept)))
        return ttops_fail_memory(err);
    return ttops_arena_status(arena, err);
}

static void list_runs(ttops_contents *contents, ttops_json *metadata)
{
    ttops_json runs = {.type = TTOPS_JSON_OBJECT, .items = contents->runs.items};

    if (contents->runs.count == 0)
        return;
    runs.size = (uint32_t)ttops_json_sort_members(contents->runs.items, contents->runs.count);
    *metadata = ttops_json_with(&contents->arena, metadata, "trace_runs", runs);
}

ttops_status ttops_contents_metadata(ttops_contents *contents, ttops_json *metadata, ttops_error *err)
{
    ttops_arena *arena = &contents->arena;
    size_t operations = ttops_json_sort_members(contents->operations.items, contents->operations.count);
    ttops_json summary = {.type = TTOPS_JSON_OBJECT, .items = contents->operations.items, .size = (uint32_t)operations};
    ttops_json *sources = NULL;
    ttops_json models =
        ttops_json_make_container(arena, TTOPS_JSON_ARRAY, ttops_intern_count(&contents->sources), &sources);

    if (!sources)
        return ttops_fail_memory(err);
    for (size_t i = 0; i < models.size; i++)
        sources[i] = ttops_json_make_string(ttops_intern_text(&contents->sources, i));
    if (!contents->keeps_order)
        qsort(sources, models.size, sizeof *sources, by_text);

    *metadata = ttops_json_with(arena, NULL, "models", models);
    *metadata = ttops_json_with(arena, metadata, "operations_summary", summary);
    *metadata = ttops_json_with(arena, metadata, "total_configurations",
                                ttops_json_make_integer(arena, (int64_t)contents->configurations));
    *metadata =
        ttops_json_with(arena, metadata, "unique_operations", ttops_json_make_integer(arena, (int64_t)operations));
    list_runs(contents, metadata);
    return ttops_arena_status(arena, err);
}

void ttops_contents_free(ttops_contents *contents)
{
    ttops_intern_free(&contents->sources);
    ttops_list_free(&contents->operations);
    ttops_list_free(&contents->runs);
    ttops_arena_free(&contents->arena);
}

ttops_status ttops_writer_open(const char *path, const ttops_json *metadata, ttops_writer_style style,
                               ttops_writer **out, ttops_error *err)
{
    ttops_writer *writer = calloc(1, sizeof *writer);

    *out = NULL;
    if (!writer)
        return ttops_fail_memory(err);
    writer->style = style;

    ttops_status status = ttops_output_open(path, &writer->output, err);
    if (status != TTOPS_OK) {
        ttops_writer_close(writer);
        return status;
    }
    ttops_buf *text = ttops_output_buffer(writer->output);
    ttops_json_write(&writer->joined, metadata, TTOPS_JSON_COMPACT);
    ttops_buf_add_text(text, "{\n  \"metadata\": ");
    ttops_json_indent(text, ttops_buf_span(&writer->joined), METADATA_DEPTH);
    ttops_buf_add_text(text, ",\n  \"operations\": {");
    *out = writer;
    return TTOPS_OK;
}

static void start_configuration(ttops_writer *writer, const char *operation, ttops_buf *text)
{
    if (writer->config_id > 0 && strcmp(ttops_buf_text(&writer->operation), operation) == 0) {
        ttops_buf_add_text(text, ",\n        ");
        writer->config_id++;
        return;
    }
    ttops_buf_add_text(text, writer->config_id > 0 ? "\n      ]\n    },\n    " : "\n    ");
    ttops_json_write_string(text, operation, TTOPS_JSON_PYTHON);
    ttops_buf_add_text(text, ": {\n      \"configurations\": [\n        ");
    ttops_buf_clear(&writer->operation);
    ttops_buf_add_text(&writer->operation, operation);
    writer->config_id = 1;
}

static ttops_status hash_with_older_recipe(ttops_writer *writer, const ttops_entry *entry, ttops_digest *hash,
                                           ttops_error *err)
{
    size_t known = ttops_intern_count(&writer->older_hashes);
    uint32_t number = 0;
    ttops_call call;

    if (ttops_entry_call(entry, &writer->arena, &call, err) != TTOPS_OK ||
        ttops_hash_call(&writer->hasher, &writer->arena, &call, writer->style.recipe, hash, err) != TTOPS_OK ||
        ttops_intern_add(&writer->older_hashes, hash->bytes, sizeof hash->bytes, &number, err) != TTOPS_OK)
        return err->status;
    if (number < known && writer->collisions++ == 0)
        writer->first_collision = ttops_digest_hex(hash);
    return TTOPS_OK;
}

static int by_number(const void *left, const void *right)
{
    return TTOPS_ORDER(*(const int64_t *)left, *(const int64_t *)right);
}

static void put_run_ids(ttops_writer *writer, const ttops_entry_execution *counted, size_t runs)
{
    int64_t *ids = ttops_arena_alloc(&writer->arena, runs * sizeof *ids);

    if (!ids)
        return;
    for (size_t i = 0; i < runs; i++)
        ids[i] = counted[i].arrival;
    qsort(ids, runs, sizeof *ids, by_number);
    ttops_json_put_raw(&writer->members, "trace_run_ids", "[");
    for (size_t i = 0; i < runs; i++)
        ttops_json_put_integer(&writer->members, NULL, ids[i]);
    ttops_buf_add_char(&writer->members, ']');
}

static void put_run_counts(ttops_writer *writer, const ttops_entry_execution *counted, size_t runs)
{
    ttops_json_put_raw(&writer->members, "run_counts", "{");
    for (size_t i = 0; i < runs; i++)
        ttops_json_put_integer(&writer->members, counted[i].run, counted[i].count);
    ttops_buf_add_char(&writer->members, '}');
}

static bool lacks_mesh(ttops_arena *arena, const ttops_json *machine)
{
    ttops_platform platform = ttops_platform_of(arena, machine, TTOPS_RECIPE_CURRENT);

    return ttops_json_count(machine) > 0 && !ttops_json_get(machine, "mesh_device_shape") &&
           ttops_json_is_unset(ttops_json_get(&platform.mesh, "mesh_shape"));
}

/* Parsed when first needed, since most configurations have a mesh. */
typedef struct {
    ttops_json body;
    const ttops_json *placement;
} mesh_hint;

static ttops_status put_inferred_mesh(ttops_writer *writer, const ttops_entry *entry,
                                      const ttops_entry_execution *execution, mesh_hint *hint, ttops_error *err)
{
    ttops_arena *arena = &writer->arena;
    ttops_json spelling;
    ttops_json shape;

    if (ttops_entry_parse_execution(execution, arena, &spelling, err) != TTOPS_OK)
        return err->status;

    const ttops_json *machine = ttops_json_get(&spelling, "machine_info");
    if (!lacks_mesh(arena, machine))
        return TTOPS_OK;
    if (hint->body.type == TTOPS_JSON_NULL) {
        if (ttops_entry_parse_body(entry, arena, &hint->body, err) != TTOPS_OK)
            return err->status;
        hint->placement = ttops_first_placement(ttops_json_get(&hint->body, "arguments"));
    }
    if (ttops_infer_mesh(arena, machine, hint->placement, &shape)) {
        ttops_json filled = ttops_json_with(arena, machine, "mesh_device_shape", shape);
        ttops_json_put(&writer->members, "machine_info", &filled);
    }
    return TTOPS_OK;
}

static ttops_status put_executions(ttops_writer *writer, const ttops_entry *entry, ttops_error *err)
{
    const ttops_entry_execution *counted = entry->counted.items;
    mesh_hint hint = {0};

    ttops_json_put_raw(&writer->added, "executions", "[");
    for (size_t i = 0; i < entry->executions.count; i++) {
        const ttops_entry_execution *execution = &entry->executions.items[i];

        ttops_buf_clear(&writer->members);
        ttops_buf_add_char(&writer->members, '{');
        ttops_json_put_integer(&writer->members, "count", execution->count);
        if (writer->style.for_sweeps && put_inferred_mesh(writer, entry, execution, &hint, err) != TTOPS_OK)
            return err->status;
        if (writer->style.names_runs && !ttops_execution_has_uid(execution))
            put_run_counts(writer, counted, execution->runs);
        if (writer->style.for_sweeps)
            put_run_ids(writer, counted, execution->runs);
        ttops_buf_add_char(&writer->members, '}');
        ttops_json_put_key(&writer->added, NULL);
        ttops_json_join_objects(&writer->added, ttops_span_of(execution->spelling), ttops_buf_span(&writer->members));
        counted += execution->runs;
    }
    ttops_buf_add_char(&writer->added, ']');
    return TTOPS_OK;
}

static void put_previous_hashes(ttops_writer *writer, const ttops_entry *entry, const char *written_hash)
{
    ttops_buf *added = &writer->added;
    ttops_hex current = ttops_digest_hex(&entry->hash);
    /* Only the current hash tells a reader whether a mesh was inferred. */
    bool owes_current = writer->style.for_sweeps && strcmp(current.text, written_hash) != 0;

    if (!owes_current && entry->previous.count == (size_t)ttops_entry_has_previous(entry, written_hash))
        return;
    ttops_json_put_raw(added, "previous_hashes", "[");
    if (owes_current)
        ttops_json_put_string(added, NULL, current.text);
    for (size_t i = 0; i < entry->previous.count; i++)
        if (strcmp(entry->previous.items[i].text, written_hash) != 0)
            ttops_json_put_string(added, NULL, entry->previous.items[i].text);
    ttops_buf_add_char(added, ']');
}

ttops_status ttops_writer_add(void *ctx, const ttops_entry *entry, ttops_error *err)
{
    ttops_writer *writer = ctx;
    ttops_buf *text = ttops_output_buffer(writer->output);
    ttops_digest hash = entry->hash;

    ttops_arena_reset(&writer->arena);
    if (writer->style.recipe != TTOPS_RECIPE_CURRENT && hash_with_older_recipe(writer, entry, &hash, err) != TTOPS_OK)
        return err->status;
    start_configuration(writer, entry->operation, text);

    ttops_hex hex = ttops_digest_hex(&hash);
    ttops_buf_clear(&writer->added);
    ttops_buf_add_char(&writer->added, '{');
    ttops_json_put_string(&writer->added, "config_hash", hex.text);
    ttops_json_put_integer(&writer->added, "config_id", entry->id > 0 ? entry->id : writer->config_id);
    if (put_executions(writer, entry, err) != TTOPS_OK)
        return err->status;
    put_previous_hashes(writer, entry, hex.text);
    ttops_buf_add_char(&writer->added, '}');

    ttops_buf_clear(&writer->joined);
    ttops_json_join_objects(&writer->joined, entry->body, ttops_buf_span(&writer->added));
    ttops_json_indent(text, ttops_buf_span(&writer->joined), CONFIGURATION_DEPTH);
    text->failed |= writer->operation.failed || writer->added.failed || writer->members.failed ||
                    writer->arena.failed || writer->joined.failed;
    return ttops_output_drain(writer->output, err);
}

ttops_status ttops_writer_commit(ttops_writer *writer, const ttops_notices *notices, ttops_error *err)
{
    ttops_buf *text = ttops_output_buffer(writer->output);

    text->failed |= writer->joined.failed;
    ttops_buf_add_text(text, writer->config_id > 0 ? "\n      ]\n    }\n  }\n}\n" : "}\n}\n");
    if (ttops_output_commit(writer->output, err) != TTOPS_OK)
        return err->status;
    if (writer->collisions > 0)
        ttops_notify(
            notices, TTOPS_WARNING,
            "under recipe %s, %zu configuration%s the hash of another (the first is %s), so sweep results cannot tell them apart",
            ttops_recipe_name(writer->style.recipe), writer->collisions,
            writer->collisions == 1 ? " shares" : "s share", writer->first_collision.text);
    return TTOPS_OK;
}

void ttops_writer_close(ttops_writer *writer)
{
    if (!writer)
        return;
    ttops_output_close(writer->output);
    ttops_buf_free(&writer->operation);
    ttops_buf_free(&writer->added);
    ttops_buf_free(&writer->members);
    ttops_buf_free(&writer->joined);
    ttops_hasher_free(&writer->hasher);
    ttops_arena_free(&writer->arena);
    ttops_intern_free(&writer->older_hashes);
    free(writer);
}
