#include "sweep/text_file.h"

#include <iconv.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/input.h"

static ttops_status read_bytes(const char *path, ttops_buf *bytes, ttops_error *err)
{
    enum { PIECE = 64 * 1024 };
    ttops_input *input = NULL;
    ttops_status status = ttops_input_open(path, &input, err);

    for (size_t size = PIECE; status == TTOPS_OK && size > 0;) {
        size = 0;
        status = ttops_buf_reserve(bytes, PIECE) ? ttops_input_read(input, bytes->data + bytes->size, PIECE, &size, err)
                                                 : ttops_fail_memory(err);
        bytes->size += size;
        if (status == TTOPS_OK && bytes->size > TTOPS_MAX_TEXT_FILE) {
            status = ttops_fail(err, TTOPS_INPUT, "%s is past the limit of %d MiB", ttops_input_name(path),
                                TTOPS_MAX_TEXT_FILE >> 20);
            ttops_error_hint(err, "check that it is the right file");
        }
    }
    ttops_input_close(input);
    return status;
}

static ttops_status convert_utf16(ttops_text_file *file, ttops_error *err)
{
    ttops_buf utf8 = {0};
    size_t room = 2 * file->text.size;

    if (!ttops_buf_reserve(&utf8, room))
        return ttops_fail_memory(err);

    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    char *from = file->text.data;
    char *to = utf8.data;
    size_t left = file->text.size;
    if ((intptr_t)converter != -1) {
        (void)iconv(converter, &from, &left, &to, &room);
        (void)iconv_close(converter);
    }
    utf8.size = (size_t)(to - utf8.data);
    ttops_buf_free(&file->text);
    file->text = utf8;
    return left == 0 ? TTOPS_OK : ttops_text_file_fail(file, utf8.size, err, "cannot read this as UTF-16");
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
    if (read_bytes(path, &file->text, err) != TTOPS_OK)
        return err->status;

    const char *start = ttops_buf_text(&file->text);
    if (ttops_starts_with(start, "\xff\xfe") || ttops_starts_with(start, "\xfe\xff")) {
        if (convert_utf16(file, err) != TTOPS_OK)
            return err->status;
    } else if (ttops_starts_with(start, TTOPS_BYTE_ORDER_MARK)) {
        ttops_buf_consume(&file->text, strlen(TTOPS_BYTE_ORDER_MARK));
        file->had_mark = true;
    }
    (void)ttops_buf_text(&file->text); /* for the terminator */
    return check_utf8(file, err);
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
