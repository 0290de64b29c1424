/* Joins a sweep run's results to the selected configurations. */
#ifndef TTOPS_LOADER_RESULTS_CORRELATE_H
#define TTOPS_LOADER_RESULTS_CORRELATE_H

#include "loader/read/selection.h"
#include "loader/results/sweep_runs.h"
#include "sweep/correlation/correlation.h"

typedef struct {
    ttops_run_name run;
    const char *baseline;             /* a pipeline id; NULL for each test's last result */
    const ttops_selection *selection; /* what coverage is a share of */
    int64_t most_untested;
} ttops_correlate_options;

/* Fills in an initialised correlation. Call inside a reading transaction. */
ttops_status ttops_correlate(ttops_db *db, const ttops_correlate_options *options, ttops_correlation *correlation,
                             ttops_error *err);

#endif
