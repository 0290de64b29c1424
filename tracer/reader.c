#include "tracer/reader.h"

#include "base/json_write.h"
#include "base/tally.h"
#include "tracer/names.h"

typedef struct {
    const ttops_read_options *options;
    ttops_config_fn *receive;
    void *ctx;
    ttops_arena *header_arena;
    ttops_trace_header *header;
    ttops_hasher hasher;
    ttops_tally without_machine, without_source;
} trace_reader;

static const char *keep(ttops_arena *arena, const char *text)
{
    return text ? ttops_arena_text(arena, text) : NULL;
}

static ttops_status read_metadata(const trace_reader *reader, const ttops_record *record, ttops_error *err)
{
    ttops_json metadata = ttops_quote_non_finite(record->arena, record->value);
    ttops_trace_header header = {0};
    ttops_buf text = {0};

    if (ttops_record_text(record, record->value, "trace_uid", TTOPS_MAX_NAME, &header.trace_uid, err) != TTOPS_OK ||
        ttops_record_text(record, record->value, "tt_metal_sha", TTOPS_MAX_NAME, &header.sha, err) != TTOPS_OK)
        return err->status;
    if (!reader->header)
        return TTOPS_OK;

    reader->header->metadata = keep(reader->header_arena, ttops_json_spell(&text, &metadata, TTOPS_JSON_COMPACT));
    reader->header->trace_uid = keep(reader->header_arena, header.trace_uid);
    reader->header->sha = keep(reader->header_arena, header.sha);
    bool failed = text.failed || record->arena->failed || reader->header_arena->failed;
    ttops_buf_free(&text);
    return failed ? ttops_fail_memory(err) : TTOPS_OK;
}

static ttops_status read_record(void *ctx, const ttops_record *record, ttops_error *err)
{
    trace_reader *reader = ctx;
    ttops_config config;

    if (reader->options->inspect && reader->options->inspect(reader->options->inspector, record, err) != TTOPS_OK)
        return err->status;
    if (!record->operation)
        return read_metadata(reader, record, err);
    if (ttops_config_read(record, reader->options->default_machine, &reader->hasher, &config, err) != TTOPS_OK)
        return err->status;
    if (reader->header)
        reader->header->configurations++;
    for (size_t i = 0; i < config.execution_count; i++) {
        const ttops_execution *execution = &config.executions[i];
        if (!execution->machine)
            ttops_tally_add(&reader->without_machine, record->stream, execution->written);
        if (!execution->source)
            ttops_tally_add(&reader->without_source, record->stream, execution->written);
    }
    return reader->receive(reader->ctx, &config, err);
}

ttops_status ttops_trace_read(const char *path, const ttops_read_options *options, ttops_config_fn *receive, void *ctx,
                              ttops_arena *arena, ttops_trace_header *header, ttops_error *err)
{
    trace_reader reader = {.options = options, .receive = receive, .ctx = ctx, .header_arena = arena, .header = header};

    if (header)
        *header = (ttops_trace_header){0};

    ttops_status status = ttops_trace_scan(path, read_record, &reader, options->notices, err);
    if (status == TTOPS_OK && header && options->complete_header)
        status = options->complete_header(options->ctx, header, err);
    if (status == TTOPS_OK) {
        ttops_tally_warn(&reader.without_machine, options->notices,
                         "this execution has no machine_info, so its hardware and mesh are unknown");
        ttops_tally_warn(&reader.without_source, options->notices,
                         "this execution has no source, so it counts for the model 'unknown'");
    }
    ttops_tally_free(&reader.without_machine);
    ttops_tally_free(&reader.without_source);
    ttops_hasher_free(&reader.hasher);
    return status;
}

static ttops_status spell_machine(void *ctx, ttops_json_stream *stream, const ttops_json *value, ttops_arena *arena,
                                  ttops_error *err)
{
    ttops_json quoted = ttops_quote_non_finite(arena, value);
    ttops_json machine;
    ttops_misfit misfit;

    if (!ttops_machine_canonical(arena, &quoted, &machine, &misfit))
        return ttops_json_fail(stream, misfit.value, err, "expected %s", misfit.expected);
    if (!ttops_json_get_string(&machine, "board_type"))
        return ttops_json_fail(stream, NULL, err, "this is not a machine_info object: it has no \"board_type\"");
    ttops_json_write(ctx, &machine, TTOPS_JSON_COMPACT);
    return arena->failed ? ttops_fail_memory(err) : ttops_buf_status(ctx, err);
}

ttops_status ttops_machine_read(const char *path, ttops_arena *arena, ttops_json *machine, ttops_error *err)
{
    static const ttops_json_visitor visitor = {.value = spell_machine};
    ttops_buf text = {0};
    ttops_status status = ttops_json_read_file(path, &visitor, &text, err);

    if (status == TTOPS_OK)
        status = ttops_json_parse(arena, path, (ttops_span){text.data, text.size}, machine, err);
    ttops_buf_free(&text);
    return status;
}
