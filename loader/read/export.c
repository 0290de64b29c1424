#include "loader/read/read.h"

#include "tracer/corpus/corpus.h"
#include "ttops_sql.h"

typedef struct {
    const ttops_db *db;
    ttops_writer *writer;
    ttops_export_summary *summary;
} exporter;

static ttops_status list_contents(const ttops_fetch *fetch, ttops_contents *contents, ttops_error *err)
{
    const ttops_table *operations = &fetch->operations;

    for (size_t row = 0; row < ttops_table_rows(operations); row++)
        ttops_contents_add_operation(contents, ttops_table_get(operations, row, "operation_name"),
                                     (size_t)ttops_table_get_integer(operations, row, "configurations"));
    for (size_t row = 0; row < ttops_table_rows(&fetch->sources.rows); row++) {
        const char *source = ttops_table_get(&fetch->sources.rows, row, "source");
        if (source)
            (void)ttops_intern_string(&contents->sources, source);
    }
    return TTOPS_OK;
}

static ttops_status list_runs(const ttops_fetch *fetch, ttops_contents *contents, ttops_error *err)
{
    ttops_array ids = ttops_array_of_column(&fetch->sources.rows, "trace_run_id");
    ttops_table runs = {0};
    ttops_status status = ttops_db_send_arrays(fetch->db, ttops_sql_export_runs, &runs, &ids, 1, err);

    for (size_t row = 0; status == TTOPS_OK && row < ttops_table_rows(&runs); row++)
        status = ttops_contents_add_run(
            contents, ttops_table_get(&runs, row, "trace_uid"), ttops_table_get_integer(&runs, row, "anonymous") != 0,
            ttops_table_get(&runs, row, "metadata"), ttops_table_get(&runs, row, "tt_metal_sha"), err);
    ttops_table_free(&runs);
    return status;
}

/* The sources come in the order of their runs. */
static void add_run_ids(const ttops_table *sources, ttops_json_writer *members)
{
    int64_t last = 0;

    ttops_json_begin_array(members, "trace_run_ids");
    for (size_t row = 0; row < ttops_table_rows(sources); row++) {
        int64_t id = ttops_table_get_integer(sources, row, "trace_run_id");
        if (id != last)
            ttops_json_add_integer(members, NULL, id);
        last = id;
    }
    ttops_json_end(members);
}

static ttops_status describe_runs(const ttops_fetch *fetch, const ttops_export_options *options, ttops_arena *arena,
                                  ttops_json *metadata, ttops_error *err)
{
    ttops_json added = ttops_json_make_null();
    ttops_status status = TTOPS_OK;
    ttops_json_writer members = {0};
    ttops_table run = {0};

    ttops_json_begin_object(&members, NULL);
    if (options->kind == TTOPS_EXPORT_TRACE)
        status = ttops_db_query(fetch->db, ttops_sql_export_run, &run, err,
                                ttops_arena_printf(arena, "{%s}", options->trace_run_id));
    else
        add_run_ids(&fetch->sources.rows, &members);
    if (ttops_table_rows(&run) > 0)
        ttops_json_add_cells(&members, &run, 0);
    if (status == TTOPS_OK)
        status = ttops_json_parse(arena, "a stored run", ttops_span_of(ttops_json_finish(&members)), &added, err);
    for (size_t i = 0; status == TTOPS_OK && i < ttops_json_count(&added); i++)
        *metadata = ttops_json_with(arena, metadata, added.items[i].key, added.items[i]);
    ttops_buf_free(&members.text);
    ttops_table_free(&run);
    return status;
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
    bool for_sweeps = options->kind != TTOPS_EXPORT_PLAIN;
    ttops_json metadata;
    ttops_status status = ttops_fetch_prepare(&fetch, err);

    if (status == TTOPS_OK)
        status = list_contents(&fetch, &contents, err);
    if (status == TTOPS_OK && options->kind != TTOPS_EXPORT_TRACE) /* whose own metadata describes its run */
        status = list_runs(&fetch, &contents, err);
    *summary =
        (ttops_export_summary){.configurations = contents.configurations, .operations = contents.operations.count};
    if (status == TTOPS_OK)
        metadata = ttops_contents_metadata(&contents);
    if (status == TTOPS_OK && for_sweeps)
        status = describe_runs(&fetch, options, &contents.arena, &metadata, err);
    if (status == TTOPS_OK)
        status = ttops_writer_open(options->path, &metadata,
                                   (ttops_writer_style){options->recipe, for_sweeps, contents.names_runs},
                                   &state.writer, err);
    if (status == TTOPS_OK)
        status = ttops_fetch_each(&fetch, write_entry, &state, err);
    if (status == TTOPS_OK)
        status = ttops_writer_commit(state.writer, ttops_db_notices(db), err);

    ttops_writer_close(state.writer);
    ttops_contents_free(&contents);
    ttops_fetch_free(&fetch);
    return status;
}
