/* One element of `configurations`: converted if it is V1, checked, in its stored form, and hashed. */
#ifndef TTOPS_TRACER_READ_CONFIG_H
#define TTOPS_TRACER_READ_CONFIG_H

#include "tracer/identity/hash.h"
#include "tracer/v1/convert.h"

/* Far above any real count, and far enough below 2^63 that sums of them fit. */
#define TTOPS_MAX_COUNT INT64_C(1000000000000000)

enum { TTOPS_MAX_IDENTITIES = 1000 };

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

/* Whether `hash` is that of one of the identities. */
bool ttops_config_has_hash(const ttops_config *config, const char *hash);

/* Gives the member if it is a string of at most `limit` bytes, and NULL if it is absent, null or empty. */
ttops_status ttops_record_text(const ttops_record *record, const ttops_json *object, const char *key, size_t limit,
                               const char **text, ttops_error *err);

#endif
