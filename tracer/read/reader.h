/* Reads a trace as checked and hashed configurations, one at a time. */
#ifndef TTOPS_TRACER_READ_READER_H
#define TTOPS_TRACER_READ_READER_H

#include "tracer/read/config.h"

/* What the file says of itself. It may stand after the configurations, so it is known only at the end. */
typedef struct {
    const char *metadata;        /* compact JSON, or NULL */
    const char *trace_uid, *sha; /* from the metadata, or NULL */
    const char *runs;            /* metadata.trace_runs, which `metadata` then lacks: compact JSON, or NULL */
    size_t configurations;       /* as listed, before any is merged or split */
    ttops_v1_counts v1;          /* what was converted */
} ttops_trace_header;

/* An empty object if the file had none. */
ttops_status ttops_header_metadata(const ttops_trace_header *header, ttops_arena *arena, ttops_json *metadata,
                                   ttops_error *err);
/* The trace_run_id, which the files of reconstruct-trace have; else 0. */
int64_t ttops_header_run_id(const ttops_trace_header *header);

typedef struct {
    const ttops_json *default_machine; /* for executions that have no machine_info; may be NULL */
    const ttops_notices *notices;
    /* Optional. May refuse a file that has been read, or supply what its header lacks. */
    ttops_status (*complete_header)(void *ctx, ttops_trace_header *header, ttops_error *err);
    void *ctx;
    /* Optional. Sees each record as written, before it is read, and may refuse it. */
    ttops_record_fn *inspect;
    void *inspector;
    bool refuses_other_keys; /* as ttops_trace_scan_whole() does */
} ttops_read_options;

/* `config` is borrowed until the call returns. Any status but TTOPS_OK stops the read and is passed up unchanged. */
typedef ttops_status ttops_config_fn(void *ctx, const ttops_config *config, ttops_error *err);

/* Memory follows the largest configuration, not the file. The header's strings are put in `arena`; both may be NULL. */
ttops_status ttops_trace_read(const char *path, const ttops_read_options *options, ttops_config_fn *receive, void *ctx,
                              ttops_arena *arena, ttops_trace_header *header, ttops_error *err);

/* Reads a file that holds one machine_info object, for `default_machine`. */
ttops_status ttops_machine_read(const char *path, ttops_arena *arena, ttops_json *machine, ttops_error *err);

#endif
