/* Writes a V2 trace: two-space indent, sorted keys, ASCII, and nothing that depends on the clock. */
#ifndef TTOPS_TRACER_CORPUS_WRITER_H
#define TTOPS_TRACER_CORPUS_WRITER_H

#include "tracer/identity/entry.h"

typedef struct ttops_writer ttops_writer;

/* What a trace holds; it is written first, so it must be known first. Start from {0}. */
typedef struct {
    ttops_intern sources;
    bool keeps_order;                  /* of the sources; otherwise they are sorted */
    TTOPS_LIST(ttops_json) operations; /* the number of configurations, under the operation's name */
    size_t configurations;
    TTOPS_LIST(ttops_json) runs; /* the members of trace_runs */
    size_t anonymous_runs;
    bool names_runs; /* for ttops_writer_style */
    ttops_arena arena;
} ttops_contents;

ttops_status ttops_contents_add_operation(ttops_contents *contents, const char *name, size_t configurations,
                                          ttops_error *err);
/* Call once for each run. `metadata`, which is JSON, and `sha` may be NULL. */
ttops_status ttops_contents_add_run(ttops_contents *contents, const char *name, bool anonymous, const char *metadata,
                                    const char *sha, ttops_error *err);
/* The `metadata` object, in the arena of `contents`. */
ttops_status ttops_contents_metadata(ttops_contents *contents, ttops_json *metadata, ttops_error *err);
void ttops_contents_free(ttops_contents *contents);

typedef struct {
    ttops_recipe recipe; /* of the hashes written */
    bool for_sweeps;     /* adds to stored executions what upstream's exports have: trace_run_ids, and a mesh */
    bool names_runs;     /* gives executions without a uid their run_counts */
} ttops_writer_style;

/* "-" is standard output. On failure *out is NULL. */
ttops_status ttops_writer_open(const char *path, const ttops_json *metadata, ttops_writer_style style,
                               ttops_writer **out, ttops_error *err);
/* A ttops_entry_fn. Entries must come by operation name in byte order; those of an export, then by hash. */
ttops_status ttops_writer_add(void *ctx, const ttops_entry *entry, ttops_error *err);
/* Puts the file in place, and warns if an older recipe gave several configurations one hash. */
ttops_status ttops_writer_commit(ttops_writer *writer, const ttops_notices *notices, ttops_error *err);
void ttops_writer_close(ttops_writer *writer); /* accepts NULL */

#endif
