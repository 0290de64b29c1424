/* Finding the sweep run that a user means. Call inside a transaction. */
#ifndef TTOPS_LOADER_RESULTS_SWEEP_RUNS_H
#define TTOPS_LOADER_RESULTS_SWEEP_RUNS_H

#include "loader/db/statement.h"

/* With no pipeline id, the latest run is meant. The contents are needed only if a pipeline has several runs.
 * A replay is meant only by an id or contents that fit no other run. */
typedef struct {
    const char *pipeline, *contents, *branch;
} ttops_run_name;

/* The run is the first row of `run`. There is none only if nothing was named and no sweep is stored. */
ttops_status ttops_find_sweep_run(ttops_db *db, ttops_run_name name, ttops_table *run, ttops_error *err);
/* Fails if the run is a replay. `use` is what it was wanted for, such as "a report". */
ttops_status ttops_refuse_replay(const ttops_table *run, const char *use, ttops_error *err);

/* The ids of the runs that one is compared with. Start from {0}. */
typedef struct {
    ttops_array searched; /* for a test's last result, in this order */
    ttops_array expected; /* a test that passed in these is missed */
} ttops_earlier_runs;

/* The run of that pipeline alone, or for NULL all that `run` continues, of which there may be none. */
ttops_status ttops_find_baseline(ttops_db *db, const ttops_table *run, const char *pipeline, ttops_table *baseline,
                                 ttops_earlier_runs *earlier, ttops_error *err);

#endif
