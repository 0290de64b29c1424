/* Stores sweep results: all of them or none, and the same however often. */
#ifndef TTOPS_LOADER_LOAD_RESULTS_H
#define TTOPS_LOADER_LOAD_RESULTS_H

#include "loader/db.h"
#include "sweep/result_set.h"

/* Start from {0}. */
typedef struct {
    size_t written;   /* results that were new, or later than the stored one */
    ttops_table runs; /* each run as it now stands; see sql/loaded_sweep_runs.sql */
} ttops_results_summary;

/* `given` and `fallback` are as in ttops_result_set_run(). Call inside a writing transaction. */
ttops_status ttops_load_results(ttops_db *db, ttops_result_set *results, const ttops_run_facts *given,
                                const ttops_run_facts *fallback, ttops_results_summary *summary, ttops_error *err);

#endif
