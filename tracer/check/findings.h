/* Gathering and wording findings. */
#ifndef TTOPS_TRACER_CHECK_FINDINGS_H
#define TTOPS_TRACER_CHECK_FINDINGS_H

#include "tracer/check/check.h"

/* The finding that a failure to read `file` amounts to. Its texts are in `arena`. */
ttops_defect ttops_defect_of_error(ttops_arena *arena, ttops_rule rule, const char *file, const ttops_error *err);

/* Those of one record. Their texts are in its arena. */
typedef struct {
    const char *file;
    const ttops_record *record;
    TTOPS_LIST(ttops_defect) list;
} ttops_defects;

/* `value` is part of the record; NULL is the record itself. */
void ttops_defects_add(ttops_defects *found, ttops_rule rule, const ttops_json *value, const char *format, ...)
    TTOPS_PRINTF(4, 5);
/* That the member `key` of `object` is missing, or else is not `expected`. */
void ttops_defects_add_misfit(ttops_defects *found, ttops_rule rule, const ttops_json *object, const char *key,
                              const char *expected);
/* What `load` said when it refused part of the record. It is the `receive` of a ttops_fault_sink. */
bool ttops_defects_add_refusal(void *ctx, const ttops_error *refusal);
/* Into the order of the file. */
void ttops_defects_sort(ttops_defects *found);

#endif
