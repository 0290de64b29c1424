/* Finds every problem of a trace in one pass: what `load` refuses, and what it takes but no tracer writes. */
#ifndef TTOPS_TRACER_CHECK_CHECK_H
#define TTOPS_TRACER_CHECK_CHECK_H

#include "tracer/read/read.h"

typedef enum {
    TTOPS_RULE_UNREADABLE,
    TTOPS_RULE_INVALID_VALUE,
    TTOPS_RULE_HUGE_COUNTS,
    TTOPS_RULE_MISSING_ARGUMENTS,
    TTOPS_RULE_ARGUMENTS_LIST,
    TTOPS_RULE_MISSING_EXECUTIONS,
    TTOPS_RULE_MISSING_SOURCE,
    TTOPS_RULE_SOURCE_FORMAT,
    TTOPS_RULE_MISSING_MACHINE,
    TTOPS_RULE_MIXED_HARDWARE,
    TTOPS_RULE_GLOBAL_PLACEMENT,
    TTOPS_RULE_OLD_TENSOR,
    TTOPS_RULE_MALFORMED_TENSOR,
    TTOPS_RULE_MALFORMED_MEMORY_CONFIG,
    TTOPS_RULE_MALFORMED_PLACEMENT,
    TTOPS_RULE_PLACEMENT_MESH,
    TTOPS_RULE_PLACEMENT_RANK,
    TTOPS_RULE_UNKNOWN_HASH,
    TTOPS_RULE_TOO_MANY,
    TTOPS_RULE_COUNT,
} ttops_rule;

/* Scripts match these names, so they never change. */
const char *ttops_rule_name(ttops_rule rule);

typedef struct {
    ttops_rule rule;
    const char *file;
    ttops_position position; /* zero when the problem has no place, as with a file that does not exist */
    const char *path;        /* may be empty */
    const char *cause, *remedy;
} ttops_defect;

/* `finding` is borrowed until the call returns. */
typedef void ttops_defect_fn(void *ctx, const ttops_defect *finding);

/* Set the first three members and zero the rest. */
typedef struct {
    ttops_defect_fn *receive;
    void *ctx;
    const ttops_json *default_machine; /* as in ttops_read_options */

    size_t configurations, findings, by_rule[TTOPS_RULE_COUNT]; /* over all files */

    const char *file;
    int64_t total_count; /* of its executions */
    ttops_hasher hasher;
} ttops_checker;

/* Findings are no failure of this call, not even that the file cannot be read. */
ttops_status ttops_check_file(ttops_checker *checker, const char *path, const ttops_notices *notices, ttops_error *err);

/* The same in steps, for a caller that reads the file itself. The second is a ttops_record_fn. */
void ttops_check_begin(ttops_checker *checker, const char *path);
ttops_status ttops_check_record(void *ctx, const ttops_record *record, ttops_error *err);

void ttops_checker_free(ttops_checker *checker);

#endif
