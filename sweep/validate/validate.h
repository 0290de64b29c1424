/* Did a sweep run the arguments that it claimed? Its trace names, in each `sweep_source_hash`, the configuration of the
 * master that the call was made for. */
#ifndef TTOPS_SWEEP_VALIDATE_VALIDATE_H
#define TTOPS_SWEEP_VALIDATE_VALIDATE_H

#include "base/formats/formats.h"
#include "tracer/corpus/corpus.h"

typedef enum {
    TTOPS_CATEGORY_MESH,
    TTOPS_CATEGORY_TENSOR_PLACEMENT,
    TTOPS_CATEGORY_SHARD_SPEC,
    TTOPS_CATEGORY_MEMORY_CONFIG,
    TTOPS_CATEGORY_EXTRA_KEY,
    TTOPS_CATEGORY_VALUE,
    TTOPS_CATEGORY_COUNT,
} ttops_category;

typedef struct {
    const char *name, *description;
} ttops_category_label;

extern const ttops_category_label ttops_categories[TTOPS_CATEGORY_COUNT];

/* A name that is none of them is a usage error. */
ttops_status ttops_category_parse(const char *name, ttops_category *category, ttops_error *err);

typedef struct {
    ttops_category category;
    const char *path;
    const char *master, *sweep; /* JSON in ASCII; NULL where that side has nothing */
} ttops_deviation;

typedef struct {
    TTOPS_LIST(ttops_deviation) list;
    ttops_intern texts; /* a sweep tends to go wrong in the same way many times */
    ttops_buf path, spelling;
} ttops_deviations;

typedef struct {
    const char *shape; /* JSON; NULL when unknown */
    int64_t devices;   /* 0 when unknown */
} ttops_mesh;

/* An element of a trace file. */
typedef struct {
    const char *file; /* as messages call it */
    uint64_t line;
    const char *config_id; /* JSON; NULL when it has none */
} ttops_element;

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

/* The configurations that a sweep can claim, by current and previous hash. Their arguments wait in a spool. */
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

typedef enum {
    TTOPS_OUTCOME_MATCH,
    TTOPS_OUTCOME_DIFF,
    TTOPS_OUTCOME_MISSING_SWEEP,
    TTOPS_OUTCOME_INCIDENTAL, /* claims an unknown hash or that of another operation, or is not the first to claim it */
    TTOPS_OUTCOME_COUNT,
} ttops_outcome;

extern const char *const ttops_outcome_names[TTOPS_OUTCOME_COUNT];

/* Of one call of the sweep, or of a configuration for which none was made. */
typedef struct {
    ttops_outcome outcome;
    bool fails; /* it has a deviation that is not ignored */
    const char *operation;
    const ttops_master_config *master; /* NULL for an unknown hash */
    const char *source_hash;           /* NULL if no call was made for `master`; then there is no `sweep` either */
    ttops_element sweep;
    size_t first_deviation, deviation_count;
    size_t arrival;
} ttops_judgement;

typedef struct {
    const char *master;
    TTOPS_LIST(const char *) sweeps;
    bool ignored[TTOPS_CATEGORY_COUNT];
    double threshold; /* the least coverage that passes */
} ttops_validation_request;

/* Start from {0}. */
typedef struct {
    const ttops_validation_request *request;
    ttops_master master;
    TTOPS_LIST(ttops_judgement) judgements; /* by operation, then in the order of the files */
    ttops_deviations deviations;
    ttops_intern judged; /* each claim that has been compared, with its configuration */
    ttops_arena texts;

    size_t outcomes[TTOPS_OUTCOME_COUNT];
    size_t unclaimed; /* elements of the sweep without a sweep_source_hash */
    size_t exercised; /* configurations of the master, however often each ran */
    size_t by_twin;   /* those of them that only ran as the same call on other hardware */
    size_t failing;   /* judgements */
    double coverage;
    ttops_table operations; /* operation, match, diff, missing_sweep, total */
    ttops_table categories; /* those that occur, commonest first: category, count, ignored, description */
} ttops_validation;

/* What it finds is no failure of this call. `request` must outlive the validation. */
ttops_status ttops_validate(const ttops_validation_request *request, const ttops_notices *notices,
                            ttops_validation *validation, ttops_error *err);
void ttops_validation_free(ttops_validation *validation);

static inline const ttops_deviation *ttops_judgement_deviation(const ttops_validation *validation,
                                                               const ttops_judgement *judgement, size_t index)
{
    return &validation->deviations.list.items[judgement->first_deviation + index];
}

static inline bool ttops_validation_covers_enough(const ttops_validation *validation)
{
    return validation->coverage >= validation->request->threshold;
}

static inline bool ttops_validation_passed(const ttops_validation *validation)
{
    return validation->exercised > 0 && validation->failing == 0 && ttops_validation_covers_enough(validation);
}

/* A validation in words, as Markdown and as JSON. Each appends to `out`. */

/* One line that starts with PASS or FAIL, and has no text of the user's. */
void ttops_validation_verdict(ttops_buf *out, const ttops_validation *validation);
/* With the sections, labels and columns of upstream's report, which people and scripts know. */
void ttops_validation_markdown(ttops_buf *out, const ttops_validation *validation);
void ttops_validation_add_json(ttops_json_writer *out, const ttops_validation *validation);

#endif
