/* Writes the selected part of the database as a trace. */
#ifndef TTOPS_LOADER_READ_EXPORT_H
#define TTOPS_LOADER_READ_EXPORT_H

#include "loader/read/selection.h"
#include "tracer/identity/canonical.h"

/* What an export says of its runs, as upstream's commands of these names do. */
typedef enum {
    TTOPS_EXPORT_PLAIN,    /* nothing, so that it is the same from any database */
    TTOPS_EXPORT_TRACE,    /* trace_run_ids in each execution, and a description of the one run in the metadata */
    TTOPS_EXPORT_MANIFEST, /* trace_run_ids in each execution and in the metadata */
} ttops_export_kind;

typedef struct {
    const char *path; /* "-" is standard output */
    const ttops_selection *selection;
    ttops_recipe recipe;
    ttops_export_kind kind;
    const char *trace_run_id; /* for TTOPS_EXPORT_TRACE */
} ttops_export_options;

typedef struct {
    size_t configurations, executions, operations;
} ttops_export_summary;

/* Call inside a reading transaction, whose snapshot makes the metadata agree with the rest. */
ttops_status ttops_export(ttops_db *db, const ttops_export_options *options, ttops_export_summary *summary,
                          ttops_error *err);

#endif
