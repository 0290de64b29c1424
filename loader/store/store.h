/* Stores traces: all of them or none, and the same whatever was loaded before or how often. */
#ifndef TTOPS_LOADER_STORE_STORE_H
#define TTOPS_LOADER_STORE_STORE_H

#include "loader/db/db.h"
#include "tracer/corpus/corpus.h"

typedef struct {
    const char *const *paths;
    size_t path_count;
    ttops_read_options reading;
    const char *sha; /* of tt-metal; NULL leaves it to each file's metadata */
    /* Optional, for a caller that numbers the runs itself. It is called under the writers' lock, with reading.ctx,
     * when only the runs and their counts are left to store. */
    ttops_status (*before_runs)(void *ctx, const ttops_corpus *corpus, ttops_error *err);
} ttops_load_options;

/* Start from {0}. */
typedef struct {
    size_t configurations, new_configurations;
    size_t executions, new_executions, raised_executions;
    size_t models, new_models;
    size_t recorded[TTOPS_RECIPE_UNKNOWN + 1]; /* how many recorded hashes each recipe explains */
    ttops_table runs;                          /* trace_run_id, trace_uid, is_new */
} ttops_load_summary;

/* Begins a transaction and leaves it open: nothing is stored until the caller commits. */
ttops_status ttops_load(ttops_db *db, const ttops_load_options *options, ttops_load_summary *summary, ttops_error *err);
void ttops_load_summary_free(ttops_load_summary *summary);

/* What the views ttnn_argument and ttnn_layout need of a configuration: a definition that many share, and its extents.
 *
 * The definition is {"arguments": [...], "layouts": [...]}, with an array for each row of signature_argument and
 * signature_layout that holds the table's columns from the third on. Start from {0}, and reuse it. */
typedef struct {
    ttops_json_writer definition;
    TTOPS_LIST(int32_t) extents; /* the shapes of all tensors, one after another */
    ttops_buf path;
    size_t argument_ordinal;
} ttops_signature;

void ttops_signature_of(ttops_signature *signature, ttops_arena *arena, const ttops_json *arguments);
void ttops_signature_free(ttops_signature *signature);

#endif
