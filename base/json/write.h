/* JSON out. yajl's generator is of no use here: it cannot spell numbers, escapes and separators as Python does. */
#ifndef TTOPS_BASE_JSON_WRITE_H
#define TTOPS_BASE_JSON_WRITE_H

#include "base/buf.h"
#include "base/json/value.h"
#include "base/text.h"

typedef enum {
    TTOPS_JSON_COMPACT, /* no spaces, UTF-8 */
    TTOPS_JSON_PYTHON,  /* json.dumps(value, sort_keys=True): ", " and ": ", ASCII */
} ttops_json_style;

/* An absent value is written as null. */
void ttops_json_write(ttops_buf *out, const ttops_json *value, ttops_json_style style);
/* The same, in place of what the buffer held; returns its text. */
const char *ttops_json_spell(ttops_buf *out, const ttops_json *value, ttops_json_style style);
/* NULL is written as null, and bytes that are not UTF-8 as U+FFFD. */
void ttops_json_write_string(ttops_buf *out, const char *text, ttops_json_style style);
/* Writes the first character of `bytes`, which is not plain ASCII, as inside a string. Returns how many bytes it took.
 */
size_t ttops_json_write_character(ttops_buf *out, const char *bytes, size_t size, ttops_json_style style);

/* Building compact JSON piece by piece. Each adds the comma that is needed after what the buffer already ends in, and
 * then "key": unless `key` is NULL. */
void ttops_json_put_key(ttops_buf *out, const char *key);
void ttops_json_put(ttops_buf *out, const char *key, const ttops_json *value);
void ttops_json_put_raw(ttops_buf *out, const char *key, const char *json);
void ttops_json_put_string(ttops_buf *out, const char *key, const char *text);
void ttops_json_put_integer(ttops_buf *out, const char *key, int64_t integer);
void ttops_json_put_boolean(ttops_buf *out, const char *key, bool truth);

/* Extend a path such as operations["ttnn.add"].configurations[3].arguments. */
void ttops_json_path_key(ttops_buf *path, const char *key);
void ttops_json_path_index(ttops_buf *path, size_t index);
/* The step from a container to its item number `index`. */
void ttops_json_path_step(ttops_buf *path, const ttops_json *item, size_t index);

#endif
