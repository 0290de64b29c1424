/* Turns yajl's events into the visitor's calls, and builds the values that it captures.
 * As yajl requires, the functions here return whether to go on; the reason for stopping is in stream->status. */
#include "base/json/json.h"
#include "base/json/stream.h"

static bool proceed(ttops_json_stream *stream, ttops_status status)
{
    stream->status = status;
    return status == TTOPS_OK;
}

static bool refuse(ttops_json_stream *stream, const char *unit, int limit)
{
    ttops_json_error_at_offset(stream, ttops_json_token_start(stream, stream->token_end), "past the limit of %d %s",
                               limit, unit);
    return proceed(stream, TTOPS_INPUT);
}

static ttops_json_frame *innermost(ttops_json_stream *stream)
{
    return &stream->frames[stream->depth];
}

static void note_token_end(ttops_json_stream *stream)
{
    stream->token_end =
        stream->fed + (stream->bare_word ? strlen(stream->bare_word) : yajl_get_bytes_consumed(stream->yajl));
}

/* yajl's own check lets overlong forms and values past U+10FFFF through. */
static bool check_utf8(ttops_json_stream *stream, const char *text, size_t size)
{
    uint32_t code = 0;

    for (size_t i = 0, length = 0; i < size; i += length) {
        length = ttops_utf8_decode(text + i, size - i, &code);
        if (length == 0) {
            ttops_json_error_at_offset(stream, ttops_json_token_start(stream, stream->token_end),
                                       "this string is not UTF-8 (byte 0x%02x)", (unsigned char)text[i]);
            ttops_error_hint(stream->err, "convert the file, for example with: iconv -f WINDOWS-1252 -t UTF-8");
            return proceed(stream, TTOPS_INPUT);
        }
    }
    return true;
}

/* Checks a string or key. */
static inline bool check_text(ttops_json_stream *stream, const char *text, size_t size, bool *plain)
{
    if (size > TTOPS_JSON_MAX_STRING)
        return refuse(stream, "MiB in a string", TTOPS_JSON_MAX_STRING >> 20);

    /* In the window, yajl has found no escape in it; then it cannot hold a quote or a control character either. */
    bool is_as_written = (uintptr_t)text - (uintptr_t)stream->window.data < stream->window.size;
    *plain = is_as_written && stream->window_is_ascii;
    return *plain || check_utf8(stream, text, size);
}

static bool ask_visitor(ttops_json_stream *stream, ttops_json_type type)
{
    const ttops_json_frame *parent = innermost(stream);
    ttops_json_step step = {stream->depth, parent->item.key, parent->count, type};

    ttops_json_move_anchor(stream, stream->token_end);
    stream->action = stream->visitor->begin ? TTOPS_JSON_SKIP : TTOPS_JSON_CAPTURE;
    stream->action_depth = stream->depth;
    stream->captured_values = 0;
    return !stream->visitor->begin ||
           proceed(stream, stream->visitor->begin(stream->ctx, stream, &step, &stream->action, stream->err));
}

/* Gives `value` its key and offset. */
static inline bool begin_value(ttops_json_stream *stream, ttops_json *value)
{
    ttops_json_frame *parent = innermost(stream);

    parent->in_item = true;
    if (stream->action == TTOPS_JSON_ENTER && !ask_visitor(stream, value->type))
        return false;
    if (stream->action == TTOPS_JSON_CAPTURE && ++stream->captured_values > TTOPS_JSON_MAX_VALUES)
        return refuse(stream, "values in one record", TTOPS_JSON_MAX_VALUES);

    value->key = parent->item.key;
    value->key_size = parent->item.key_size;
    value->plain_key = parent->item.plain_key;
    value->offset = (uint32_t)(stream->token_end - stream->anchor);
    note_token_end(stream);
    return true;
}

static bool deliver(ttops_json_stream *stream, const ttops_json *value)
{
    stream->captured = value;

    ttops_status status = stream->visitor->value(stream->ctx, stream, value, stream->arena, stream->err);
    stream->captured = NULL;
    return proceed(stream, status);
}

static inline bool end_value(ttops_json_stream *stream, const ttops_json *value)
{
    ttops_json_frame *parent = innermost(stream);
    bool outermost = stream->depth == stream->action_depth;

    if (stream->action == TTOPS_JSON_CAPTURE) {
        if (outermost && !deliver(stream, value))
            return false;
        if (!outermost)
            ttops_list_push(&stream->stack, *value);
    }
    if (outermost)
        stream->action = TTOPS_JSON_ENTER;
    if (stream->action != TTOPS_JSON_CAPTURE && !stream->keep_arena)
        ttops_arena_reset(stream->arena);
    parent->in_item = false;
    parent->count++;
    return true;
}

static int on_scalar(ttops_json_stream *stream, ttops_json value)
{
    return begin_value(stream, &value) && end_value(stream, &value);
}

static int on_null(void *ctx)
{
    ttops_json_stream *stream = ctx;

    if (stream->bare_word)
        return on_scalar(stream, ttops_json_make_double(stream->arena, strtod(stream->bare_word, NULL)));
    return on_scalar(stream, ttops_json_make_null());
}

static int on_boolean(void *ctx, int truth)
{
    return on_scalar(ctx, ttops_json_make_boolean(truth));
}

static int on_number(void *ctx, const char *text, size_t size)
{
    ttops_json_stream *stream = ctx;

    if (size > TTOPS_JSON_MAX_DIGITS)
        return refuse(stream, "digits in a number", TTOPS_JSON_MAX_DIGITS);
    return on_scalar(stream, ttops_json_make_number(stream->arena, text, size));
}

static int on_string(void *ctx, const unsigned char *text, size_t size)
{
    ttops_json_stream *stream = ctx;
    ttops_json value = {.type = TTOPS_JSON_STRING, .size = (uint32_t)size};

    if (!check_text(stream, (const char *)text, size, &value.plain_text))
        return false;
    value.text = ttops_arena_copy(stream->arena, text, size);
    return on_scalar(stream, value);
}

static int on_key(void *ctx, const unsigned char *text, size_t size)
{
    ttops_json_stream *stream = ctx;
    ttops_json_frame *frame = innermost(stream);

    if (!check_text(stream, (const char *)text, size, &frame->item.plain_key))
        return false;
    if (stream->action == TTOPS_JSON_CAPTURE) {
        frame->item.key = ttops_arena_copy(stream->arena, text, size);
    } else {
        ttops_buf_clear(&frame->key);
        ttops_buf_add(&frame->key, text, size);
        frame->item.key = ttops_buf_text(&frame->key);
    }
    frame->item.key_size = (uint32_t)size;
    frame->in_item = true;
    note_token_end(stream);
    return true;
}

static int on_open(ttops_json_stream *stream, ttops_json_type type)
{
    ttops_json self = {.type = (uint8_t)type};

    if (stream->depth == TTOPS_JSON_MAX_DEPTH)
        return refuse(stream, "levels of nesting", TTOPS_JSON_MAX_DEPTH);
    if (!begin_value(stream, &self))
        return false;

    ttops_json_frame *frame = &stream->frames[++stream->depth];
    if (stream->depth == stream->frames_used) {
        frame->key = (ttops_buf){0};
        stream->frames_used++;
    }
    frame->self = self;
    frame->first_item = stream->stack.count;
    frame->count = 0;
    frame->in_item = false;
    frame->item = (ttops_json){0};
    if (stream->action == TTOPS_JSON_ENTER)
        frame->start = ttops_json_locate(stream, NULL);
    return true;
}

/* Moves the items of a container from the stack to the arena. */
static void collect_items(ttops_json_stream *stream, ttops_json_frame *frame)
{
    size_t count = stream->stack.count - frame->first_item;
    ttops_json *items = ttops_arena_alloc(stream->arena, count * sizeof *items);

    if (count > 0)
        memcpy(items, stream->stack.items + frame->first_item, count * sizeof *items);
    stream->stack.count = frame->first_item;
    frame->self.items = items;
    frame->self.size =
        (uint32_t)(frame->self.type == TTOPS_JSON_OBJECT ? ttops_json_sort_members(items, count) : count);
}

static int on_close(void *ctx)
{
    ttops_json_stream *stream = ctx;
    ttops_json_frame *frame = &stream->frames[stream->depth--];

    note_token_end(stream);
    if (stream->action == TTOPS_JSON_CAPTURE)
        collect_items(stream, frame);
    if (stream->action == TTOPS_JSON_ENTER && stream->visitor->end) {
        stream->ending = frame;
        ttops_status status = stream->visitor->end(stream->ctx, stream, stream->depth, stream->err);
        stream->ending = NULL;
        if (!proceed(stream, status))
            return false;
    }
    return end_value(stream, &frame->self);
}

static int on_open_object(void *ctx)
{
    return on_open(ctx, TTOPS_JSON_OBJECT);
}

static int on_open_array(void *ctx)
{
    return on_open(ctx, TTOPS_JSON_ARRAY);
}

const yajl_callbacks ttops_json_callbacks = {
    .yajl_null = on_null,
    .yajl_boolean = on_boolean,
    .yajl_number = on_number,
    .yajl_string = on_string,
    .yajl_start_map = on_open_object,
    .yajl_map_key = on_key,
    .yajl_end_map = on_close,
    .yajl_start_array = on_open_array,
    .yajl_end_array = on_close,
};
