/* Where two JSON values differ. */
#ifndef TTOPS_BASE_JSON_DIFF_H
#define TTOPS_BASE_JSON_DIFF_H

#include "base/buf.h"
#include "base/json/value.h"

/* Either value is NULL where that side has nothing. */
typedef void ttops_json_difference_fn(void *ctx, const char *path, const ttops_json *left, const ttops_json *right);

/* Reports each innermost difference, in key order, and returns how many there are. Paths continue `path`, which is
 * left as it was. Arrays of different lengths are one difference. */
size_t ttops_json_diff(ttops_buf *path, const ttops_json *left, const ttops_json *right,
                       ttops_json_difference_fn *report, void *ctx);

#endif
