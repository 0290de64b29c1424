/* What a plan is made from, and stored plans. Call each function that takes a database inside a transaction. */
#ifndef TTOPS_LOADER_PLANS_PLANS_H
#define TTOPS_LOADER_PLANS_PLANS_H

#include "loader/read/read.h"
#include "sweep/plan/plan.h"

/* A plan with the names of what it numbers. Start from {0}. */
typedef struct {
    ttops_plan plan;
    ttops_intern hashes, operations;
    ttops_table platforms; /* hardware, mesh, arch; each may be null */
    ttops_table runs;      /* that it goes by, the latest first: run_id, pipeline_id, run_contents */
    ttops_table sources;   /* one row: ids, of the run sources whose executions it weighs */
} ttops_draft_plan;

/* Makes a candidate of each selected configuration, with what the recent runs and the last verdict say of it.
 * `contents` is that of the run to be planned, or NULL. */
ttops_status ttops_draft_plan_read(ttops_db *db, const ttops_selection *selection, const char *contents,
                                   ttops_draft_plan *draft, ttops_error *err);
void ttops_draft_plan_free(ttops_draft_plan *draft);

typedef struct {
    const char *name, *hardware;
    ttops_array hashes;
} ttops_stored_shard;

typedef struct {
    const char *pipeline, *contents; /* without contents, it is for any run of the pipeline */
    const char *sources;             /* as in the draft */
    ttops_stored_shard *shards;
    size_t shard_count;
} ttops_stored_plan;

/* It replaces any plan of that pipeline and contents. */
ttops_status ttops_store_plan(ttops_db *db, const ttops_stored_plan *plan, ttops_error *err);

/* *plan_id is put in `arena`, and is NULL if the run has no plan. */
ttops_status ttops_find_plan(ttops_db *db, const char *run_id, ttops_arena *arena, const char **plan_id,
                             ttops_error *err);
/* Narrows a selection to what the plan holds, and says so. */
ttops_status ttops_narrow_to_plan(ttops_db *db, const char *plan_id, ttops_selection *selection, ttops_error *err);

/* The plans that go with these runs. Unless `days_to_keep` is 0, also the older ones that have no run. */
ttops_status ttops_weigh_plans(ttops_db *db, const ttops_table *runs, int64_t days_to_keep, ttops_table *plans,
                               ttops_error *err);
ttops_status ttops_delete_plans(ttops_db *db, const ttops_table *plans, ttops_error *err);

#endif
