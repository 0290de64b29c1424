#include "base/io/io.h"

#include <inttypes.h>
#include <stdio.h>

static ttops_status read_text(const char *path, ttops_text_file *file, ttops_error *err)
{
    enum { PIECE = 64 * 1024 };
    ttops_buf *bytes = &file->text;
    ttops_input *input = NULL;
    ttops_status status = ttops_input_open(path, &input, err);

    for (size_t size = PIECE; status == TTOPS_OK && size > 0;) {
        status = ttops_input_read(input, ttops_buf_reserve(bytes, PIECE), PIECE, &size, err);
        bytes->size += size;
        if (status == TTOPS_OK && bytes->size > TTOPS_MAX_TEXT_FILE) {
            status = ttops_fail(err, TTOPS_INPUT, "%s is past the limit of %d MiB", ttops_input_name(path),
                                TTOPS_MAX_TEXT_FILE >> 20);
            ttops_error_hint(err, "check that it is the right file");
        }
    }
    file->had_mark = input && ttops_input_had_mark(input);
    ttops_input_close(input);
    return status;
}

static ttops_status check_for_conflict(const ttops_text_file *file, ttops_error *err)
{
    ttops_span rest = {file->text.data, file->text.size};
    ttops_span line;

    for (ttops_position place = {1, 1}; ttops_span_split(&rest, '\n', &line); place.line++)
        if (ttops_refuse_conflict_mark(file->name, place, line.data, err) != TTOPS_OK)
            return err->status;
    return TTOPS_OK;
}

static ttops_status check_utf8(const ttops_text_file *file, ttops_error *err)
{
    uint32_t code = 0;

    for (size_t offset = 0, length = 0; offset < file->text.size; offset += length) {
        length = ttops_utf8_decode(file->text.data + offset, file->text.size - offset, &code);
        if (length == 0 || code == 0) {
            ttops_text_file_error(file, offset, err, "this is not UTF-8 text: it has the byte 0x%02x",
                                  (unsigned char)file->text.data[offset]);
            ttops_error_hint(err, "save the file as UTF-8");
            return TTOPS_INPUT;
        }
    }
    return TTOPS_OK;
}

ttops_status ttops_text_file_read(const char *path, ttops_text_file *file, ttops_error *err)
{
    file->name = ttops_input_name(path);
    if (read_text(path, file, err) != TTOPS_OK)
        return err->status;
    (void)ttops_buf_text(&file->text); /* for the terminator */
    return check_utf8(file, err) == TTOPS_OK ? check_for_conflict(file, err) : err->status;
}

ttops_position ttops_text_file_locate(const ttops_text_file *file, size_t offset)
{
    return ttops_position_after((ttops_position){1, 1}, file->text.data, offset);
}

TTOPS_PRINTF(4, 0)
static void describe(const ttops_text_file *file, size_t offset, ttops_error *err, const char *format,
                     va_list arguments)
{
    ttops_position place = ttops_text_file_locate(file, offset);
    char cause[sizeof err->message];

    (void)vsnprintf(cause, sizeof cause, format, arguments);
    ttops_error_set(err, TTOPS_INPUT, "%s:%" PRIu64 ":%" PRIu64 ": %s", file->name, place.line, place.column, cause);
}

void ttops_text_file_error(const ttops_text_file *file, size_t offset, ttops_error *err, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    describe(file, offset, err, format, arguments);
    va_end(arguments);
    if (file->text.size == 0) /* no fault in itself, since a manifest may start out so */
        (void)ttops_fail_empty(file->name, err);
}

void ttops_text_file_warn(const ttops_text_file *file, size_t offset, const ttops_notices *notices, const char *format,
                          ...)
{
    ttops_error remark;
    va_list arguments;

    if (!notices)
        return;
    va_start(arguments, format);
    describe(file, offset, &remark, format, arguments);
    va_end(arguments);
    ttops_notify(notices, TTOPS_WARNING, "%s", remark.message);
}

void ttops_text_file_free(ttops_text_file *file)
{
    ttops_buf_free(&file->text);
}
