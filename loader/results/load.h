/* Stores sweep results: all of them or none, and the same however often. */
#ifndef TTOPS_LOADER_RESULTS_LOAD_H
#define TTOPS_LOADER_RESULTS_LOAD_H

#include "loader/db/db.h"
#include "sweep/results/shards.h"

/* Start from {0}. */
typedef struct {
    size_t left_out_files; /* which are of earlier runs */
    size_t records;        /* in the other files */
    size_t written;        /* the records that were not stored yet */
    ttops_table runs;      /* each run as it now stands; see sql/loaded_sweep_runs.sql */
} ttops_results_summary;

/* Leftovers of earlier runs are named in a warning. Call inside a writing transaction. */
ttops_status ttops_load_results(ttops_db *db, ttops_result_set *set, ttops_shard_groups *groups,
                                const ttops_notices *notices, ttops_results_summary *summary, ttops_error *err);

#endif
