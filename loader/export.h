/* Writes the selected part of the database as a trace. */
#ifndef TTOPS_LOADER_EXPORT_H
#define TTOPS_LOADER_EXPORT_H

#include "loader/selection.h"
#include "tracer/canonical.h"

typedef struct {
    const char *path; /* "-" is standard output */
    const ttops_selection *selection;
    ttops_recipe recipe;
} ttops_export_options;

typedef struct {
    size_t configurations, executions, operations, sources;
} ttops_export_summary;

/* Call inside a reading transaction, whose snapshot makes the metadata agree with the rest. */
ttops_status ttops_export(ttops_db *db, const ttops_export_options *options, ttops_export_summary *summary,
                          ttops_error *err);

#endif
