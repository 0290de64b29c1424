/* Works out which models of which traces a manifest's targets stand for.
 * Whatever would silently leave a sweep without its tests is an error. */
#ifndef TTOPS_SWEEP_MANIFEST_RESOLVE_H
#define TTOPS_SWEEP_MANIFEST_RESOLVE_H

#include "base/formats/table.h"
#include "sweep/manifest/manifest.h"

/* That a trace has a model. */
typedef struct {
    int64_t trace;
    const char *uid;   /* or NULL */
    const char *model; /* NULL when the trace's models are not known, so that it may have any */
    bool is_chosen;    /* set by ttops_resolve() */
} ttops_holding;

/* What the targets are checked against: the database, or failing that the registry. Start from {0}. */
typedef struct {
    const char *name; /* such as "the database" */
    TTOPS_LIST(ttops_holding) holdings;
} ttops_catalog;

/* The strings are the manifest's. */
ttops_status ttops_catalog_of_registry(const ttops_manifest *manifest, ttops_catalog *catalog, ttops_error *err);

typedef struct {
    const char *scope;         /* NULL for all */
    const char *models_filter; /* names with commas; NULL, or no name at all, for every model */
    const ttops_notices *notices;
} ttops_resolve_options;

/* `traces`, which may be NULL, receives trace_run_id and models in the order in which the targets first name them. */
ttops_status ttops_resolve(const ttops_manifest *manifest, const ttops_resolve_options *options, ttops_catalog *catalog,
                           ttops_table *traces, ttops_error *err);

#endif
