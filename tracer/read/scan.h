/* The outline of a trace file: {"metadata": {...}, "operations": {NAME: {"configurations": [...]}}}, in any order.
 * The oldest files have {"content": [{"operation": NAME, ...}]} instead, and there operations may take turns.
 * The scan hands over one record at a time and does not look inside them. */
#ifndef TTOPS_TRACER_READ_SCAN_H
#define TTOPS_TRACER_READ_SCAN_H

#include "base/json/read.h"

/* An element of `configurations` or `content`, or the metadata. All of it is borrowed until the callback returns. */
typedef struct {
    const char *operation; /* NULL for the metadata */
    size_t index;          /* within the operation, from 0 */
    const ttops_json *value;
    ttops_json_stream *stream; /* for locating */
    ttops_arena *arena;        /* scratch space */
} ttops_record;

typedef ttops_status ttops_record_fn(void *ctx, const ttops_record *record, ttops_error *err);

/* Memory follows the largest record. Damage can show after records have been delivered. */
ttops_status ttops_trace_scan(const char *path, ttops_record_fn *receive, void *ctx, const ttops_notices *notices,
                              ttops_error *err);
/* For a file that is to be written again: a key that is no part of a trace would be lost, and is refused. */
ttops_status ttops_trace_scan_whole(const char *path, ttops_record_fn *receive, void *ctx, ttops_error *err);

#endif
