/* Decides which run each result file belongs to. docs/sweeps.md has the rules in words. */
#ifndef TTOPS_SWEEP_RESULTS_SHARDS_H
#define TTOPS_SWEEP_RESULTS_SHARDS_H

#include "sweep/results/shard_group.h"

/* What is known beside the files. */
typedef struct {
    ttops_run_facts given;  /* by the user; these win */
    ttops_run_facts job;    /* of the CI job that loads them; these fill gaps */
    const char *job_number; /* which upstream's runner writes in place of the job's id */
    bool is_pull_request, is_run_again;
} ttops_run_context;

/* Start from {0}. Several groups may prove to be of one stored run; those that say most about it come first. */
typedef TTOPS_LIST(ttops_shard_group) ttops_shard_groups;

/* Files that an earlier job left behind are named in a warning, and are in no group. */
ttops_status ttops_group_shards(const ttops_result_set *set, const ttops_run_context *context,
                                const ttops_notices *notices, ttops_shard_groups *groups, ttops_error *err);
void ttops_shard_groups_free(ttops_shard_groups *groups);

#endif
