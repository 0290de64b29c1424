/* The configurations that a sweep can claim, by current and previous hash. Their arguments wait in a spool. */
#ifndef TTOPS_SWEEP_VALIDATE_MASTER_H
#define TTOPS_SWEEP_VALIDATE_MASTER_H

#include "sweep/validate/diff.h"
#include "tracer/corpus/corpus.h"

/* An element of a trace file. */
typedef struct {
    const char *file; /* as messages call it */
    uint64_t line;
    const char *config_id; /* JSON; NULL when it has none */
} ttops_element;

/* The text of the id is kept by `texts`. */
ttops_element ttops_element_of(ttops_deviations *texts, const char *path, const ttops_record *record);

/* One for each identity. */
typedef struct {
    const char *operation;
    ttops_digest hash;
    ttops_mesh mesh;
    ttops_element element; /* the first that has it */
    uint32_t call;         /* the number of its operation and compared arguments, which it shares with its twins */
    bool exercised;
    uint32_t earlier_twin; /* once it is exercised: the twin that was before it, or TTOPS_NONE */
} ttops_master_config;

/* Start from {0}. */
typedef struct {
    TTOPS_LIST(ttops_master_config) configs; /* numbered as the corpus's */
    ttops_corpus corpus;
    /* Chains through corpus.previous: the first row of each previous hash, and after each row the next of its hash. */
    uint32_t *first_row, *next_row;
    ttops_intern calls;                /* digests */
    TTOPS_LIST(uint32_t) last_of_call; /* the configuration that was exercised last, or TTOPS_NONE */
    ttops_entry entry;
    ttops_buf body;
} ttops_master;

ttops_status ttops_master_read(ttops_master *master, const char *path, ttops_deviations *texts,
                               const ttops_notices *notices, ttops_error *err);

/* A call that a sweep made, and the hash of the configuration that it was made for. */
typedef struct {
    const char *source_hash;
    const char *operation;
    ttops_digest hash;
    ttops_mesh mesh;
} ttops_claim;

/* NULL if none has that hash. A current hash wins; of those that share a previous one, the most like the call does. */
ttops_master_config *ttops_master_find(ttops_master *master, const ttops_claim *claim);
bool ttops_claim_is_of_operation(const ttops_claim *claim, const ttops_master_config *config);

void ttops_master_exercise(ttops_master *master, ttops_master_config *config);
/* Whether the same call was traced elsewhere too, on a mesh that agrees unless any will do, and was exercised there. */
bool ttops_master_twin_is_exercised(const ttops_master *master, const ttops_master_config *config, bool any_mesh);

/* Reads them back into `arena`. */
ttops_status ttops_master_arguments(ttops_master *master, const ttops_master_config *config, ttops_arena *arena,
                                    const ttops_json **arguments, ttops_error *err);
void ttops_master_free(ttops_master *master);

#endif
