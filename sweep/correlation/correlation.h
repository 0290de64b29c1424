/* One sweep run set against the traced configurations, and against earlier runs. */
#ifndef TTOPS_SWEEP_CORRELATION_CORRELATION_H
#define TTOPS_SWEEP_CORRELATION_CORRELATION_H

#include "base/formats/table.h"
#include "base/json/value.h"

typedef enum {
    TTOPS_SECTION_RESULTS,  /* one row */
    TTOPS_SECTION_COVERAGE, /* the total, then by model, operation and hardware */
    TTOPS_SECTION_NEW_FAILURES,
    TTOPS_SECTION_SLOWDOWNS,
    TTOPS_SECTION_MISSING,
    TTOPS_SECTION_FIXES,
    TTOPS_SECTION_FAILURES,
    TTOPS_SECTION_UNTESTED,
    TTOPS_SECTION_HEAT_MAP, /* from here on, only for the report */
    TTOPS_SECTION_CONFIGURATIONS,
    TTOPS_SECTIONS,
} ttops_section;

typedef struct {
    ttops_table run, baseline; /* the first row of each; the baseline may have none */
    char slowdown[32];         /* the threshold in percent, as a JSON number */
    ttops_table sections[TTOPS_SECTIONS];
    bool for_report;
    ttops_table history; /* for the report: the runs of its series up to this one */
} ttops_correlation;

/* The name is the section's key in JSON. */
const char *ttops_section_name(ttops_section section);
/* TTOPS_SECTIONS if there is none. */
ttops_section ttops_section_named(const char *name);

/* Gives each section its columns. */
void ttops_correlation_init(ttops_correlation *correlation, double slowdown, bool for_report);
/* Adds a row, from an object that has at least the section's columns. */
void ttops_correlation_add(ttops_correlation *correlation, ttops_section section, const ttops_json *item);
/* New failures, slow-downs and missing tests. */
size_t ttops_correlation_regressions(const ttops_correlation *correlation);

static inline bool ttops_correlation_is_of_replay(const ttops_correlation *correlation)
{
    return ttops_table_is_true(&correlation->run, 0, "is_replay");
}
/* The members of the object that docs/sweeps.md describes, as compact JSON. */
void ttops_correlation_put_members(ttops_buf *out, const ttops_correlation *correlation);
void ttops_correlation_free(ttops_correlation *correlation);

#endif
