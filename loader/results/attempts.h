/* Adds attempts to a stored run. */
#ifndef TTOPS_LOADER_RESULTS_ATTEMPTS_H
#define TTOPS_LOADER_RESULTS_ATTEMPTS_H

#include "loader/db/db.h"
#include "sweep/results/results.h"

/* Stores those of the set's `attempts` that the run lacks, and adds their number to *written. The list is used up. */
ttops_status ttops_store_attempts(ttops_db *db, const char *run_id, ttops_result_set *set, ttops_attempts *attempts,
                                  size_t *written, ttops_error *err);

#endif
