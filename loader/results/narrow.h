/* Ways to narrow a selection to certain configurations. Call inside a transaction. */
#ifndef TTOPS_LOADER_RESULTS_NARROW_H
#define TTOPS_LOADER_RESULTS_NARROW_H

#include "loader/read/selection.h"
#include "loader/results/sweep_runs.h"

/* Those of a trace file. It is bad input if the database lacks any, since coverage would then flatter. */
ttops_status ttops_narrow_to_trace(ttops_db *db, const char *path, ttops_selection *selection, ttops_error *err);
/* The fewest that account for that share of each model's executions. */
ttops_status ttops_narrow_to_cover(ttops_db *db, double percent, ttops_selection *selection, ttops_error *err);
/* Those that were skipped or never run in a sweep run, those that failed in it, or both. */
ttops_status ttops_narrow_to_outcome(ttops_db *db, ttops_run_name run, bool untested, bool failing,
                                     ttops_selection *selection, ttops_error *err);

#endif
