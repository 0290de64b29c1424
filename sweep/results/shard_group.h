/* The result files of one load that are shards of one run. */
#ifndef TTOPS_SWEEP_RESULTS_SHARD_GROUP_H
#define TTOPS_SWEEP_RESULTS_SHARD_GROUP_H

#include "sweep/results/set.h"

/* Shards of a run wait for runners, but not for this long; and nights are further apart. */
#define TTOPS_GAP_BETWEEN_RUNS (INT64_C(12) * 3600 * 1000000)

/* The contents of a run that has no name, and no workflow to stand in for one. */
#define TTOPS_NAMELESS_RUN "sweep"

/* NULL for what is not known. */
typedef struct {
    const char *pipeline, *name, *workflow, *branch, *sha;
} ttops_run_facts;

typedef struct {
    const ttops_result_file *file;
    const ttops_result_file *object; /* the run object that has its records, which may be the file; or NULL */
    bool is_leftover;
} ttops_shard;

/* What a CI job knows of the run that it is. */
typedef struct {
    const char *sha;
    const char *pull_request; /* its branch, if it tests one */
    bool is_first_attempt;
} ttops_job_facts;

typedef struct {
    ttops_run_facts facts;
    ttops_run_facts given; /* those of them that the user gave, which also win over what is stored */
    ttops_job_facts job;
    bool is_replay;
    TTOPS_LIST(ttops_shard) shards;
} ttops_shard_group;

/* When and at which commit a run is known to have run. */
typedef struct {
    ttops_period period;
    const char *sha;
} ttops_run_anchor;

static inline bool ttops_shard_has_id(const ttops_shard *shard)
{
    return shard->object && shard->object->facts[TTOPS_RUN_PIPELINE];
}

/* Whether `later` began so long after `earlier` had ended, or at so different a commit, that it is another run. */
bool ttops_is_later_run(ttops_run_anchor later, ttops_run_anchor earlier);
ttops_run_anchor ttops_shard_anchor(const ttops_shard *shard);
/* Of the shards that are no leftovers, or of those among them that have an id. */
ttops_run_anchor ttops_group_anchor(const ttops_shard_group *group, bool only_with_id);

/* Marks the shards without an id that are from before the run, or of another commit. `stored` is what the database
 * knows of it. */
void ttops_group_find_leftovers(ttops_shard_group *group, ttops_run_anchor stored);

/* Appends the attempts of all but leftovers, completed with what their files and the group know. A runner's card that
 * nothing else tells is taken to be `sole_card`, which may be NULL. */
ttops_status ttops_group_attempts(const ttops_shard_group *group, const char *sole_card, ttops_result_set *set,
                                  ttops_attempts *attempts, ttops_error *err);

#endif
