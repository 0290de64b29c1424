/* One identity with all that is known of it, after merging. Files and the database both yield these, and exports and
 * comparisons consume them. The lists belong to the entry; the strings are borrowed. */
#ifndef TTOPS_TRACER_IDENTITY_ENTRY_H
#define TTOPS_TRACER_IDENTITY_ENTRY_H

#include "base/intern.h"
#include "base/text.h"
#include "tracer/identity/hash.h"

/* Where something first stood in a file. The line is 0 for what comes from the database. */
typedef struct {
    uint32_t line;
    uint32_t configuration, execution; /* indices in the JSON path */
} ttops_origin;

/* With the configuration, this tells counts apart. A key has an execution for each machine that one file gave it. */
typedef struct {
    const char *source; /* or NULL */
    const char *scope;  /* the trace_uid; without one, the text of the machine_info */
} ttops_execution_key;

int ttops_execution_key_order(const ttops_execution_key *left, const ttops_execution_key *right);

typedef struct {
    ttops_execution_key key;
    uint32_t machine;     /* from 0 within the key, in the order of ttops_machine_write_key() */
    const char *spelling; /* compact JSON of every member but the counts */
    int64_t count;
    const char *run; /* its name; of several runs, the first's */
    int64_t arrival; /* the number of the file, or the id of the stored run; the spelling that arrived first stays */
    size_t runs;     /* how many of the entry's `counted` this one stands for */
    ttops_origin origin;
} ttops_entry_execution;

static inline bool ttops_execution_has_uid(const ttops_entry_execution *execution)
{
    return strcmp(execution->key.scope, execution->run) == 0;
}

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
    int64_t id;                                   /* the config_id to write; with 0 the writer counts */
    TTOPS_LIST(ttops_entry_execution) counted;    /* by each run */
    TTOPS_LIST(ttops_entry_execution) executions; /* fewer where runs without a uid share a key */
    TTOPS_LIST(ttops_previous_hash) previous;
} ttops_entry;

typedef ttops_status ttops_entry_fn(void *ctx, const ttops_entry *entry, ttops_error *err);

/* Sorts `counted` and `previous`, and makes `executions`, in the same order: for one key the largest count wins. */
ttops_status ttops_entry_settle(ttops_entry *entry, ttops_error *err);
bool ttops_entry_has_previous(const ttops_entry *entry, const char *hash);
void ttops_entry_free(ttops_entry *entry);

ttops_status ttops_entry_parse_body(const ttops_entry *entry, ttops_arena *arena, ttops_json *body, ttops_error *err);
ttops_status ttops_entry_parse_execution(const ttops_entry_execution *execution, ttops_arena *arena,
                                         ttops_json *spelling, ttops_error *err);
/* What the hash is computed from: the arguments, and the machine of the first execution. */
ttops_status ttops_entry_call(const ttops_entry *entry, ttops_arena *arena, ttops_call *call, ttops_error *err);

#endif
