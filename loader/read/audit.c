#include "loader/read/read.h"

#include "loader/store/store.h"
#include "ttops_sql.h"

/* Past this many, reading everything is cheaper than naming each hash. */
enum { MOST_HASHES_NAMED = 20000 };

typedef struct {
    ttops_db *db;
    const ttops_difference_sink *sink;

    /* For one pass over the database. */
    const ttops_intern *only;
    ttops_entry_fn *receive;
    void *ctx;
    ttops_lookup hardware, meshes, signatures;

    /* For one configuration. */
    ttops_difference difference;
    ttops_arena arena;
    ttops_hasher hasher;
    ttops_signature signature;
    ttops_buf text, path;
} auditor;

static void report(void *ctx, const char *path, const ttops_json *derived, const ttops_json *stored)
{
    auditor *audit = ctx;

    audit->difference.path = path;
    audit->difference.original = derived;
    audit->difference.other = stored;
    audit->sink->receive(audit->sink->ctx, &audit->difference);
}

static void compare(auditor *audit, const char *what, const char *place, const ttops_json *derived,
                    const ttops_json *stored)
{
    audit->difference.what = what;
    ttops_buf_clear(&audit->path);
    ttops_buf_add_text(&audit->path, place);
    (void)ttops_json_diff(&audit->path, derived, stored, report, audit);
}

/* Compares the row of that id with the JSON in `derived`. */
static ttops_status check_row(auditor *audit, const char *table, const ttops_lookup *rows, int64_t id,
                              ttops_buf *derived, ttops_error *err)
{
    uint32_t row = ttops_lookup_find(rows, id);
    const char *texts[] = {ttops_buf_text(derived),
                           row != TTOPS_NONE ? ttops_table_get(&rows->rows, row, "definition") : "null"};
    ttops_json values[2];

    for (size_t i = 0; i < TTOPS_COUNT(texts); i++)
        if (ttops_json_parse(&audit->arena, table, ttops_span_of(texts[i]), &values[i], err) != TTOPS_OK)
            return err->status;
    compare(audit, "a row disagrees with the stored text", table, &values[0], &values[1]);
    return TTOPS_OK;
}

static void check_extents(auditor *audit, const ttops_fetched *fetched)
{
    ttops_json literal = ttops_json_make_string(fetched->extents);
    ttops_json stored;
    ttops_json *items = NULL;
    ttops_json derived =
        ttops_json_make_container(&audit->arena, TTOPS_JSON_ARRAY, audit->signature.extents.count, &items);

    for (size_t i = 0; i < derived.size; i++)
        items[i] = ttops_json_make_integer(&audit->arena, audit->signature.extents.items[i]);
    if (!ttops_integer_list(&audit->arena, &literal, &stored))
        stored = literal;
    compare(audit, "a row disagrees with the stored text", "ttnn_configuration.tensor_extents", &derived, &stored);
}

static ttops_status check_rows(auditor *audit, const ttops_fetched *fetched, const ttops_call *call, ttops_error *err)
{
    ttops_platform platform = ttops_platform_of(&audit->arena, call->machine, TTOPS_RECIPE_CURRENT);

    (void)ttops_json_spell(&audit->text, &platform.hardware, TTOPS_JSON_COMPACT);
    if (check_row(audit, "ttnn_hardware", &audit->hardware, fetched->hardware_id, &audit->text, err) != TTOPS_OK)
        return err->status;
    ttops_buf_clear(&audit->text);
    ttops_platform_write_mesh(&audit->text, &platform);
    ttops_signature_of(&audit->signature, &audit->arena, call->arguments);
    if (check_row(audit, "ttnn_mesh_config", &audit->meshes, fetched->mesh_id, &audit->text, err) != TTOPS_OK ||
        check_row(audit, "signature", &audit->signatures, fetched->signature_id, &audit->signature.definition.text,
                  err) != TTOPS_OK)
        return err->status;
    check_extents(audit, fetched);
    return TTOPS_OK;
}

static ttops_status check_configuration(auditor *audit, const ttops_fetched *fetched, ttops_error *err)
{
    const ttops_entry *entry = &fetched->entry;
    ttops_call call;

    ttops_arena_reset(&audit->arena);
    audit->difference = (ttops_difference){
        .kind = TTOPS_DIFFERENCE_STORAGE, .operation = entry->operation, .hash = entry->hash, .in_other = true};
    if (entry->executions.count == 0) /* they are reported as missing, and without them there is no machine to hash */
        return TTOPS_OK;
    if (ttops_entry_call(entry, &audit->arena, &call, err) != TTOPS_OK)
        return err->status;

    ttops_digest rehashed = ttops_hash_of(&audit->hasher, &audit->arena, &call, TTOPS_RECIPE_CURRENT);
    if (ttops_digest_equal(&rehashed, &entry->hash))
        return check_rows(audit, fetched, &call, err);

    ttops_hex hex = ttops_digest_hex(&rehashed);
    ttops_json derived = ttops_json_make_string(hex.text);
    ttops_json stored = ttops_json_make_string(fetched->stored_hash);
    compare(audit, "the stored text does not give the stored hash", "ttnn_configuration.config_hash", &derived,
            &stored);
    return TTOPS_OK;
}

static ttops_status on_fetched(void *ctx, const ttops_fetched *fetched, ttops_error *err)
{
    auditor *audit = ctx;

    if (audit->only && ttops_intern_find(audit->only, fetched->entry.hash.bytes, TTOPS_DIGEST_SIZE) == TTOPS_NONE)
        return TTOPS_OK;
    if (audit->only && check_configuration(audit, fetched, err) != TTOPS_OK)
        return err->status;
    return audit->receive(audit->ctx, &fetched->entry, err);
}

static ttops_status read_rows_to_check(auditor *audit, const ttops_selection *selection, ttops_error *err)
{
    const ttops_statement statements[] = {
        {.sql = ttops_sql_audit_hardware, .rows = &audit->hardware.rows},
        {.sql = ttops_sql_audit_meshes, .rows = &audit->meshes.rows},
        TTOPS_STATEMENT(ttops_sql_audit_signatures, &audit->signatures.rows, TTOPS_SELECTED(selection)),
    };
    ttops_status status = ttops_db_run(audit->db, statements, TTOPS_COUNT(statements), err);

    ttops_lookup_index(&audit->hardware);
    ttops_lookup_index(&audit->meshes);
    ttops_lookup_index(&audit->signatures);
    return status;
}

/* Only the first pass names hashes, so each configuration is checked once. */
static ttops_status each_entry(void *source, const ttops_intern *only, ttops_entry_fn *receive, void *ctx,
                               ttops_error *err)
{
    auditor *audit = source;
    ttops_selection selection = {0};
    ttops_fetch fetch = {.db = audit->db, .selection = &selection, .wants_extents = true};
    ttops_array hashes = {0};

    if (only && ttops_intern_count(only) <= MOST_HASHES_NAMED) {
        for (size_t i = 0; i < ttops_intern_count(only); i++)
            ttops_array_add(&hashes, ttops_digest_hex((const ttops_digest *)ttops_intern_text(only, i)).text);
        selection.arrays[TTOPS_BY_HASH] = ttops_array_text(&hashes);
    }
    audit->only = only;
    audit->receive = receive;
    audit->ctx = ctx;

    ttops_status status = only ? read_rows_to_check(audit, &selection, err) : TTOPS_OK;
    if (status == TTOPS_OK)
        status = ttops_fetch_prepare(&fetch, err);
    if (status == TTOPS_OK)
        status = ttops_fetch_each(&fetch, on_fetched, audit, err);
    ttops_fetch_free(&fetch);
    ttops_arrays_free(&hashes, 1);
    ttops_lookup_free(&audit->hardware);
    ttops_lookup_free(&audit->meshes);
    ttops_lookup_free(&audit->signatures);
    return status;
}

ttops_status ttops_audit(ttops_db *db, const ttops_corpus *original, const ttops_difference_sink *sink,
                         ttops_error *err)
{
    auditor audit = {.db = db, .sink = sink};
    ttops_status status = ttops_compare(original, &(ttops_entry_source){each_entry, &audit}, true, sink, err);

    ttops_arena_free(&audit.arena);
    ttops_hasher_free(&audit.hasher);
    ttops_signature_free(&audit.signature);
    ttops_buf_free(&audit.text);
    ttops_buf_free(&audit.path);
    return status;
}
