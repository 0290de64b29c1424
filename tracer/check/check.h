/* Finds every problem of a trace in one pass: what `load` refuses, and what it takes but no tracer writes. */
#ifndef TTOPS_TRACER_CHECK_CHECK_H
#define TTOPS_TRACER_CHECK_CHECK_H

#include "tracer/check/findings.h"
#include "tracer/identity/hash.h"

/* `finding` is borrowed until the call returns. */
typedef void ttops_finding_fn(void *ctx, const ttops_finding *finding);

/* Set the first three members and zero the rest. */
typedef struct {
    ttops_finding_fn *receive;
    void *ctx;
    const ttops_json *default_machine; /* as in ttops_read_options */

    size_t configurations, findings, by_rule[TTOPS_RULE_COUNT]; /* over all files */

    int64_t total_count; /* of this file's executions */
    ttops_findings found;
    ttops_hasher hasher;
} ttops_checker;

/* Findings are no failure of this call, not even that the file cannot be read. */
ttops_status ttops_check_file(ttops_checker *checker, const char *path, const ttops_notices *notices, ttops_error *err);

/* The same in steps, for a caller that reads the file itself. The second is a ttops_record_fn. */
void ttops_check_begin(ttops_checker *checker, const char *path);
ttops_status ttops_check_record(void *ctx, const ttops_record *record, ttops_error *err);

void ttops_checker_free(ttops_checker *checker);

#endif
