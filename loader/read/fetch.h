/* Streams the selected configurations out of the database as entries, by operation and hash. */
#ifndef TTOPS_LOADER_READ_FETCH_H
#define TTOPS_LOADER_READ_FETCH_H

#include "loader/db/ids.h"
#include "loader/read/selection.h"
#include "tracer/identity/entry.h"

typedef struct {
    ttops_entry entry;
    const char *stored_hash;                    /* as text; if it is no digest, that of the entry is all zeros */
    int64_t hardware_id, mesh_id, signature_id; /* 0 for null */
    const char *extents;                        /* an array literal, if they were wanted */
} ttops_fetched;

typedef ttops_status ttops_fetched_fn(void *ctx, const ttops_fetched *fetched, ttops_error *err);

/* Set the first three members and zero the rest. */
typedef struct {
    ttops_db *db;
    const ttops_selection *selection;
    bool wants_extents;
    ttops_table operations; /* operation_name, configurations */
    ttops_lookup sources;   /* source, scope, members, trace_uid, trace_run_id */
} ttops_fetch;

/* A statement that begins with sql/parts/selection.sql. */
ttops_statement ttops_selection_statement(const char *sql, ttops_table *rows, const ttops_selection *selection);

/* Reads the small things that the selection refers to. */
ttops_status ttops_fetch_prepare(ttops_fetch *fetch, ttops_error *err);
ttops_status ttops_fetch_each(const ttops_fetch *fetch, ttops_fetched_fn *receive, void *ctx, ttops_error *err);
void ttops_fetch_free(ttops_fetch *fetch);

#endif
