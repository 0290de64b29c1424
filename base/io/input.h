/* The text of a user's file, read in pieces. gzip, zstd and UTF-16 are undone, and a byte order mark is dropped.
 * See docs/input.md. */
#ifndef TTOPS_BASE_IO_INPUT_H
#define TTOPS_BASE_IO_INPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/buf.h"
#include "base/io/position.h"

/* How much a reader takes at a time. Fuzzers' inputs are small, and must cross from piece to piece too. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
enum { TTOPS_INPUT_PIECE = 61 };
#else
enum { TTOPS_INPUT_PIECE = 128 * 1024 };
#endif

#define TTOPS_BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct ttops_input ttops_input;

/* "-" is standard input. `path` must outlive the input. On failure *out is NULL.
 * What is plainly something else, such as an archive or a web page, is refused here. */
ttops_status ttops_input_open(const char *path, ttops_input **out, ttops_error *err);
/* The same, but it takes a web page or any other text. */
ttops_status ttops_input_open_any_text(const char *path, ttops_input **out, ttops_error *err);
/* Gives at least one byte, or none at the end of the file. */
ttops_status ttops_input_read(ttops_input *input, char *bytes, size_t capacity, size_t *size, ttops_error *err);
/* How many bytes of the file itself have been taken so far. */
uint64_t ttops_input_position(const ttops_input *input);
/* Whether the text began with TTOPS_BYTE_ORDER_MARK. */
bool ttops_input_had_mark(const ttops_input *input);
/* For a reader that has refused the text. Damage to compressed data shows only at a checksum, long after the nonsense
 * that it caused; so this looks further, and if it finds damage, puts that in `err` instead. */
void ttops_input_explain(ttops_input *input, ttops_error *err);
void ttops_input_close(ttops_input *input); /* accepts NULL */

/* What messages call the file at `path`. */
const char *ttops_input_name(const char *path);
/* False for anything but a regular file, such as a pipe, on which a read may wait for any length of time. */
bool ttops_input_size(const char *path, uint64_t *size);

/* Two faults that each reader finds for itself, since looking for them here would take another pass over the text. */

ttops_status ttops_fail_empty(const char *name, ttops_error *err);
/* Refuses `text`, a C string that stands at `place`, if it is a line that Git puts around a merge conflict. */
ttops_status ttops_refuse_conflict_mark(const char *name, ttops_position place, const char *text, ttops_error *err);

#endif
