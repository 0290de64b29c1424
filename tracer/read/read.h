/* Reading trace files. */
#ifndef TTOPS_TRACER_READ_READ_H
#define TTOPS_TRACER_READ_READ_H

#include "base/formats/formats.h"
#include "tracer/identity/identity.h"
#include "tracer/v1/v1.h"

/* The outline of a trace file: {"metadata": {...}, "operations": {NAME: {"configurations": [...]}}}, in any order.
 * The oldest files have {"content": [{"operation": NAME, ...}]} instead, and there operations may take turns.
 * The scan hands over one record at a time and does not look inside them. */

/* Memory follows the largest record. Damage can show after records have been delivered. */
ttops_status ttops_trace_scan(const char *path, ttops_record_fn *receive, void *ctx, const ttops_notices *notices,
                              ttops_error *err);
/* For a file that is to be written again: a key that is no part of a trace would be lost, and is refused. */
ttops_status ttops_trace_scan_whole(const char *path, ttops_record_fn *receive, void *ctx, ttops_error *err);

/* One element of `configurations`: converted if it is V1, checked, in its stored form, and hashed. */

/* Far above any real count, and far enough below 2^63 that sums of them fit. */
#define TTOPS_MAX_COUNT INT64_C(1000000000000000)

/* The name of a run without a uid is this and that many hex digits. */
#define TTOPS_ANONYMOUS_RUN "content-"
enum { TTOPS_ANONYMOUS_DIGITS = 32 };

typedef struct {
    const char *run; /* the name of one without a uid */
    int64_t count;
} ttops_run_count;

typedef struct {
    ttops_digest hash;
    ttops_platform platform;
} ttops_identity;

typedef struct {
    const ttops_json *written;
    ttops_json spelling;            /* as stored: every member but the counts */
    const char *source, *trace_uid; /* either may be NULL */
    const ttops_json *machine;      /* part of the spelling; NULL when missing or empty */
    int64_t count;
    ttops_run_count *run_counts; /* where the file says which runs without a uid counted it */
    size_t runs;
    size_t identity; /* an index into the configuration's */
} ttops_execution;

/* Lives in the record's arena. */
typedef struct {
    const ttops_record *record;
    const ttops_v1_conversion *v1; /* NULL for a record that is V2 */
    ttops_json body;               /* as stored: `arguments` and any unknown keys */
    const ttops_json *arguments;   /* part of the body */
    const char *recorded_hash;     /* or NULL */
    ttops_recipe recorded_recipe;
    const ttops_json *previous_hashes; /* an array of strings, or NULL */
    ttops_execution *executions;
    size_t execution_count;
    ttops_identity *identities; /* one for each hardware and mesh, in order of appearance */
    size_t identity_count;
} ttops_config;

/* `default_machine`, a canonical machine_info or NULL, stands in where an execution has none. */
ttops_status ttops_config_read(const ttops_record *record, const ttops_json *default_machine, ttops_hasher *hasher,
                               ttops_config *config, ttops_error *err);

typedef struct {
    bool (*receive)(void *ctx, const ttops_error *fault); /* returns whether it wants more */
    void *ctx;
} ttops_fault_sink;

/* Likewise, and returns whether the record is sound. `sink` hears of every fault but a lack of `arguments` or of
 * `executions`, which is plain to see. */
bool ttops_config_examine(const ttops_record *record, const ttops_fault_sink *sink, ttops_hasher *hasher,
                          ttops_config *config);

/* Whether `hash` is that of one of the identities. */
bool ttops_config_has_hash(const ttops_config *config, const char *hash);

/* Gives the member if it is a string of at most `limit` bytes, and NULL if it is absent, null or empty. */
ttops_status ttops_record_text(const ttops_record *record, const ttops_json *object, const char *key, size_t limit,
                               const char **text, ttops_error *err);

/* Reads a trace as checked and hashed configurations, one at a time. */

typedef struct {
    size_t configurations;
    size_t repaired, kept; /* as in ttops_v1_converter */
} ttops_v1_counts;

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

/* The tensors and memory configs among a configuration's arguments. */

/* A tensor, or a memory config that belongs to none. A member is NULL when it is missing or of the wrong type. */
typedef struct {
    const char *path; /* from the argument's name, such as "arg0[1]" */
    const ttops_json *value;
    bool is_tensor;
    const ttops_json *shape, *shard_shape; /* arrays of 32-bit integers */
    const ttops_json *dtype, *layout, *storage_type, *memory_layout, *buffer_type, *shard_orientation; /* strings */
    const ttops_json *shard_grid, *tensor_placement;
    const char *placement; /* in the tracer's spelling; older files have it under `mesh_device` */
} ttops_layout;

typedef void ttops_layout_fn(void *ctx, const ttops_layout *layout);

/* In V2's spelling, or in V1's {"Tensor": {...}}. */
bool ttops_is_tensor(const ttops_json *value);
/* A list that is not empty, of tensors and perhaps nulls. */
bool ttops_is_tensor_list(const ttops_json *value);

/* Visits those in one member of `arguments`, at any depth. `path` is scratch space. */
void ttops_each_layout(ttops_arena *arena, ttops_buf *path, const ttops_json *argument, ttops_layout_fn *visit,
                       void *ctx);

/* Appends what people know a configuration by, such as "[32,7168] bf16 L1 x [7168,1152] bfp8 DRAM +1": its first two
 * tensors, and how many more it has. Different configurations may share it. `arena` is scratch space. */
void ttops_write_signature(ttops_buf *out, ttops_arena *arena, const char *operation, const ttops_json *arguments);

/* Searching a file. */

/* The elements that share an identity; one that splits counts for each of its identities. Start from {0}. */
typedef struct {
    size_t total, unique;
    ttops_table operations; /* those with duplicates, worst first: operation, total, unique, duplicates */
    ttops_table groups;     /* operation, config_hash, occurrences, indices, lines, signature */
} ttops_duplicates;

/* `operation` may be NULL for all. */
ttops_status ttops_find_duplicates(const char *path, const char *operation, const ttops_notices *notices,
                                   ttops_duplicates *found, ttops_error *err);
void ttops_duplicates_free(ttops_duplicates *found);

/* Where the configurations of one operation start. They need not be valid, since this is how people find the ones that
 * are not. Start from {0}. */
typedef struct {
    ttops_buf operation; /* as the file spells it */
    TTOPS_LIST(uint64_t) lines;
} ttops_lines;

/* When several operations match `wanted`, it must be the exact spelling of one. */
ttops_status ttops_find_lines(const char *path, const char *wanted, ttops_lines *found, ttops_error *err);
void ttops_lines_free(ttops_lines *found);

#endif
