/* Stores what is known only when the files have been read: runs, models, executions and previous hashes. */
#ifndef TTOPS_LOADER_STORE_RUNS_H
#define TTOPS_LOADER_STORE_RUNS_H

#include "loader/store/configs.h"
#include "loader/store/store.h"

/* Fills in the summary's executions, models and runs. */
ttops_status ttops_store_runs(ttops_db *db, const ttops_corpus *corpus, const ttops_stored_configs *configs,
                              const ttops_load_options *options, ttops_load_summary *summary, ttops_error *err);

#endif
