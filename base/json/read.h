/* JSON in, as Python writes it: bare NaN and Infinity and integers of any size are fine.
 *
 * A document is streamed. The caller enters the outer containers and has the values of interest captured one at a time,
 * so memory follows the largest of those and not the file. */
#ifndef TTOPS_BASE_JSON_READ_H
#define TTOPS_BASE_JSON_READ_H

#include "base/buf.h"
#include "base/io/input.h"
#include "base/io/position.h"
#include "base/json/value.h"
#include "base/text.h"

enum {
    TTOPS_JSON_MAX_DEPTH = 200,
    TTOPS_JSON_MAX_DIGITS = 4300, /* as in Python */
    TTOPS_JSON_MAX_STRING = 4 << 20,
    TTOPS_JSON_MAX_CAPTURE = 64 << 20, /* bytes of text in one captured value */
    TTOPS_JSON_MAX_VALUES = 4 << 20,   /* values inside one */
};

typedef struct ttops_json_stream ttops_json_stream;

/* A value that is about to be read. */
typedef struct {
    size_t depth;    /* 0 for the document itself */
    const char *key; /* NULL outside an object */
    size_t index;    /* among its siblings */
    ttops_json_type type;
} ttops_json_step;

typedef enum { TTOPS_JSON_SKIP, TTOPS_JSON_ENTER, TTOPS_JSON_CAPTURE } ttops_json_action;

/* Any status but TTOPS_OK stops the read and is passed up unchanged. */
typedef struct {
    /* Called for the document and each item of an entered container. *action starts as TTOPS_JSON_SKIP.
     * When NULL, the whole document is captured. */
    ttops_status (*begin)(void *ctx, ttops_json_stream *stream, const ttops_json_step *step, ttops_json_action *action,
                          ttops_error *err);
    /* Receives a captured value. It and all else in `arena` last until the call returns. */
    ttops_status (*value)(void *ctx, ttops_json_stream *stream, const ttops_json *value, ttops_arena *arena,
                          ttops_error *err);
    /* Optional. Called at the end of an entered container. */
    ttops_status (*end)(void *ctx, ttops_json_stream *stream, size_t depth, ttops_error *err);
    /* For text that quotes other programs' output: \u0000 and lone surrogates become U+FFFD, and are not refused. */
    bool replaces_bad_escapes;
} ttops_json_visitor;

/* "-" is standard input. Damage can show after callbacks have run, so commit to nothing until this succeeds. */
ttops_status ttops_json_read_file(const char *path, const ttops_json_visitor *visitor, void *ctx, ttops_error *err);
/* The same for an input that is open. Messages call it `name`. */
ttops_status ttops_json_read(ttops_input *input, const char *name, const ttops_json_visitor *visitor, void *ctx,
                             ttops_error *err);
/* Parses a whole document into `arena`. Messages call it `name`. */
ttops_status ttops_json_parse(ttops_arena *arena, const char *name, ttops_span text, ttops_json *value,
                              ttops_error *err);

/* For use inside a callback. `value` is part of the captured value, or a rewritten copy of such a part; NULL means the
 * captured value itself, the step that begins, or the container that ends. */

ttops_position ttops_json_locate(const ttops_json_stream *stream, const ttops_json *value);
/* Appends "FILE:LINE:COLUMN: PATH". */
void ttops_json_write_place(ttops_buf *out, const ttops_json_stream *stream, const ttops_json *value);
void ttops_json_error_at(const ttops_json_stream *stream, const ttops_json *value, ttops_error *err, const char *format,
                         ...) TTOPS_PRINTF(4, 5);
/* Records bad input at that place, and evaluates to TTOPS_INPUT. */
#define ttops_json_fail(stream, value, err, ...) \
    (ttops_json_error_at(stream, value, err, __VA_ARGS__), (ttops_status)TTOPS_INPUT)
/* How many bytes of the file have been taken so far. */
uint64_t ttops_json_progress(const ttops_json_stream *stream);

#endif
