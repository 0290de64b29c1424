/* A verdict while it is being made. */
#ifndef TTOPS_LOADER_VERDICTS_JUDGE_H
#define TTOPS_LOADER_VERDICTS_JUDGE_H

#include "loader/verdicts/chronicle.h"

/* A configuration of a finding. */
typedef struct {
    int64_t configuration;
    uint32_t finding;
    double time_lost_ns; /* in one call, on the card that loses most */
} stake;

typedef struct {
    const ttops_judging *judging;
    ttops_verdict *verdict;
    ttops_chronicle chronicle;
    ttops_causes causes;
    TTOPS_LIST(const ttops_cause *) sources; /* numbered as the findings; NULL if it has none */
    TTOPS_LIST(const ttops_stored_test *) by_key, by_configuration;
    ttops_intern selected; /* ids of configurations, if there is a selection */
    TTOPS_LIST(stake) stakes;
    ttops_array examples[3]; /* the parameters of sql/finding_examples.sql */
} judge;

typedef struct {
    const ttops_stored_test *const *items;
    size_t count;
} test_range;

test_range ttops_tests_of_configuration(const judge *self, int64_t id);
/* Takes the finding over. `source` may be NULL. */
void ttops_list_finding(judge *self, ttops_finding *finding, const ttops_cause *source);

/* Adds findings for the expected configurations that the history had no reason to miss. */
ttops_status ttops_add_gaps(judge *self, ttops_error *err);

#endif
