/* A small file that people edit, read whole. */
#ifndef TTOPS_BASE_IO_TEXT_FILE_H
#define TTOPS_BASE_IO_TEXT_FILE_H

#include "base/buf.h"
#include "base/io/input.h"
#include "base/io/position.h"
#include "base/text.h"

enum { TTOPS_MAX_TEXT_FILE = 8 << 20 };

/* Start from {0}. */
typedef struct {
    const char *name; /* for messages */
    ttops_buf text;   /* UTF-8, without NUL or a byte order mark */
    bool had_mark;
} ttops_text_file;

/* "-" is standard input. `path` must outlive the file. */
ttops_status ttops_text_file_read(const char *path, ttops_text_file *file, ttops_error *err);
ttops_position ttops_text_file_locate(const ttops_text_file *file, size_t offset);
void ttops_text_file_free(ttops_text_file *file);

/* Both begin their message with "FILE:LINE:COLUMN: ". */
void ttops_text_file_error(const ttops_text_file *file, size_t offset, ttops_error *err, const char *format, ...)
    TTOPS_PRINTF(4, 5);
void ttops_text_file_warn(const ttops_text_file *file, size_t offset, const ttops_notices *notices, const char *format,
                          ...) TTOPS_PRINTF(4, 5);
/* Records bad input at that place, and evaluates to TTOPS_INPUT. */
#define ttops_text_file_fail(file, offset, err, ...) \
    (ttops_text_file_error(file, offset, err, __VA_ARGS__), (ttops_status)TTOPS_INPUT)

#endif
