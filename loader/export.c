#include "loader/export.h"

#include "loader/fetch.h"
#include "tracer/writer.h"

typedef struct {
    const ttops_db *db;
    ttops_writer *writer;
    ttops_export_summary *summary;
} exporter;

static ttops_status list_contents(const ttops_fetch *fetch, ttops_contents *contents, ttops_error *err)
{
    const ttops_table *operations = &fetch->operations;
    uint32_t number = 0;

    for (size_t row = 0; row < ttops_table_rows(operations); row++)
        if (ttops_contents_add_operation(contents, ttops_table_get(operations, row, "operation_name"),
                                         (size_t)ttops_table_get_integer(operations, row, "configurations"),
                                         err) != TTOPS_OK)
            return err->status;
    for (size_t row = 0; row < ttops_table_rows(&fetch->sources.rows); row++) {
        const char *source = ttops_table_get(&fetch->sources.rows, row, "source");
        if (source && ttops_intern_add_text(&contents->sources, source, &number, err) != TTOPS_OK)
            return err->status;
    }
    return TTOPS_OK;
}

static ttops_status write_entry(void *ctx, const ttops_fetched *fetched, ttops_error *err)
{
    exporter *state = ctx;

    if (strcmp(fetched->stored_hash, ttops_digest_hex(&fetched->entry.hash).text) != 0)
        return ttops_fail(err, TTOPS_DATABASE, "%s is damaged: '%s' is not a config_hash", ttops_db_name(state->db),
                          fetched->stored_hash);
    state->summary->executions += fetched->entry.executions.count;
    return ttops_writer_add(state->writer, &fetched->entry, err);
}

ttops_status ttops_export(ttops_db *db, const ttops_export_options *options, ttops_export_summary *summary,
                          ttops_error *err)
{
    ttops_fetch fetch = {.db = db, .selection = options->selection};
    exporter state = {.db = db, .summary = summary};
    ttops_contents contents = {0};
    ttops_json metadata;
    ttops_status status = ttops_fetch_prepare(&fetch, err);

    if (status == TTOPS_OK)
        status = list_contents(&fetch, &contents, err);
    *summary = (ttops_export_summary){.configurations = contents.configurations,
                                      .operations = contents.operations.count,
                                      .sources = ttops_intern_count(&contents.sources)};
    if (status == TTOPS_OK)
        status = ttops_contents_metadata(&contents, &metadata, err);
    if (status == TTOPS_OK)
        status = ttops_writer_open(options->path, &metadata, options->recipe, &state.writer, err);
    if (status == TTOPS_OK)
        status = ttops_fetch_each(&fetch, write_entry, &state, err);
    if (status == TTOPS_OK)
        status = ttops_writer_commit(state.writer, db->notices, err);

    ttops_writer_close(state.writer);
    ttops_contents_free(&contents);
    ttops_fetch_free(&fetch);
    return status;
}
