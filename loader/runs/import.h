/* Brings traces over from another database, through its reconstruct-trace files, under the ids that they have there. */
#ifndef TTOPS_LOADER_RUNS_IMPORT_H
#define TTOPS_LOADER_RUNS_IMPORT_H

#include "loader/store/load.h"

typedef struct {
    const char *const *paths;
    size_t path_count;
    const char *manifest;
    const char *names; /* a CSV file, or NULL */
} ttops_import_options;

/* Like ttops_load(), begins a transaction and leaves it open. */
ttops_status ttops_import(ttops_db *db, const ttops_import_options *options, ttops_load_summary *summary,
                          ttops_error *err);

/* Gives a file that has a trace_run_id the uid that its import gave it, if there was one. That is put in `arena`. */
ttops_status ttops_import_recall_uid(ttops_db *db, ttops_trace_header *header, ttops_arena *arena, ttops_error *err);

#endif
