/* Feeding stored results to a history. */
#ifndef TTOPS_LOADER_VERDICTS_CHRONICLE_H
#define TTOPS_LOADER_VERDICTS_CHRONICLE_H

#include "loader/verdicts/verdicts.h"

/* A row of sweep_test. Several may be one test to the history, and then have one key. */
typedef struct {
    uint64_t key;
    int64_t configuration; /* 0 if its hash is of none */
    const char *hash;
    uint32_t id;
    uint32_t suite; /* its row in `suites`, or that of the test with more labels that it is one with */
    bool has_hash;
    bool is_retired; /* its configuration was deleted */
} ttops_stored_test;

typedef struct {
    uint64_t labels[4]; /* keys of the name, suite, card type and runner card */
} ttops_stored_suite;

/* Set `db` and zero the rest. */
typedef struct {
    ttops_db *db;
    ttops_table runs; /* of sql/history_runs.sql */
    ttops_lookup suites;
    TTOPS_LIST(ttops_stored_suite) labels; /* numbered as `suites` */
    TTOPS_LIST(ttops_stored_test) tests;   /* by id */
    ttops_arena hashes;
    ttops_history *history;
} ttops_chronicle;

/* Reads the history of a run, or only of `baseline_id` and it. */
ttops_status ttops_chronicle_read(ttops_chronicle *chronicle, const ttops_judging *judging, ttops_error *err);
void ttops_chronicle_free(ttops_chronicle *chronicle);

/* Fills in the tests and suites. */
ttops_status ttops_read_tests(ttops_chronicle *chronicle, ttops_error *err);
const ttops_stored_test *ttops_test_with_id(const ttops_chronicle *chronicle, int64_t id); /* or NULL */
/* Sets the test, module and card. */
void ttops_describe_test(const ttops_chronicle *chronicle, const ttops_stored_test *test, ttops_observation *attempt);

#endif
