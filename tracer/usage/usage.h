/* Counting what models use: the configurations, executions and models behind each value of some fields. */
#ifndef TTOPS_TRACER_USAGE_USAGE_H
#define TTOPS_TRACER_USAGE_USAGE_H

#include "base/formats/formats.h"
#include "base/names.h"
#include "tracer/condition/condition.h"

enum {
    TTOPS_MAX_USAGE_FIELDS = 8,
    TTOPS_MAX_USAGE_COMBINATIONS = 4096, /* of one configuration's values, its models aside */
};

typedef struct {
    int64_t configurations, executions, models;
} ttops_usage_counts;

/* The answer. Start from {0}. */
typedef struct {
    ttops_usage_counts total;
    ttops_names operations; /* in byte order */
    /* A column for each field, or else argument, names, field and value. Then configurations, executions, models and
     * percent, which is of all executions. The most executed come first, within each field of an argument. */
    ttops_table groups;
    ttops_arena arena;
} ttops_usage;

void ttops_usage_free(ttops_usage *usage);

typedef struct {
    uint32_t model; /* any number that only this model has */
    const char *name;
    int64_t executions;
} ttops_model_use;

/* One configuration. */
typedef struct {
    const char *operation; /* as it is to be shown */
    ttops_subject *subject;
    TTOPS_LIST(ttops_model_use) uses;
} ttops_used;

typedef struct ttops_tally ttops_tally;

/* Groups by the fields of the list `by`; for NULL, by each field of each argument in turn. On failure *out is NULL. */
ttops_status ttops_tally_new(const char *by, ttops_tally **out, ttops_error *err);
void ttops_tally_free(ttops_tally *tally); /* accepts NULL */

bool ttops_tally_needs_arguments(const ttops_tally *tally);
/* What is still to be learnt of its fields. The tally owns it. */
ttops_condition *ttops_tally_doubts(ttops_tally *tally);

/* The order of configurations does not matter. */
ttops_status ttops_tally_add(ttops_tally *tally, const ttops_used *used, ttops_error *err);
/* Call it once. It refuses a field that is still in doubt. */
ttops_status ttops_tally_finish(ttops_tally *tally, ttops_usage *usage, ttops_error *err);

#endif
