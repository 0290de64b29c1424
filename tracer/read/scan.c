#include "tracer/read/read.h"

enum { DOCUMENT, SECTION, OPERATION, OPERATION_MEMBER }; /* depths; configurations are one deeper */

typedef struct {
    ttops_record_fn *receive;
    void *ctx;
    bool refuses_other_keys;
    ttops_flaw passed_over;
    ttops_intern operations;
    TTOPS_LIST(size_t) calls; /* how many of each operation `content` has had */
    const char *operation;    /* these two are those of the next record */
    size_t index;
    bool has_metadata, has_operations, has_configurations, has_content, in_content;
} scanner;

#define TRACE_OUTLINE \
    "a trace looks like {\"operations\": {\"ttnn.add\": {\"configurations\": [...]}}}; a sweep's results are for 'ttops load-results'"

static ttops_status refuse(const ttops_json_stream *stream, const char *cause, const char *hint, ttops_error *err)
{
    ttops_json_error_at(stream, NULL, err, "%s", cause);
    ttops_error_hint(err, "%s", hint);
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

static ttops_status expect_once(const ttops_json_stream *stream, const ttops_json_step *step, ttops_json_type type,
                                bool *seen, ttops_error *err)
{
    if (*seen) /* Python would keep the last and lose the first without a word */
        return refuse(stream, "this key appears twice", "join the two, or remove one", err);
    *seen = true;
    return expect(stream, step, type, err);
}

static ttops_status pass_over(scanner *scan, const ttops_json_stream *stream, ttops_error *err)
{
    if (scan->refuses_other_keys)
        return refuse(stream, "this key is no part of a trace, and writing the file again would lose it",
                      "move it into \"metadata\", or remove it", err);
    ttops_flaw_add(&scan->passed_over, stream, NULL);
    return TTOPS_OK;
}

static ttops_status begin_section(scanner *scan, ttops_json_stream *stream, const ttops_json_step *step,
                                  ttops_json_action *action, ttops_error *err)
{
    bool is_operations = strcmp(step->key, "operations") == 0;

    scan->in_content = strcmp(step->key, "content") == 0 && step->type == TTOPS_JSON_ARRAY;
    if ((is_operations && scan->has_content) || (scan->in_content && scan->has_operations))
        return refuse(stream, "this file has both \"operations\" and V1's \"content\"",
                      "remove one, or make two files of them", err);
    if (is_operations || scan->in_content) {
        *action = TTOPS_JSON_ENTER;
        return is_operations ? expect_once(stream, step, TTOPS_JSON_OBJECT, &scan->has_operations, err)
                             : expect_once(stream, step, TTOPS_JSON_ARRAY, &scan->has_content, err);
    }
    if (strcmp(step->key, "metadata") != 0)
        return pass_over(scan, stream, err);
    if (step->type == TTOPS_JSON_NULL)
        return TTOPS_OK;
    *action = TTOPS_JSON_CAPTURE;
    scan->operation = NULL;
    scan->index = 0;
    return expect_once(stream, step, TTOPS_JSON_OBJECT, &scan->has_metadata, err);
}

/* `place` is the name, or NULL for the step that begins. */
static ttops_status name_operation(scanner *scan, const ttops_json_stream *stream, const ttops_json *place,
                                   const char *name, uint32_t *number, ttops_error *err)
{
    if (name[0] == '\0' || strlen(name) > TTOPS_MAX_NAME)
        return ttops_json_fail(stream, place, err, "an operation's name must have 1 to %d bytes", TTOPS_MAX_NAME);
    *number = ttops_intern_string(&scan->operations, name);
    scan->operation = ttops_intern_text(&scan->operations, *number);
    return TTOPS_OK;
}

static ttops_status begin_operation(scanner *scan, ttops_json_stream *stream, const ttops_json_step *step,
                                    ttops_error *err)
{
    size_t known = ttops_intern_count(&scan->operations);
    uint32_t number = 0;

    if (name_operation(scan, stream, NULL, step->key, &number, err) != TTOPS_OK)
        return err->status;
    scan->has_configurations = false;
    return expect_once(stream, step, TTOPS_JSON_OBJECT, &(bool){number < known}, err);
}

static ttops_status on_begin(void *ctx, ttops_json_stream *stream, const ttops_json_step *step,
                             ttops_json_action *action, ttops_error *err)
{
    scanner *scan = ctx;

    switch (step->depth) {
    case DOCUMENT:
        *action = TTOPS_JSON_ENTER;
        return step->type == TTOPS_JSON_OBJECT
                   ? TTOPS_OK
                   : refuse(stream, "this is not a trace: it is not a JSON object", TRACE_OUTLINE, err);
    case SECTION:
        return begin_section(scan, stream, step, action, err);
    case OPERATION:
        *action = scan->in_content ? TTOPS_JSON_CAPTURE : TTOPS_JSON_ENTER;
        return scan->in_content ? expect(stream, step, TTOPS_JSON_OBJECT, err)
                                : begin_operation(scan, stream, step, err);
    case OPERATION_MEMBER:
        if (strcmp(step->key, "configurations") != 0)
            return pass_over(scan, stream, err);
        *action = TTOPS_JSON_ENTER;
        return expect_once(stream, step, TTOPS_JSON_ARRAY, &scan->has_configurations, err);
    default:
        *action = TTOPS_JSON_CAPTURE;
        scan->index = step->index;
        return TTOPS_OK;
    }
}

/* An element of `content` is a configuration that names its own operation. */
static ttops_status deliver_call(scanner *scan, ttops_record *record, ttops_error *err)
{
    const ttops_json *name = ttops_json_get(record->value, "operation");
    uint32_t number = 0;

    if (!ttops_json_is(name, TTOPS_JSON_STRING))
        return ttops_json_fail(record->stream, name, err, "expected the name of an \"operation\"");
    if (name_operation(scan, record->stream, name, name->text, &number, err) != TTOPS_OK)
        return err->status;

    ttops_json configuration = ttops_json_without(record->arena, record->value, "operation");
    if (number == scan->calls.count)
        ttops_list_push(&scan->calls, 0);
    record->operation = scan->operation;
    record->index = scan->calls.items[number]++;
    record->value = &configuration;
    return scan->receive(scan->ctx, record, err);
}

static ttops_status on_value(void *ctx, ttops_json_stream *stream, const ttops_json *value, ttops_arena *arena,
                             ttops_error *err)
{
    scanner *scan = ctx;
    ttops_record record = {scan->operation, scan->index, value, stream, arena};

    return scan->in_content ? deliver_call(scan, &record, err) : scan->receive(scan->ctx, &record, err);
}

static ttops_status on_end(void *ctx, ttops_json_stream *stream, size_t depth, ttops_error *err)
{
    const scanner *scan = ctx;

    if (depth == DOCUMENT && !scan->has_operations && !scan->has_content)
        return refuse(stream, "this is not a trace: it has no \"operations\"", TRACE_OUTLINE, err);
    if (depth == OPERATION && !scan->has_configurations)
        return ttops_json_fail(stream, NULL, err, "\"configurations\" is missing");
    return TTOPS_OK;
}

static ttops_status scan_file(scanner *scan, const char *path, const ttops_notices *notices, ttops_error *err)
{
    static const ttops_json_visitor visitor = {on_begin, on_value, on_end};
    ttops_status status = ttops_json_read_file(path, &visitor, scan, err);

    if (status == TTOPS_OK)
        ttops_flaw_warn(&scan->passed_over, notices, "this key is no part of a trace, and is ignored");
    ttops_flaw_free(&scan->passed_over);
    ttops_intern_free(&scan->operations);
    ttops_list_free(&scan->calls);
    return status;
}

ttops_status ttops_trace_scan(const char *path, ttops_record_fn *receive, void *ctx, const ttops_notices *notices,
                              ttops_error *err)
{
    return scan_file(&(scanner){.receive = receive, .ctx = ctx}, path, notices, err);
}

ttops_status ttops_trace_scan_whole(const char *path, ttops_record_fn *receive, void *ctx, ttops_error *err)
{
    return scan_file(&(scanner){.receive = receive, .ctx = ctx, .refuses_other_keys = true}, path, NULL, err);
}
