/* An import is a load with two additions: each file is given its run's uid, which upstream's exports lack, and the runs
 * are stored under their old ids just before the load would number them. */
#include "loader/runs/runs.h"

#include <inttypes.h>

#include "ttops_sql.h"

typedef struct {
    const char *name;
    const ttops_registry_entry *entry;
    const char *metadata;
    const char *uid; /* of its executions */
} export_file;

typedef struct {
    ttops_db *db;
    const ttops_import_options *options;
    ttops_manifest manifest;
    TTOPS_LIST(export_file) files;
    ttops_array ids;
    ttops_arena arena;
} importer;

static ttops_status find_entry(importer *import, export_file *file, ttops_error *err)
{
    ttops_json metadata;
    int64_t id = 0;
    ttops_span text = ttops_span_of(file->metadata ? file->metadata : "{}");
    ttops_status status = ttops_json_parse(&import->arena, file->name, text, &metadata, err);

    if (status != TTOPS_OK)
        return status;
    if (!ttops_whole_number(ttops_json_get(&metadata, "trace_run_id"), &id)) {
        ttops_error_set(err, TTOPS_INPUT, "%s has no whole number under metadata.trace_run_id", file->name);
        ttops_error_hint(err, "import takes the files that reconstruct-trace writes; use 'ttops load' for others");
        return TTOPS_INPUT;
    }
    file->entry = ttops_manifest_entry(&import->manifest, id);
    if (!file->entry) {
        ttops_error_set(err, TTOPS_INPUT, "%s is trace %" PRId64 ", which the registry of %s does not list", file->name,
                        id, import->manifest.file.name);
        ttops_error_hint(err, "leave the file out, or add '- trace_id: %" PRId64 "' to the registry", id);
        return TTOPS_INPUT;
    }
    for (size_t i = 0; i < import->files.count; i++)
        if (import->files.items[i].entry == file->entry)
            return ttops_fail(err, TTOPS_INPUT, "%s and %s are both trace %" PRId64, import->files.items[i].name,
                              file->name, id);
    return TTOPS_OK;
}

/* The registry counts by the old hashes, as the file's list does; identities may be fewer or more. */
static ttops_status check_count(const importer *import, const export_file *file, size_t count, ttops_error *err)
{
    const ttops_registry_entry *entry = file->entry;

    if (entry->config_count < 0)
        ttops_text_file_warn(&import->manifest.file, entry->place, ttops_db_notices(import->db),
                             "trace %" PRId64 " has no config_count to check %s against", entry->id, file->name);
    if (entry->config_count < 0 || (size_t)entry->config_count == count)
        return TTOPS_OK;
    ttops_text_file_error(&import->manifest.file, entry->place, err,
                          "trace %" PRId64 " has config_count %" PRId64 ", but %s has %zu configuration%s", entry->id,
                          entry->config_count, file->name, count, ttops_plural(count));
    ttops_error_hint(err, "nothing was stored; export the whole trace again, or correct config_count");
    return TTOPS_INPUT;
}

static const char *uid_for(importer *import, const ttops_registry_entry *entry)
{
    if (entry->uid) /* a run that is named after its contents gets that name again */
        return ttops_starts_with(entry->uid, TTOPS_ANONYMOUS_RUN) ? NULL : entry->uid;
    return ttops_arena_printf(&import->arena, "imported-trace-%" PRId64, entry->id);
}

static ttops_status complete_header(void *ctx, ttops_trace_header *header, ttops_error *err)
{
    importer *import = ctx;
    export_file file = {ttops_input_name(import->options->paths[import->files.count]), .metadata = header->metadata};
    ttops_status status = find_entry(import, &file, err);

    if (status != TTOPS_OK || (status = check_count(import, &file, header->configurations, err)) != TTOPS_OK)
        return status;
    if (file.entry->uid && strlen(file.entry->uid) > TTOPS_MAX_NAME)
        return ttops_text_file_fail(&import->manifest.file, file.entry->place, err,
                                    "past the limit of %d bytes for a trace_uid", TTOPS_MAX_NAME);
    header->trace_uid = header->trace_uid ? header->trace_uid : uid_for(import, file.entry);
    header->sha = header->sha ? header->sha : file.entry->sha;
    ttops_list_push(&import->files, file);
    return TTOPS_OK;
}

/* Each file must hold one run: the one that the registry says, and that no other file holds. */
static ttops_status match_runs(importer *import, const ttops_corpus *corpus, ttops_error *err)
{
    for (size_t i = 0; i < corpus->executions.count; i++) {
        export_file *file = &import->files.items[corpus->executions.items[i].file];
        const char *uid = ttops_intern_text(&corpus->run_names, corpus->executions.items[i].run);
        const char *expected = file->uid ? file->uid : file->entry->uid;
        if (expected && expected != uid && strcmp(expected, uid) != 0)
            return ttops_fail(err, TTOPS_INPUT, "%s has executions of the run '%s', but trace %" PRId64 " is '%s'",
                              file->name, uid, file->entry->id, expected);
        file->uid = uid;
    }
    for (size_t i = 0; i < import->files.count; i++) {
        const export_file *file = &import->files.items[i];
        const char *uid = file->uid ? file->uid : file->entry->uid;
        for (size_t j = 0; j < i; j++)
            if (ttops_text_order(import->files.items[j].uid, uid) == 0)
                return ttops_text_file_fail(&import->manifest.file, file->entry->place, err,
                                            "traces %" PRId64 " and %" PRId64 " have the same uid, '%s'",
                                            import->files.items[j].entry->id, file->entry->id, uid);
        if (!file->uid)
            return ttops_fail(err, TTOPS_INPUT, "%s has no executions of its own to import", file->name);
    }
    return TTOPS_OK;
}

static ttops_status check_for_clash(const export_file *file, const ttops_table *before, size_t row, ttops_error *err)
{
    const char *stored_uid = ttops_table_get(before, row, "stored_uid");
    int64_t stored_id = ttops_table_get_integer(before, row, "stored_id");

    if (stored_uid && stored_id != file->entry->id)
        ttops_error_set(err, TTOPS_INPUT, "%s is trace %" PRId64 ", but the database has another run of that id, '%s'",
                        file->name, file->entry->id, stored_uid);
    else if (!stored_uid && stored_id != 0)
        ttops_error_set(err, TTOPS_INPUT, "%s is trace %" PRId64 ", but the database has that run as trace %" PRId64,
                        file->name, file->entry->id, stored_id);
    else
        return TTOPS_OK;
    ttops_error_hint(err, "nothing was stored; use 'ttops delete-trace' first, or import into another --schema");
    return TTOPS_INPUT;
}

/* Later loads must keep clear of all the registry's ids, imported yet or not. */
static const char *highest_id(importer *import)
{
    int64_t highest = 0;

    for (size_t i = 0; i < import->manifest.registry.count; i++)
        if (import->manifest.registry.items[i].id > highest)
            highest = import->manifest.registry.items[i].id;
    return ttops_json_make_integer(&import->arena, highest).text;
}

static ttops_status store_runs(void *ctx, const ttops_corpus *corpus, ttops_error *err)
{
    importer *import = ctx;
    ttops_array uids = {0};
    ttops_array metadata = {0};
    ttops_table before = {0};

    if (match_runs(import, corpus, err) != TTOPS_OK)
        return err->status;
    for (size_t i = 0; i < import->files.count; i++) {
        ttops_array_add_integer(&import->ids, import->files.items[i].entry->id);
        ttops_array_add(&uids, import->files.items[i].uid);
        ttops_array_add(&metadata, import->files.items[i].metadata);
    }

    ttops_status status =
        ttops_db_query(import->db, ttops_sql_import_runs, &before, err, ttops_array_text(&import->ids),
                       ttops_array_text(&uids), ttops_array_text(&metadata), highest_id(import));
    for (size_t i = 0; status == TTOPS_OK && i < import->files.count; i++)
        status = check_for_clash(&import->files.items[i], &before, i, err);
    ttops_table_free(&before);
    ttops_arrays_free(&uids, 1);
    ttops_arrays_free(&metadata, 1);
    return status;
}

static bool has_model(const ttops_table *sources, int64_t id, const char *model)
{
    for (size_t row = 0; row < ttops_table_rows(sources); row++)
        if (strcmp(ttops_table_get(sources, row, "model_name"), model) == 0 &&
            ttops_table_get_integer(sources, row, "trace_run_id") == id)
            return true;
    return false;
}

/* Names such as whisper_4 depend on the order of the old loads, and so cannot be derived. */
static ttops_status warn_of_lost_names(const importer *import, ttops_error *err)
{
    ttops_table sources = {0};
    ttops_status status = ttops_db_script(import->db, ttops_sql_run_sources, &sources, err);

    for (size_t i = 0; status == TTOPS_OK && i < import->files.count; i++) {
        const ttops_registry_entry *entry = import->files.items[i].entry;
        for (size_t j = 0; j < entry->models.count; j++) {
            const ttops_mention *model = &entry->models.items[j];
            if (!has_model(&sources, entry->id, model->text))
                ttops_text_file_warn(&import->manifest.file, model->place, ttops_db_notices(import->db),
                                     "trace %" PRId64 " has no model called '%s'; give the old names with --names",
                                     entry->id, model->text);
        }
    }
    ttops_table_free(&sources);
    return status;
}

ttops_status ttops_import(ttops_db *db, const ttops_import_options *options, ttops_load_summary *summary,
                          ttops_error *err)
{
    importer import = {.db = db, .options = options};
    ttops_model_names names = {0};
    ttops_load_options load = {
        .paths = options->paths,
        .path_count = options->path_count,
        .reading = {.notices = ttops_db_notices(db), .complete_header = complete_header, .ctx = &import},
        .before_runs = store_runs};
    ttops_status status = ttops_manifest_read(options->manifest, ttops_db_notices(db), &import.manifest, err);

    if (status == TTOPS_OK && options->names)
        status = ttops_model_names_read(options->names, &names, err);
    if (status == TTOPS_OK)
        status = ttops_load(db, &load, summary, err);
    if (status == TTOPS_OK && options->names)
        status = ttops_name_models(db, &names, ttops_array_text(&import.ids), err);
    if (status == TTOPS_OK)
        status = ttops_mark_lead_models(db, &import.manifest, err);
    if (status == TTOPS_OK)
        status = warn_of_lost_names(&import, err);

    ttops_model_names_free(&names);
    ttops_manifest_free(&import.manifest);
    ttops_list_free(&import.files);
    ttops_arrays_free(&import.ids, 1);
    ttops_arena_free(&import.arena);
    return status;
}

ttops_status ttops_import_recall_uid(ttops_db *db, ttops_trace_header *header, ttops_arena *arena, ttops_error *err)
{
    ttops_table run = {0};
    int64_t number = ttops_header_run_id(header);

    if (number == 0)
        return TTOPS_OK;

    ttops_digits id = ttops_digits_of(number);
    ttops_status status = ttops_db_query(db, ttops_sql_find_imported_run, &run, err, id.text, header->metadata);
    if (ttops_table_rows(&run) > 0)
        header->trace_uid = ttops_arena_text(arena, ttops_table_get(&run, 0, "trace_uid"));
    ttops_table_free(&run);
    return status;
}
