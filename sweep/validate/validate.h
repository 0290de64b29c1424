/* Did a sweep run the arguments that it claimed? Its trace names, in each `sweep_source_hash`, the configuration of the
 * master that the call was made for. */
#ifndef TTOPS_SWEEP_VALIDATE_VALIDATE_H
#define TTOPS_SWEEP_VALIDATE_VALIDATE_H

#include "base/formats/table.h"
#include "sweep/validate/master.h"

typedef enum {
    TTOPS_OUTCOME_MATCH,
    TTOPS_OUTCOME_DIFF,
    TTOPS_OUTCOME_MISSING_SWEEP,
    TTOPS_OUTCOME_INCIDENTAL, /* claims an unknown hash or that of another operation, or is not the first to claim it */
    TTOPS_OUTCOME_COUNT,
} ttops_outcome;

extern const char *const ttops_outcome_names[TTOPS_OUTCOME_COUNT];

typedef struct {
    ttops_outcome outcome;
    bool fails; /* it has a deviation that is not ignored */
    const char *operation;
    const ttops_master_config *master; /* NULL for an unknown hash */
    const char *source_hash;           /* NULL if no call was made for `master`; then there is no `sweep` either */
    ttops_element sweep;
    size_t first_deviation, deviation_count;
    size_t arrival;
} ttops_pairing;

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
    TTOPS_LIST(ttops_pairing) pairings; /* by operation, then in the order of the files */
    ttops_deviations deviations;
    ttops_intern judged; /* each claim that has been compared, with its configuration */
    ttops_arena texts;

    size_t outcomes[TTOPS_OUTCOME_COUNT];
    size_t unclaimed; /* elements of the sweep without a sweep_source_hash */
    size_t exercised; /* configurations of the master, however often each ran */
    size_t by_twin;   /* those of them that only ran as the same call on other hardware */
    size_t failing;   /* pairings */
    double coverage;
    ttops_table operations; /* operation, match, diff, missing_sweep, total */
    ttops_table categories; /* those that occur, commonest first: category, count, ignored, description */
} ttops_validation;

/* What it finds is no failure of this call. `request` must outlive the validation. */
ttops_status ttops_validate(const ttops_validation_request *request, const ttops_notices *notices,
                            ttops_validation *validation, ttops_error *err);
void ttops_validation_free(ttops_validation *validation);

static inline const ttops_deviation *ttops_pairing_deviation(const ttops_validation *validation,
                                                             const ttops_pairing *pairing, size_t index)
{
    return &validation->deviations.list.items[pairing->first_deviation + index];
}

static inline bool ttops_validation_covers_enough(const ttops_validation *validation)
{
    return validation->coverage >= validation->request->threshold;
}

static inline bool ttops_validation_passed(const ttops_validation *validation)
{
    return validation->exercised > 0 && validation->failing == 0 && ttops_validation_covers_enough(validation);
}

#endif
