/* Choosing what a sweep runs within a budget, and dealing it out to shards. docs/plan.md gives the method in words. */
#ifndef TTOPS_SWEEP_PLAN_PLAN_H
#define TTOPS_SWEEP_PLAN_PLAN_H

#include "base/intern.h"

enum {
    TTOPS_MOST_SHARDS = 256,   /* as many jobs as a matrix of GitHub Actions may have */
    TTOPS_GUESSED_SECONDS = 5, /* of a test, while none at all has been timed */
};

/* A configuration that could be run. */
typedef struct {
    uint32_t platform, operation; /* numbered from 0 without gaps; a platform is a kind of hardware with a mesh */
    double executions;
    double seconds;    /* 0 if it was never timed, for which planning puts in that of its like */
    int64_t last_turn; /* larger is later; 0 for never */
    bool has_regressed;
    bool is_doubtful; /* another result would help to tell whether it has */
    uint32_t shard;   /* filled in; TTOPS_NONE if it is left out */
} ttops_candidate;

typedef struct {
    uint32_t platform;
    size_t configurations;
    double seconds;
} ttops_planned_shard;

typedef struct {
    TTOPS_LIST(ttops_candidate) candidates; /* ties go to the earlier */
    size_t platforms, operations;
    double budget;      /* of each shard, in seconds; INFINITY for none */
    size_t most_shards; /* in all */
    /* Filled in. */
    TTOPS_LIST(ttops_planned_shard) shards; /* in order of platform; none is empty */
    size_t untimed;                         /* candidates whose seconds are an estimate */
} ttops_plan;

void ttops_plan_make(ttops_plan *plan);
void ttops_plan_free(ttops_plan *plan);

#endif
