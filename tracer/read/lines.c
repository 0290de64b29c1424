#include "tracer/read/read.h"

#include "base/io/io.h"

typedef struct {
    const char *wanted;
    ttops_lines *found;
    ttops_intern operations;
    ttops_buf matches; /* their names, for a message */
    size_t match_count;
    bool has_exact;
} search;

static void begin_operation(search *state, const char *operation)
{
    (void)ttops_intern_string(&state->operations, operation);
    if (!state->has_exact && ttops_operation_matches(operation, state->wanted)) {
        state->has_exact = strcmp(operation, state->wanted) == 0;
        ttops_buf_printf(&state->matches, "%s'%s'", state->match_count++ > 0 ? ", " : "", operation);
        ttops_buf_clear(&state->found->operation);
        ttops_buf_add_text(&state->found->operation, operation);
        state->found->lines.count = 0;
    }
}

static ttops_status note_line(void *ctx, const ttops_record *record, ttops_error *err)
{
    search *state = ctx;

    if (!record->operation)
        return TTOPS_OK;
    if (record->index == 0)
        begin_operation(state, record->operation);
    if (strcmp(record->operation, ttops_buf_text(&state->found->operation)) == 0)
        ttops_list_push(&state->found->lines, ttops_json_locate(record->stream, NULL).line);
    return TTOPS_OK;
}

ttops_status ttops_find_lines(const char *path, const char *wanted, ttops_lines *found, ttops_error *err)
{
    search state = {.wanted = wanted, .found = found};
    ttops_status status = ttops_trace_scan(path, note_line, &state, NULL, err);

    if (status == TTOPS_OK && state.match_count == 0)
        status = ttops_fail_unknown_operation(ttops_input_name(path), wanted, &state.operations, err);
    if (status == TTOPS_OK && state.match_count > 1 && !state.has_exact) {
        status = ttops_fail(err, TTOPS_INPUT, "'%s' is ambiguous in %s", wanted, ttops_input_name(path));
        ttops_error_hint(err, "give one of %s", ttops_buf_text(&state.matches));
    }
    ttops_intern_free(&state.operations);
    ttops_buf_free(&state.matches);
    return status;
}

void ttops_lines_free(ttops_lines *found)
{
    ttops_buf_free(&found->operation);
    ttops_list_free(&found->lines);
}
