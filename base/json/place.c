/* Lines, columns and paths. They are worked out from the window only when asked for, so reading pays nothing. */
#include <inttypes.h>

#include "base/json/json.h"
#include "base/json/stream.h"

static ttops_position stripped_position_at(const ttops_json_stream *stream, size_t offset)
{
    size_t size = offset > stream->anchor ? offset - stream->anchor : 0;

    return ttops_position_after(stream->anchor_position, stream->window.data + stream->anchor, size);
}

ttops_position ttops_json_position_at(const ttops_json_stream *stream, size_t offset)
{
    return ttops_indents_restore(&stream->indents, stripped_position_at(stream, offset));
}

void ttops_json_move_anchor(ttops_json_stream *stream, size_t offset)
{
    if (offset <= stream->anchor)
        return;
    stream->anchor_position = stripped_position_at(stream, offset);
    stream->anchor = offset;
}

size_t ttops_json_token_start(const ttops_json_stream *stream, size_t offset)
{
    const char *text = stream->window.data;

    while (offset < stream->window.size && (ttops_is_space(text[offset]) || text[offset] == ',' || text[offset] == ':'))
        offset++;
    return offset;
}

ttops_position ttops_json_locate(const ttops_json_stream *stream, const ttops_json *value)
{
    if (stream->ending)
        return stream->ending->start;
    return ttops_json_position_at(stream, ttops_json_token_start(stream, stream->anchor + (value ? value->offset : 0)));
}

static void write_open_path(ttops_buf *path, const ttops_json_stream *stream)
{
    for (size_t i = 1; i <= stream->depth; i++) {
        const ttops_json_frame *frame = &stream->frames[i];
        if (frame->in_item)
            ttops_json_path_step(path, &frame->item, frame->count);
    }
}

/* Extends the path down to the value at `offset`, if that is inside `container`. */
static bool write_inner_path(ttops_buf *path, const ttops_json *container, uint32_t offset)
{
    size_t size = path->size;

    if (container->offset == offset)
        return true;
    for (size_t i = 0; i < ttops_json_count(container); i++) {
        ttops_json_path_step(path, &container->items[i], i);
        if (write_inner_path(path, &container->items[i], offset))
            return true;
        path->size = size;
    }
    return false;
}

static void write_place(ttops_buf *out, const ttops_json_stream *stream, ttops_position position,
                        const ttops_json *value)
{
    enum { LONGEST_PATH = 400 };
    ttops_buf path = {0};

    write_open_path(&path, stream);
    if (value && stream->captured)
        (void)write_inner_path(&path, stream->captured, value->offset);
    ttops_buf_printf(out, "%s:%" PRIu64 ":%" PRIu64, stream->name, position.line, position.column);
    if (path.size > 0)
        ttops_buf_printf(out, ": %.*s%s", LONGEST_PATH, ttops_buf_text(&path), path.size > LONGEST_PATH ? "..." : "");
    ttops_buf_free(&path);
}

void ttops_json_write_place(ttops_buf *out, const ttops_json_stream *stream, const ttops_json *value)
{
    write_place(out, stream, ttops_json_locate(stream, value), value);
}

/* Takes over `message`, which holds the place. */
TTOPS_PRINTF(3, 0) static void finish_error(ttops_buf *message, ttops_error *err, const char *format, va_list arguments)
{
    ttops_buf_add_text(message, ": ");
    ttops_buf_vprintf(message, format, arguments);
    ttops_error_set(err, TTOPS_INPUT, "%s", ttops_buf_text(message));
    ttops_buf_free(message);
}

void ttops_json_error_at(const ttops_json_stream *stream, const ttops_json *value, ttops_error *err, const char *format,
                         ...)
{
    ttops_buf message = {0};
    va_list arguments;

    ttops_json_write_place(&message, stream, value);
    va_start(arguments, format);
    finish_error(&message, err, format, arguments);
    va_end(arguments);
}

void ttops_json_error_at_offset(const ttops_json_stream *stream, size_t offset, const char *format, ...)
{
    ttops_buf message = {0};
    va_list arguments;

    write_place(&message, stream, ttops_json_position_at(stream, offset), NULL);
    va_start(arguments, format);
    finish_error(&message, stream->err, format, arguments);
    va_end(arguments);
}

uint64_t ttops_json_progress(const ttops_json_stream *stream)
{
    return stream->input ? ttops_input_position(stream->input) : 0;
}

void ttops_flaw_add(ttops_flaw *flaw, const ttops_json_stream *stream, const ttops_json *value)
{
    if (flaw->count++ == 0)
        ttops_json_write_place(&flaw->first_place, stream, value);
}

void ttops_flaw_warn(ttops_flaw *flaw, const ttops_notices *notices, const char *what)
{
    const char *place = ttops_buf_text(&flaw->first_place);

    if (flaw->count == 1)
        ttops_notify(notices, TTOPS_WARNING, "%s: %s", place, what);
    else if (flaw->count > 1)
        ttops_notify(notices, TTOPS_WARNING, "%s: %s (and %zu more like it)", place, what, flaw->count - 1);
}

void ttops_flaw_free(ttops_flaw *flaw)
{
    ttops_buf_free(&flaw->first_place);
}
