#include "tracer/scan.h"

#include "base/intern.h"
#include "base/tally.h"
#include "tracer/names.h"

enum { DOCUMENT, SECTION, OPERATION, OPERATION_MEMBER }; /* depths; configurations are one deeper */

typedef struct {
    ttops_record_fn *receive;
    void *ctx;
    ttops_tally passed_over;
    ttops_intern operations;
    ttops_record record;
    bool has_metadata, has_operations, has_configurations;
} scanner;

static ttops_status not_a_trace(const ttops_json_stream *stream, const char *why, ttops_error *err)
{
    ttops_json_error_at(stream, NULL, err, "this is not a trace: %s", why);
    ttops_error_hint(err, "a trace looks like {\"operations\": {\"ttnn.add\": {\"configurations\": [...]}}}");
    return TTOPS_INPUT;
}

static ttops_status expect(const ttops_json_stream *stream, const ttops_json_step *step, ttops_json_type type,
                           ttops_error *err)
{
    if (step->type == type)
        return TTOPS_OK;
    return ttops_json_fail(stream, NULL, err, "expected %s, found %s", ttops_json_type_name(type),
                           ttops_json_type_name(step->type));
}

/* Python would keep the last and lose the first without a word. */
static ttops_status repeated(const ttops_json_stream *stream, ttops_error *err)
{
    ttops_json_error_at(stream, NULL, err, "this key appears twice");
    ttops_error_hint(err, "join the two, or remove one");
    return TTOPS_INPUT;
}

static ttops_status expect_once(const ttops_json_stream *stream, const ttops_json_step *step, ttops_json_type type,
                                bool *seen, ttops_error *err)
{
    if (*seen)
        return repeated(stream, err);
    *seen = true;
    return expect(stream, step, type, err);
}

static ttops_status begin_section(scanner *scan, ttops_json_stream *stream, const ttops_json_step *step,
                                  ttops_json_action *action, ttops_error *err)
{
    if (strcmp(step->key, "operations") == 0) {
        *action = TTOPS_JSON_ENTER;
        return expect_once(stream, step, TTOPS_JSON_OBJECT, &scan->has_operations, err);
    }
    if (strcmp(step->key, "metadata") != 0) {
        ttops_tally_add(&scan->passed_over, stream, NULL);
        return TTOPS_OK;
    }
    if (step->type == TTOPS_JSON_NULL)
        return TTOPS_OK;
    *action = TTOPS_JSON_CAPTURE;
    scan->record = (ttops_record){0};
    return expect_once(stream, step, TTOPS_JSON_OBJECT, &scan->has_metadata, err);
}

static ttops_status begin_operation(scanner *scan, ttops_json_stream *stream, const ttops_json_step *step,
                                    ttops_error *err)
{
    size_t known = ttops_intern_count(&scan->operations);
    uint32_t number = 0;

    if (step->key[0] == '\0' || strlen(step->key) > TTOPS_MAX_NAME)
        return ttops_json_fail(stream, NULL, err, "an operation's name must have 1 to %d bytes", TTOPS_MAX_NAME);
    if (ttops_intern_add_text(&scan->operations, step->key, &number, err) != TTOPS_OK)
        return err->status;
    if (number < known)
        return repeated(stream, err);
    scan->record.operation = ttops_intern_text(&scan->operations, number);
    scan->has_configurations = false;
    return expect(stream, step, TTOPS_JSON_OBJECT, err);
}

static ttops_status on_begin(void *ctx, ttops_json_stream *stream, const ttops_json_step *step,
                             ttops_json_action *action, ttops_error *err)
{
    scanner *scan = ctx;

    switch (step->depth) {
    case DOCUMENT:
        *action = TTOPS_JSON_ENTER;
        return step->type == TTOPS_JSON_OBJECT ? TTOPS_OK : not_a_trace(stream, "it is not a JSON object", err);
    case SECTION:
        return begin_section(scan, stream, step, action, err);
    case OPERATION:
        *action = TTOPS_JSON_ENTER;
        return begin_operation(scan, stream, step, err);
    case OPERATION_MEMBER:
        if (strcmp(step->key, "configurations") != 0) {
            ttops_tally_add(&scan->passed_over, stream, NULL);
            return TTOPS_OK;
        }
        *action = TTOPS_JSON_ENTER;
        return expect_once(stream, step, TTOPS_JSON_ARRAY, &scan->has_configurations, err);
    default:
        *action = TTOPS_JSON_CAPTURE;
        scan->record.index = step->index;
        return TTOPS_OK;
    }
}

static ttops_status on_value(void *ctx, ttops_json_stream *stream, const ttops_json *value, ttops_arena *arena,
                             ttops_error *err)
{
    scanner *scan = ctx;

    scan->record.value = value;
    scan->record.stream = stream;
    scan->record.arena = arena;
    return scan->receive(scan->ctx, &scan->record, err);
}

static ttops_status on_end(void *ctx, ttops_json_stream *stream, size_t depth, ttops_error *err)
{
    const scanner *scan = ctx;

    if (depth == DOCUMENT && !scan->has_operations)
        return not_a_trace(stream, "it has no \"operations\"", err);
    if (depth == OPERATION && !scan->has_configurations)
        return ttops_json_fail(stream, NULL, err, "\"configurations\" is missing");
    return TTOPS_OK;
}

ttops_status ttops_trace_scan(const char *path, ttops_record_fn *receive, void *ctx, const ttops_notices *notices,
                              ttops_error *err)
{
    static const ttops_json_visitor visitor = {on_begin, on_value, on_end};
    scanner scan = {.receive = receive, .ctx = ctx};
    ttops_status status = ttops_json_read_file(path, &visitor, &scan, err);

    if (status == TTOPS_OK)
        ttops_tally_warn(&scan.passed_over, notices, "this key is no part of a trace, and is ignored");
    ttops_tally_free(&scan.passed_over);
    ttops_intern_free(&scan.operations);
    return status;
}
