/* Looking at trace runs, and deleting one. Call each inside a transaction. */
#ifndef TTOPS_LOADER_RUNS_RUNS_H
#define TTOPS_LOADER_RUNS_RUNS_H

#include "loader/read/selection.h"

/* The runs of the selection's sources, newest first; sql/describe_runs.sql gives the columns. */
ttops_status ttops_list_runs(ttops_db *db, const ttops_selection *selection, ttops_table *runs, ttops_error *err);
/* A row for each run, model, hardware and set of pytest arguments. */
ttops_status ttops_list_variants(ttops_db *db, const char *pattern, ttops_table *variants, ttops_error *err);

/* In these, `id` is as the user typed it, and one that does not exist is bad input. */

/* Sets the selection's run sources, which ttops_select() may then narrow. */
ttops_status ttops_select_run(ttops_db *db, const char *id, ttops_selection *selection, ttops_error *err);
/* One row that says what deleting the run would take away; sql/weigh_run.sql gives the columns. */
ttops_status ttops_weigh_run(ttops_db *db, const char *id, ttops_table *weight, ttops_error *err);
/* Takes away the run and all that nothing else uses, and fills in `weight` as above. */
ttops_status ttops_delete_run(ttops_db *db, const char *id, ttops_table *weight, ttops_error *err);

#endif
