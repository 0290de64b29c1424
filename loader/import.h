/* Brings traces over from another database, through its reconstruct-trace files, under the ids that they have there. */
#ifndef TTOPS_LOADER_IMPORT_H
#define TTOPS_LOADER_IMPORT_H

#include "loader/load.h"

typedef struct {
    const char *const *paths;
    size_t path_count;
    const char *manifest;
    const char *names; /* a CSV file, or NULL */
} ttops_import_options;

/* Like ttops_load(), begins a transaction and leaves it open. */
ttops_status ttops_import(ttops_db *db, const ttops_import_options *options, ttops_load_summary *summary,
                          ttops_error *err);

#endif
