/* One identity with all that is known of it, after merging. Files and the database both yield these, and exports and
 * comparisons consume them. The lists belong to the entry; the strings are borrowed. */
#ifndef TTOPS_TRACER_ENTRY_H
#define TTOPS_TRACER_ENTRY_H

#include "base/intern.h"
#include "base/text.h"
#include "tracer/identity.h"

/* Where something first stood in a file. The line is 0 for what comes from the database. */
typedef struct {
    uint32_t line;
    uint32_t configuration, execution; /* indices in the JSON path */
} ttops_origin;

/* With the configuration, this tells executions apart. */
typedef struct {
    const char *source; /* or NULL */
    const char *scope;  /* the trace_uid; without one, the text of the machine_info */
} ttops_execution_key;

int ttops_execution_key_order(const ttops_execution_key *left, const ttops_execution_key *right);

typedef struct {
    ttops_execution_key key;
    const char *spelling; /* compact JSON of every member but `count` */
    int64_t count;
    int64_t arrival; /* the spelling that arrived first stays */
    ttops_origin origin;
} ttops_entry_execution;

typedef struct {
    const char *text;
    bool unexplained; /* a file gave it as config_hash, and no recipe reproduces it */
    bool reproduced;  /* a file gave it as config_hash, and a recipe does */
} ttops_previous_hash;

typedef struct {
    const char *operation;
    ttops_digest hash;
    ttops_span body; /* compact JSON */
    ttops_origin origin;
    int64_t id; /* the config_id to write; with 0 the writer counts */
    TTOPS_LIST(ttops_entry_execution) executions;
    TTOPS_LIST(ttops_previous_hash) previous;
} ttops_entry;

typedef ttops_status ttops_entry_fn(void *ctx, const ttops_entry *entry, ttops_error *err);

/* Sorts both lists and folds what several runs brought: for one key the largest count wins. */
void ttops_entry_settle(ttops_entry *entry);
bool ttops_entry_has_previous(const ttops_entry *entry, const char *hash);
void ttops_entry_free(ttops_entry *entry);

ttops_status ttops_entry_parse_body(const ttops_entry *entry, ttops_arena *arena, ttops_json *body, ttops_error *err);
ttops_status ttops_entry_parse_execution(const ttops_entry_execution *execution, ttops_arena *arena,
                                         ttops_json *spelling, ttops_error *err);
/* What the hash is computed from: the arguments, and the machine of the first execution. */
ttops_status ttops_entry_call(const ttops_entry *entry, ttops_arena *arena, ttops_call *call, ttops_error *err);

#endif
