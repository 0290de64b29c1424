/* The state of a JSON read, shared by its three parts: read.c feeds yajl, build.c handles yajl's events, and place.c
 * says where things are. */
#ifndef TTOPS_BASE_JSON_STREAM_H
#define TTOPS_BASE_JSON_STREAM_H

#include <yajl/yajl_parse.h>

#include "base/io/io.h"
#include "base/json/indents.h"
#include "base/json/json.h"
#include "base/list.h"

/* An open container. */
typedef struct {
    bool in_item;         /* an item has begun, or its key has, and has not ended */
    size_t count;         /* items that have ended */
    ttops_json self;      /* its own type, key and offset */
    size_t first_item;    /* inside a capture: where its items start on the stack */
    ttops_json item;      /* the key of the item being read */
    ttops_buf key;        /* outside a capture: holds that key's text */
    ttops_position start; /* of an entered container */
} ttops_json_frame;

struct ttops_json_stream {
    const char *name;
    ttops_input *input; /* NULL for text in memory */
    const ttops_json_visitor *visitor;
    void *ctx;
    ttops_error *err;
    ttops_status status; /* of the callback that stopped yajl */
    yajl_handle yajl;

    /* The window holds all text since the capture began, or else since the last token. Offsets are into it. */
    ttops_buf window;
    ttops_indents indents;          /* taken out of the window */
    bool window_is_ascii;           /* and has no DEL, which is written as an escape */
    size_t anchor;                  /* where that text starts */
    ttops_position anchor_position; /* without the indent of its line */
    size_t fed;                     /* yajl has seen everything before this */
    size_t token_end;               /* of the last token that yajl reported */
    const char *bare_word;          /* the NaN or infinity that yajl is being shown as null */

    ttops_json_frame *frames; /* the first stands for the file, whose one item is the document */
    size_t depth, frames_used;
    ttops_json_action action;       /* TTOPS_JSON_ENTER, except inside a value that is skipped or captured */
    size_t action_depth;            /* the depth of that value */
    const ttops_json_frame *ending; /* the container for which the visitor's `end` runs */

    ttops_arena *arena;
    bool keep_arena;
    TTOPS_LIST(ttops_json) stack; /* the finished items of the open containers in a capture */
    size_t captured_values;
    const ttops_json *captured;
};

extern const yajl_callbacks ttops_json_callbacks;

ttops_position ttops_json_position_at(const ttops_json_stream *stream, size_t offset);
/* Moves the anchor forward to `offset`. */
void ttops_json_move_anchor(ttops_json_stream *stream, size_t offset);
/* Where the token after `offset` starts. */
size_t ttops_json_token_start(const ttops_json_stream *stream, size_t offset);
/* Records bad input at an offset of the window, under the path that is being read. */
void ttops_json_error_at_offset(const ttops_json_stream *stream, size_t offset, const char *format, ...)
    TTOPS_PRINTF(3, 4);

#endif
