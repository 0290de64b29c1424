/* A diff in two tables. */
#ifndef TTOPS_TRACER_COMPARE_DIFF_SUMMARY_H
#define TTOPS_TRACER_COMPARE_DIFF_SUMMARY_H

#include "base/formats/table.h"
#include "tracer/compare/diff.h"

/* For each operation that differs, by name: operation, changed, added, removed, recounted. */
ttops_status ttops_diff_by_operation(const ttops_diff *diff, ttops_table *table, ttops_error *err);
/* The `limit` arguments that changed in the most configurations: operation, argument, configurations, and under
 * `mostly` the path that changed most often. *total is how many there are in all. */
ttops_status ttops_diff_by_argument(const ttops_diff *diff, size_t limit, ttops_table *table, size_t *total,
                                    ttops_error *err);

#endif
