/* Setting the selected configurations' executions beside their latest timings. */
#ifndef TTOPS_LOADER_PROFILE_PROFILE_H
#define TTOPS_LOADER_PROFILE_PROFILE_H

#include "loader/results/results.h"
#include "sweep/profile/profile.h"

/* Call inside a transaction. `baseline` is a pipeline id, a branch or NULL. Without any sweep, nothing is timed.
 * The profile starts from {0}; free it whatever the outcome. */
ttops_status ttops_read_profile(ttops_db *db, const ttops_selection *selection, ttops_run_name run,
                                const char *baseline, ttops_profile *profile, ttops_error *err);

#endif
