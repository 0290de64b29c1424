/* Deleting sweep runs. Call inside a transaction. */
#ifndef TTOPS_LOADER_RESULTS_EXPIRY_H
#define TTOPS_LOADER_RESULTS_EXPIRY_H

#include "loader/results/sweep_runs.h"

typedef struct {
    ttops_run_name name;  /* one run, if it has a pipeline id */
    int64_t days_to_keep; /* otherwise all that are older */
} ttops_expiry;

/* The rows are those of sql/weigh_sweep_runs.sql. */
ttops_status ttops_weigh_sweep_runs(ttops_db *db, const ttops_expiry *expiry, ttops_table *runs, ttops_error *err);
/* Deletes those runs, and the tests that no other has. */
ttops_status ttops_delete_sweep_runs(ttops_db *db, const ttops_table *runs, ttops_error *err);

#endif
