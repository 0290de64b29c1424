/* The fewest configurations that account for a share of every model's executions.
 *
 * That is set multicover, which is NP-hard once models share configurations. Two selections are made, each model's own
 * heaviest and a greedy one over all models; both are pruned, and the smaller wins. So the answer always reaches the
 * share, has no configuration to spare, and is the true minimum when nothing is shared. */
#ifndef TTOPS_SWEEP_CORRELATION_COVER_H
#define TTOPS_SWEEP_CORRELATION_COVER_H

#include <stdint.h>

#include "base/error.h"
#include "base/list.h"

typedef struct {
    uint32_t config, model; /* both numbered from 0 without gaps */
    int64_t executions;
} ttops_usage;

typedef struct {
    TTOPS_LIST(ttops_usage) usages; /* in order of configuration, each pair once */
    size_t configs, models;
} ttops_cover_problem;

/* Sets chosen[c] for each configuration c. Ties go to the lower number. */
ttops_status ttops_cover(const ttops_cover_problem *problem, double percent, bool *chosen, ttops_error *err);

#endif
